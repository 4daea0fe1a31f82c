/* Checking each claim by the receipts that it links to. */
#include "evidence/claims/ledger.h"

#include "base/engine.h"
#include "evidence/receipt/receipt.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/text/json.h"

#include <stdlib.h>

const char *blitref_standing_name(blitref_standing standing) {
    return standing == BLITREF_HOLDS ? "holds" : standing == BLITREF_CHANGED ? "changed" : "unchecked";
}

/* Notes link to scenes and pictures too. A file that is gone or damaged cannot show that it was a receipt,
 * and is judged by its name, so that a lost one does not pass unseen. */
static bool is_receipt(const char *path) {
    if (blitref_path_has_extension(path, ".receipt") || blitref_is_receipt(path))
        return true;
    if (!blitref_path_has_extension(path, ".json") || blitref_is_folder(path))
        return false;
    json_t *root = NULL;
    const bool sound = blitref_is_plain_file(path) && blitref_json_load(path, &root, NULL) == BLITREF_OK;
    const bool wanted = !sound || json_object_get(root, BLITREF_RECEIPT_KEY) ||
                        strcasestr(blitref_path_name(path), "receipt");
    json_decref(root);
    return wanted;
}

typedef struct checker {
    const blitref_check_options *options;
    json_t *seen; /* a linked file's canonical path: the index of its audit, or null if it is no receipt */
    json_t *hashes;
    blitref_ledger_check *check;
} checker;

static blitref_status check_link(const checker *c, const blitref_claim_link *link, const char *key,
                                 blitref_error *err) {
    blitref_ledger_check *check = c->check;
    if (!json_object_get(c->seen, key)) {
        const bool wanted = is_receipt(link->file);
        if (json_object_set_new_nocheck(c->seen, key,
                                        wanted ? json_integer((json_int_t)check->audit_count) : json_null()))
            return blitref_fail_memory(err);
        if (wanted) {
            BLITREF_TRY(blitref_progress_report(&c->options->progress, (int64_t)check->audit_count, 0, err));
            BLITREF_TRY(blitref_receipt_audit(link->file, c->options, c->hashes,
                                              &check->audits[check->audit_count++], err));
        }
    }
    const json_t *index = json_object_get(c->seen, key);
    if (json_is_null(index))
        return BLITREF_OK;
    const blitref_audit *audit = &check->audits[json_integer_value(index)];
    blitref_claim_check *claim = &check->claims[link->claim];
    if (!claim->audit || audit->standing > claim->audit->standing)
        claim->audit = audit;
    return BLITREF_OK;
}

static blitref_status check_all(const blitref_ledger *ledger, const checker *c, size_t *through,
                                blitref_error *err) {
    blitref_ledger_check *check = c->check;
    for (size_t i = 0; i < ledger->index->link_count; i++) {
        const blitref_claim_link *link = &ledger->index->links[i];
        if (!link->file)
            continue;
        char *key = blitref_path_canonical(link->file);
        const blitref_status status = key ? check_link(c, link, key, err) : blitref_fail_memory(err);
        free(key);
        BLITREF_TRY(status);
    }
    bool doubt = check->audit_count == 0;
    for (size_t i = 0; i < ledger->claim_count; i++) {
        const blitref_audit *audit = check->claims[i].audit;
        check->claims[i].standing = audit ? audit->standing : BLITREF_UNCHECKED;
        through[i] = check->claims[i].standing == BLITREF_CHANGED ? i : SIZE_MAX;
        doubt |= audit && audit->standing == BLITREF_UNCHECKED;
    }
    BLITREF_TRY(blitref_links_spread(ledger, through, err));
    for (size_t i = 0; i < ledger->claim_count; i++) {
        if (through[i] != SIZE_MAX && through[i] != i) {
            check->claims[i].standing = BLITREF_CHANGED;
            check->claims[i].through = &ledger->claims[through[i]];
        }
        check->by_standing[check->claims[i].standing]++;
    }
    check->verdict = check->by_standing[BLITREF_CHANGED] ? BLITREF_DIFFERS
                     : doubt                             ? BLITREF_UNDETERMINED
                                                         : BLITREF_MATCH;
    return BLITREF_OK;
}

blitref_status blitref_check_ledger(const blitref_ledger *ledger, const blitref_check_options *options,
                                    blitref_ledger_check *check, blitref_error *err) {
    *check = (blitref_ledger_check){.claims = calloc(ledger->claim_count + 1, sizeof *check->claims),
                                    .audits = calloc(ledger->index->link_count + 1, sizeof *check->audits)};
    const blitref_check_options defaults = {.repeat_all = false};
    const checker c = {options ? options : &defaults, json_object(), json_object(), check};
    size_t *through = calloc(ledger->claim_count + 1, sizeof *through);
    const blitref_status status = check->claims && check->audits && c.seen && c.hashes && through
                                      ? check_all(ledger, &c, through, err)
                                      : blitref_fail_memory(err);
    free(through);
    json_decref(c.seen);
    json_decref(c.hashes);
    if (status != BLITREF_OK)
        blitref_ledger_check_free(check);
    return status;
}

void blitref_ledger_check_free(blitref_ledger_check *check) {
    if (!check)
        return;
    for (size_t i = 0; i < check->audit_count; i++)
        blitref_audit_free(&check->audits[i]);
    free(check->audits);
    free(check->claims);
    *check = (blitref_ledger_check){0};
}
