/* Fingerprints of the renderer's behaviour. */
#ifndef BLITREF_EVIDENCE_RECEIPT_FINGERPRINT_H
#define BLITREF_EVIDENCE_RECEIPT_FINGERPRINT_H

#include "blitref/receipt.h"

enum {
    BLITREF_HASH_CHARS = 65, /* SHA-256 in hexadecimal, and a NUL */
    BLITREF_FEATURE_CHARS = 64,
};

/* The name of each feature that has a fingerprint, such as "rotation" or "blend-add/round". Returns false
 * once `index` is past the last. */
bool blitref_feature_name(size_t index, char name[BLITREF_FEATURE_CHARS]);

/* The hash of a small fixed drawing that uses `feature` and as little else as it can. It changes when the
 * feature's behaviour does, and is the same on every CPU. An unknown feature is BLITREF_ERR_ARGUMENT. */
blitref_status blitref_fingerprint(const char *feature, char hash[BLITREF_HASH_CHARS], blitref_error *err);

#endif
