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
static blitref_status is_receipt(const char *path, bool *wanted, blitref_error *err) {
    *wanted = blitref_path_has_extension(path, ".receipt") || blitref_is_receipt(path);
    if (*wanted || !blitref_path_has_extension(path, ".json") || blitref_is_folder(path))
        return BLITREF_OK;
    json_t *root = NULL;
    if (blitref_is_plain_file(path) && blitref_json_load(path, &root, NULL) == BLITREF_ERR_MEMORY)
        return blitref_fail_memory(err);
    *wanted =
        !root || json_object_get(root, BLITREF_RECEIPT_KEY) || strcasestr(blitref_path_name(path), "receipt");
    json_decref(root);
    return BLITREF_OK;
}

typedef struct checker {
    const blitref_ledger_check_options *options;
    blitref_ledger_check *check;
    size_t *audit_of; /* for each link: the index of its audit, or SIZE_MAX if it is no receipt */
    const char **receipts;
    json_t *hashes[BLITREF_MAX_THREADS]; /* each thread keeps its own */
} checker;

/* `seen` maps a linked file's canonical path to the index of its audit, or to null. */
static blitref_status list_receipts(const blitref_ledger *ledger, const checker *c, json_t *seen,
                                    blitref_error *err) {
    for (size_t i = 0; i < ledger->index->link_count; i++) {
        const char *file = ledger->index->links[i].file;
        c->audit_of[i] = SIZE_MAX;
        if (!file)
            continue;
        char *key = blitref_path_canonical(file);
        bool wanted;
        if (key && !json_object_get(seen, key) && is_receipt(file, &wanted, err) == BLITREF_OK) {
            json_object_set_new_nocheck(
                seen, key, wanted ? json_integer((json_int_t)c->check->audit_count) : json_null());
            if (wanted)
                c->receipts[c->check->audit_count++] = file;
        }
        const json_t *index = key ? json_object_get(seen, key) : NULL;
        free(key);
        if (!index)
            return blitref_fail_memory(err);
        if (!json_is_null(index))
            c->audit_of[i] = (size_t)json_integer_value(index);
    }
    return BLITREF_OK;
}

static blitref_status audit_receipt(void *context, size_t index, int32_t thread, blitref_error *err) {
    checker *c = context;
    if (!c->hashes[thread] && !(c->hashes[thread] = json_object()))
        return blitref_fail_memory(err);
    return blitref_receipt_audit(c->receipts[index], c->options, c->hashes[thread], &c->check->audits[index],
                                 err);
}

static blitref_status check_all(const blitref_ledger *ledger, checker *c, json_t *seen, size_t *through,
                                blitref_error *err) {
    blitref_ledger_check *check = c->check;
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(&c->options->engine, &engine, err));
    BLITREF_TRY(list_receipts(ledger, c, seen, err));
    BLITREF_TRY(blitref_parallel_for(check->audit_count, engine.threads, audit_receipt, c,
                                     &c->options->progress, err));
    for (size_t i = 0; i < ledger->index->link_count; i++) {
        blitref_claim_check *claim = &check->claims[ledger->index->links[i].claim];
        const blitref_audit *audit = c->audit_of[i] == SIZE_MAX ? NULL : &check->audits[c->audit_of[i]];
        if (audit && (!claim->audit || audit->standing > claim->audit->standing))
            claim->audit = audit;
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

blitref_status blitref_check_ledger(const blitref_ledger *ledger, const blitref_ledger_check_options *options,
                                    blitref_ledger_check *check, blitref_error *err) {
    *check = (blitref_ledger_check){.claims = calloc(ledger->claim_count + 1, sizeof *check->claims),
                                    .audits = calloc(ledger->index->link_count + 1, sizeof *check->audits)};
    const blitref_ledger_check_options defaults = {.repeat_all = false};
    checker c = {options ? options : &defaults, check,
                 calloc(ledger->index->link_count + 1, sizeof *c.audit_of),
                 calloc(ledger->index->link_count + 1, sizeof *c.receipts)};
    json_t *seen = json_object();
    size_t *through = calloc(ledger->claim_count + 1, sizeof *through);
    const blitref_status status =
        check->claims && check->audits && c.audit_of && c.receipts && seen && through
            ? check_all(ledger, &c, seen, through, err)
            : blitref_fail_memory(err);
    free(through);
    json_decref(seen);
    free(c.audit_of);
    free(c.receipts);
    for (size_t i = 0; i < BLITREF_MAX_THREADS; i++)
        json_decref(c.hashes[i]);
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
