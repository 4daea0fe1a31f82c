#include "report/json/json.h"

#include "evidence/claims/ledger.h"

static json_t *place_json(const blitref_claim *claim) {
    return claim ? json_pack("{so si}", "file", blitref_text_json(claim->file), "line", claim->line)
                 : json_null();
}

static json_t *claim_json(const blitref_claim *claim) {
    json_t *instruments = json_array(), *marks = json_array();
    for (size_t i = 0; i < claim->instrument_count; i++)
        instruments = blitref_json_push(instruments, blitref_text_json(claim->instruments[i]));
    for (blitref_claim_status status = 0; status < BLITREF_CLAIM_STATUS_COUNT; status++)
        if (claim->marks >> status & 1)
            marks = blitref_json_push(marks, json_string(blitref_claim_status_name(status)));
    /* clang-format off */
    return json_pack("{so si ss so so sb so}",
        "file", blitref_text_json(claim->file),
        "line", claim->line,
        "status", blitref_claim_status_name(claim->status),
        "instruments", instruments,
        "text", blitref_text_json(claim->text),
        "inherited", claim->inherited,
        "marks", marks);
    /* clang-format on */
}

static json_t *loose_links_json(const blitref_ledger *ledger) {
    json_t *links = json_array();
    for (size_t i = 0; i < ledger->loose_link_count; i++) {
        const blitref_loose_link *link = &ledger->loose_links[i];
        links = blitref_json_push(
            links, blitref_json_merge(place_json(&ledger->claims[link->claim]),
                                      json_pack("{so}", "target", blitref_text_json(link->target))));
    }
    return links;
}

static json_t *counts_json(const blitref_ledger *ledger) {
    json_t *statuses = json_object(), *instruments = json_object();
    for (blitref_claim_status status = 0; status < BLITREF_CLAIM_STATUS_COUNT; status++)
        statuses = blitref_json_merge(statuses, json_pack("{sI}", blitref_claim_status_name(status),
                                                          (json_int_t)ledger->by_status[status]));
    for (size_t i = 0; i < ledger->instrument_count; i++) {
        json_t *name = blitref_text_json(ledger->instruments[i].name);
        instruments = blitref_json_merge(instruments, json_pack("{sI}", json_string_value(name),
                                                                (json_int_t)ledger->instruments[i].claims));
        json_decref(name);
    }
    return json_pack("{sI so so}", "files", (json_int_t)ledger->file_count, "by_status", statuses,
                     "by_instrument", instruments);
}

/* What follows the claims in a listing and in a check. */
static json_t *summary_json(const blitref_ledger *ledger) {
    json_t *bare = json_array(), *alone = json_array();
    for (size_t i = 0; i < ledger->claim_count; i++) {
        if (!ledger->claims[i].instrument_count)
            bare = blitref_json_push(bare, place_json(&ledger->claims[i]));
        if (ledger->claims[i].renderer_alone)
            alone = blitref_json_push(alone, place_json(&ledger->claims[i]));
    }
    return blitref_json_merge(counts_json(ledger),
                              json_pack("{so so so}", "no_instrument", bare, "renderer_alone", alone,
                                        "loose_links", loose_links_json(ledger)));
}

json_t *blitref_ledger_json(const blitref_ledger *ledger) {
    json_t *claims = json_array();
    for (size_t i = 0; i < ledger->claim_count; i++)
        claims = blitref_json_push(claims, claim_json(&ledger->claims[i]));
    return blitref_json_merge(json_pack("{so}", "claims", claims), summary_json(ledger));
}

json_t *blitref_stale_json(const blitref_ledger *ledger, const char *instrument,
                           const blitref_stale_claim *stale) {
    static const char *const names[] = {[BLITREF_STALE_ALONE] = "alone",
                                        [BLITREF_STALE_ANOTHER_LEG] = "another-leg",
                                        [BLITREF_STALE_BY_LINK] = "by-link"};
    json_t *claims = json_array();
    for (size_t i = 0; i < ledger->claim_count; i++) {
        if (stale[i].staleness == BLITREF_NOT_STALE)
            continue;
        const bool linked = stale[i].staleness == BLITREF_STALE_BY_LINK;
        json_t *why = json_pack("{ss so}", "stale", names[stale[i].staleness], "through",
                                place_json(linked ? &ledger->claims[stale[i].through] : NULL));
        claims = blitref_json_push(claims, blitref_json_merge(claim_json(&ledger->claims[i]), why));
    }
    json_t *unmarked = json_array();
    for (size_t i = 0; i < ledger->unmarked_count; i++)
        if (blitref_unmarked_names(ledger, &ledger->unmarked[i], instrument))
            unmarked =
                blitref_json_push(unmarked, blitref_json_set(place_json(&ledger->unmarked[i]), "text",
                                                             blitref_text_json(ledger->unmarked[i].text)));
    return json_pack("{so so so so}", "instrument", blitref_text_json(instrument), "claims", claims,
                     "unmarked", unmarked, "loose_links", loose_links_json(ledger));
}

static json_t *parsed(const char *text) {
    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : json_null();
}

static json_t *audit_json(const blitref_audit *audit) {
    json_t *changes = json_array();
    for (size_t i = 0; i < audit->change_count; i++) {
        const blitref_change *change = &audit->changes[i];
        changes =
            blitref_json_push(changes, json_pack("{so so so}", "field", blitref_text_json(change->place),
                                                 "old", parsed(change->was), "new", parsed(change->now)));
    }
    /* clang-format off */
    return json_pack("{so ss so so sb so so so}",
        "path", blitref_text_json(audit->path),
        "check", blitref_standing_name(audit->standing),
        "stale", blitref_text_json(audit->stale),
        "problem", blitref_text_json(audit->problem),
        "repeated", audit->now != NULL,
        "changes", changes,
        "old", parsed(audit->was),
        "new", parsed(audit->now));
    /* clang-format on */
}

json_t *blitref_ledger_check_json(const blitref_ledger *ledger, const blitref_ledger_check *check) {
    json_t *claims = json_array(), *receipts = json_array();
    for (size_t i = 0; i < ledger->claim_count; i++) {
        const blitref_claim_check *claim = &check->claims[i];
        json_t *standing = json_pack("{ss so so}", "check", blitref_standing_name(claim->standing), "receipt",
                                     blitref_text_json(claim->audit ? claim->audit->path : NULL), "through",
                                     place_json(claim->through));
        claims = blitref_json_push(claims, blitref_json_merge(claim_json(&ledger->claims[i]), standing));
    }
    for (size_t i = 0; i < check->audit_count; i++)
        receipts = blitref_json_push(receipts, audit_json(&check->audits[i]));
    /* clang-format off */
    return blitref_json_merge(json_pack("{ss sI sI sI so so}",
        "verdict", blitref_verdict_name(check->verdict),
        "holds", (json_int_t)check->by_standing[BLITREF_HOLDS],
        "changed", (json_int_t)check->by_standing[BLITREF_CHANGED],
        "unchecked", (json_int_t)check->by_standing[BLITREF_UNCHECKED],
        "claims", claims,
        "receipts", receipts), summary_json(ledger));
    /* clang-format on */
}
