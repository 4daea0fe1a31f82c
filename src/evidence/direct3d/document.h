/* Parsing the JSON texts that callers hand over: vectors, results, receipts and contracts. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_DOCUMENT_H
#define BLITREF_EVIDENCE_DIRECT3D_DOCUMENT_H

#include "blitref/contract.h"
#include "formats/text/json.h"

/* An error names the document. The caller releases `root`. */
blitref_status blitref_document_parse(const blitref_document *document, json_t **root, blitref_error *err);

#endif
