#include "fuzz/fuzz.h"

#include "evidence/receipt/receipt.h"
#include "formats/files/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Describes the measurement again as a command would, with a result that differs in each kind of value. */
static blitref_status repeat(void *context, const char *command, const blitref_argument *arguments,
                             size_t count, blitref_receipt *fresh, blitref_error *err) {
    (void)context;
    (void)command;
    for (size_t i = 0; i < count; i++)
        BLITREF_TRY(blitref_receipt_add_argument(fresh, &arguments[i], err));
    return blitref_receipt_set_result(
        fresh, "{\"verdict\": \"match\", \"rmse\": 0.5, \"causes\": [{\"element\": null}]}", err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Keep what it hashes inside the scratch folder: a path that climbs out could name the whole disk. */
    if (memmem(data, size, "\"/", 2) || memmem(data, size, "..", 2) || memchr(data, '\\', size))
        return 0;
    char folder[] = "/tmp/blitref-fuzz-XXXXXX";
    char *path = mkdtemp(folder) ? blitref_format("%s/receipt.json", folder) : NULL;
    json_t *hashes = json_object();
    if (path && blitref_file_write(path, data, size, NULL) == BLITREF_OK) {
        blitref_audit audit;
        blitref_receipt_audit(path, &(blitref_ledger_check_options){.repeater = {repeat}}, hashes, &audit,
                              NULL);
        blitref_audit_free(&audit);
        unlink(path);
    }
    json_decref(hashes);
    free(path);
    rmdir(folder);
    return 0;
}
