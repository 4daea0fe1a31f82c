/* Where a repeated measurement differs from the recorded one. */
#include "evidence/receipt/receipt.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* Wording may change from one release to the next while the finding stays. */
static bool is_prose(const char *key) {
    static const char *const keys[] = {"sentence", "summary", "hint",    "text",  "reason",
                                       "message",  "error",   "problem", "doubt", "note"};
    for (size_t i = 0; i < BLITREF_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

typedef struct comparison {
    blitref_audit *audit;
    blitref_buffer place;
    bool failed;
} comparison;

static void add_change(comparison *c, const json_t *was, const json_t *now) {
    /* The result's own fields come before those deep inside it. */
    blitref_change *change = &c->audit->changes[c->audit->change_count++];
    for (; !strchr(c->place.data, '.') && change > c->audit->changes && strchr(change[-1].place, '.');
         change--)
        *change = change[-1];
    *change = (blitref_change){strdup(c->place.data), json_dumps(was, BLITREF_RESULT_FLAGS | JSON_ENCODE_ANY),
                               json_dumps(now ? now : json_null(), BLITREF_RESULT_FLAGS | JSON_ENCODE_ANY)};
    c->failed |= !change->place || !change->was || !change->now;
}

static void compare(comparison *c, json_t *was, const json_t *now) {
    const size_t depth = c->place.size;
    c->failed |= c->place.failed;
    if (c->failed || c->audit->change_count == BLITREF_MAX_CHANGES)
        return;
    if (json_is_object(was) && json_is_object(now)) {
        for (void *at = json_object_iter(was); at; at = json_object_iter_next(was, at)) {
            const char *key = json_object_iter_key(at);
            json_t *value = json_object_iter_value(at);
            const json_t *other = json_object_get(now, key);
            c->place.size = depth;
            blitref_appendf(&c->place, "%s%s", depth ? "." : "", key);
            const bool reworded = is_prose(key) && json_is_string(value) && json_is_string(other);
            if (!reworded && strcmp(key, "notes") != 0)
                compare(c, value, other);
        }
    } else if (json_is_object(json_array_get(was, 0)) && json_array_size(was) == json_array_size(now)) {
        for (size_t i = 0; i < json_array_size(was); i++) {
            c->place.size = depth;
            blitref_appendf(&c->place, "[%zu]", i);
            compare(c, json_array_get(was, i), json_array_get(now, i));
        }
    } else if (json_is_number(was) && json_is_number(now) ? json_number_value(was) != json_number_value(now)
                                                          : !json_equal(was, now)) {
        add_change(c, was, now);
    }
}

blitref_status blitref_results_compare(json_t *was, json_t *now, blitref_audit *audit, blitref_error *err) {
    audit->changes = calloc(BLITREF_MAX_CHANGES, sizeof *audit->changes);
    comparison c = {.audit = audit, .failed = !audit->changes};
    blitref_append(&c.place, "", 0);
    compare(&c, was, now);
    free(c.place.data);
    return c.failed ? blitref_fail_memory(err) : BLITREF_OK;
}
