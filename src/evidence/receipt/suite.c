/* What the cases of a suite read. */
#include "evidence/receipt/receipt.h"

static blitref_status add_case(blitref_receipt *receipt, const blitref_case_view *view, blitref_error *err) {
    const blitref_caveats *caveats = view->verification ? &view->verification->caveats
                                     : view->recording  ? &view->recording->caveats
                                                        : NULL;
    for (size_t i = 0; caveats && i < caveats->count; i++)
        BLITREF_TRY(
            blitref_receipt_add_assumption(receipt, caveats->items[i].name, caveats->items[i].value, err));
    return view->scene ? blitref_receipt_add_scene(receipt, view->scene, err) : BLITREF_OK;
}

static blitref_status see(void *context, size_t index, const blitref_case_view *view, blitref_error *err) {
    (void)index;
    blitref_receipt *receipt = context;
    omp_set_lock(&receipt->lock);
    const blitref_status status = add_case(receipt, view, err);
    omp_unset_lock(&receipt->lock);
    return status;
}

blitref_case_observer blitref_receipt_observer(blitref_receipt *receipt) {
    return (blitref_case_observer){see, receipt};
}

blitref_status blitref_receipt_add_suite(blitref_receipt *receipt, const blitref_suite_result *result,
                                         blitref_error *err) {
    for (const blitref_case_result *c = result->cases; c < result->cases + result->count; c++) {
        const char *paths[] = {c->given->scene, c->given->reference, c->given->capture, c->given->mask,
                               c->given->load.names};
        for (size_t i = 0; i < BLITREF_COUNT(paths); i++)
            BLITREF_TRY(paths[i] ? blitref_receipt_add_input(receipt, paths[i], err) : BLITREF_OK);
        /* What such a case would have read is not known, so no hash could tell that it has been mended. */
        if (c->outcome >= BLITREF_CASE_MISSING &&
            json_object_set_new(receipt->document, "inputs_unknown", json_true()) != 0)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}
