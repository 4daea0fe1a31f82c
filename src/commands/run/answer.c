#include "commands/run/answer.h"

#include "formats/files/file.h"
#include "report/json/json.h"
#include "report/text/say.h"
#include "report/text/text.h"

#include <stdlib.h>

const blitref_option blitref_receipt_option_group[] = {
    {"receipt", 0, "FILE", "record the inputs and the result, for `claims check`", BLITREF_OPTION_WRITES,
     BLITREF_OUTPUT_RECEIPT},
    {0},
};

const blitref_option blitref_report_option_group[] = {
    {"report", 0, "PAGE.html", "write a page that shows the result, in one file", BLITREF_OPTION_WRITES,
     BLITREF_OUTPUT_PAGE},
    {0},
};

static blitref_status record_result(const blitref_args *args, const json_t *result, blitref_error *err) {
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(12));
    const blitref_status status =
        text ? blitref_receipt_set_result(args->receipt, text, err) : blitref_fail_memory(err);
    free(text);
    BLITREF_TRY(status);
    if (args->repeating)
        return BLITREF_OK;
    args->console->hold_interrupt();
    return blitref_receipt_save(args->receipt, &args->engine, err);
}

static blitref_status deliver(const blitref_args *args, blitref_answer *result, blitref_error *err) {
    if (blitref_wants_json(args) && !result->json)
        return blitref_fail_memory(err);
    if (args->receipt)
        BLITREF_TRY(record_result(args, result->json, err));
    if (!args->json) {
        BLITREF_TRY(blitref_show(args->console->out, &result->text, err));
        return blitref_show(args->console->remarks, &result->remarks, err);
    }
    FILE *out = args->console->out.file;
    if (out) {
        BLITREF_TRY(blitref_json_write(out, json_incref(result->json),
                                       JSON_INDENT(2) | JSON_REAL_PRECISION(12), err));
        putc('\n', out);
    }
    return BLITREF_OK;
}

blitref_status blitref_give(const blitref_args *args, blitref_answer *result, blitref_error *err) {
    const blitref_status status = deliver(args, result, err);
    json_decref(result->json);
    free(result->text.data);
    free(result->remarks.data);
    return status;
}

blitref_status blitref_give_result(const blitref_args *args, json_t *result, blitref_error *err) {
    if (!result)
        return blitref_fail_memory(err);
    blitref_answer answer = {result};
    if (!args->json)
        blitref_say_result(&answer.text, &answer.remarks, result);
    return blitref_give(args, &answer, err);
}

static blitref_status record_rows(const blitref_args *args, blitref_row_writer write, const void *context,
                                  const blitref_scene *scene, const blitref_caveats *caveats,
                                  blitref_error *err) {
    blitref_buffer text;
    FILE *stream = blitref_spool_open(&text);
    if (!stream)
        return blitref_fail_memory(err);
    blitref_status status = write((blitref_rows){stream, .json = true}, context, err);
    json_t *result = blitref_spool_close(stream, &text)
                         ? json_pack("{so so}", "rows", json_loadb(text.data, text.size, 0, NULL), "caveats",
                                     blitref_caveats_json(scene, caveats))
                         : NULL;
    free(text.data);
    if (status == BLITREF_OK)
        status = record_result(args, result, err);
    json_decref(result);
    return status;
}

blitref_status blitref_give_rows(const blitref_args *args, blitref_row_writer write, const void *context,
                                 const blitref_scene *scene, const blitref_caveats *caveats,
                                 blitref_error *err) {
    if (args->receipt)
        BLITREF_TRY(record_rows(args, write, context, scene, caveats, err));
    FILE *out = args->console->out.file;
    BLITREF_TRY(out ? write((blitref_rows){out, args->json}, context, err) : BLITREF_OK);
    if (out)
        fflush(out); /* the remarks come after the rows */
    return BLITREF_OK;
}

blitref_status blitref_gather_caveats(const blitref_scene *scene, blitref_frames frames,
                                      const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                      blitref_verdict *verdict, blitref_error *err) {
    BLITREF_TRY(blitref_scene_caveats(scene, frames, scope, caveats, err));
    if (caveats->undetermined)
        *verdict = BLITREF_UNDETERMINED;
    return BLITREF_OK;
}

blitref_status blitref_give_problems(const blitref_args *args, const blitref_problems *problems,
                                     blitref_error *err) {
    if (problems->count == 0)
        return BLITREF_OK;
    blitref_buffer text = {0};
    for (size_t i = 0; i + 1 < problems->count; i++)
        blitref_say(&text, "blitref: %s\n", problems->lines[i]);
    BLITREF_TRY(blitref_show(args->console->remarks, &text, err));
    return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", problems->lines[problems->count - 1]);
}
