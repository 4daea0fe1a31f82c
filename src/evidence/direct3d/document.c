#include "evidence/direct3d/document.h"

blitref_status blitref_document_parse(const blitref_document *document, json_t **root, blitref_error *err) {
    *root = NULL;
    const blitref_status status =
        document->size > BLITREF_MAX_JSON_BYTES
            ? blitref_fail(err, BLITREF_ERR_LIMIT, "larger than the limit of %d bytes",
                           BLITREF_MAX_JSON_BYTES)
            : blitref_json_parse(document->text, document->size, root, err);
    return blitref_locate(err, status, "%s", document->name);
}
