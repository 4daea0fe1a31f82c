/* For targets that read JSON. Changed bytes seldom leave a document that parses, so most changes here are
 * made to its values, and reach the code behind the parser. */
#include "support/random.h"

#include <blitref.h>
#include <jansson.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned int seed);

enum { LONGEST_TEXT = 96 };

/* A value, and where it lies. The root has no parent. */
typedef struct place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} place;

typedef struct lottery {
    test_rng *rng;
    int32_t entries;
    place winner;
} lottery;

static void enter(lottery *l, place here) {
    if (test_one_in(l->rng, ++l->entries))
        l->winner = here;
    for (size_t i = 0; i < json_array_size(here.value); i++)
        enter(l, (place){here.value, json_array_get(here.value, i), NULL, i});
    for (void *at = json_object_iter(here.value); at; at = json_object_iter_next(here.value, at))
        enter(l, (place){here.value, json_object_iter_value(at), json_object_iter_key(at)});
}

static place any_place(test_rng *rng, json_t *root) {
    lottery l = {rng, 0, {NULL, root}};
    enter(&l, l.winner);
    return l.winner;
}

static json_t *any_number(test_rng *rng) {
    static const double edges[] = {0,
                                   1,
                                   0.5,
                                   255,
                                   256,
                                   360,
                                   1e-9,
                                   1e-300,
                                   1e9,
                                   1e300,
                                   65536,
                                   2147483648.0,
                                   4294967296.0,
                                   BLITREF_MAX_SIDE,
                                   BLITREF_MAX_COORDINATE,
                                   BLITREF_MAX_TICK};
    double value = test_one_in(rng, 2) ? edges[test_next(rng) % (sizeof edges / sizeof *edges)]
                                       : test_between(rng, 0, 40);
    value += test_one_in(rng, 4) ? test_between(rng, -2, 2) * 0.5 : 0;
    value *= test_one_in(rng, 5) ? -1 : 1;
    const bool whole = value > -1e15 && value < 1e15 && value == (double)(json_int_t)value;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

/* libFuzzer has seen the words that the reader compares it with. NULL if the result is not UTF-8. */
static json_t *changed_text(const char *text) {
    char bytes[LONGEST_TEXT] = {0};
    const size_t size = strnlen(text, sizeof bytes);
    memcpy(bytes, text, size);
    return json_stringn(bytes, LLVMFuzzerMutate((uint8_t *)bytes, size ? size : 1, sizeof bytes));
}

/* These two take over `value`. */
static void replace(place at, json_t *value) {
    if (at.key)
        json_object_set_new(at.parent, at.key, value);
    else
        json_array_set_new(at.parent, at.index, value);
}

static void add_beside(place at, const char *key, json_t *value) {
    if (at.key)
        json_object_set_new(at.parent, key ? key : at.key, value);
    else
        json_array_insert_new(at.parent, at.index, value);
}

static void mutate(test_rng *rng, json_t *root) {
    const place at = any_place(rng, root), other = any_place(rng, root);
    const int32_t way = test_between(rng, 0, 9);
    if (way == 0 && at.key) {
        json_object_del(at.parent, at.key);
    } else if (way == 0) {
        json_array_remove(at.parent, at.index);
    } else if (way == 1) {
        add_beside(at, other.key, json_deep_copy(other.value));
    } else if (way == 2) {
        json_t *key = changed_text(at.key ? at.key : "");
        add_beside(at, json_string_value(key), json_deep_copy(at.value));
        json_decref(key);
    } else if (way == 3) {
        replace(at, json_deep_copy(other.value));
    } else if (json_is_string(at.value) && way > 4) {
        replace(at, changed_text(json_string_value(at.value)));
    } else {
        replace(at, json_is_boolean(at.value) ? json_boolean(json_is_false(at.value)) : any_number(rng));
    }
}

/* Releases the document. Gives 0 if it does not fit. */
static size_t store(json_t *root, uint8_t *out, size_t most) {
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY, size = json_dumpb(root, NULL, 0, flags);
    if (size <= most)
        json_dumpb(root, (char *)out, most, flags);
    json_decref(root);
    return size <= most ? size : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed) {
    test_rng rng = {seed};
    json_t *root = test_one_in(&rng, 8) ? NULL : json_loadb((const char *)data, size, 0, NULL);
    if (root)
        mutate(&rng, root);
    const size_t stored = root ? store(root, data, most) : 0;
    return stored ? stored : LLVMFuzzerMutate(data, size, most);
}

/* Puts a value of the second document into the first, by preference beside one of the same name. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t most, unsigned int seed) {
    test_rng rng = {seed};
    json_t *root = json_loadb((const char *)first, first_size, 0, NULL);
    json_t *donor = json_loadb((const char *)second, second_size, 0, NULL);
    if (root && donor) {
        const place given = any_place(&rng, donor);
        place at = any_place(&rng, root);
        for (int32_t tries = 0; tries < 8 && !(at.key && json_object_get(given.parent, at.key)); tries++)
            at = any_place(&rng, root);
        add_beside(at, given.key, json_deep_copy(given.value));
    }
    json_decref(donor);
    return root ? store(root, out, most) : 0;
}
