/* IDXD and IXUD tables: sections of key and value pairs, which point into a pool of strings. */
#include "formats/sylpheed/magic.h"
#include "formats/sylpheed/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SECTION_BYTES = 16, PAIR_BYTES = 12 };
static const uint32_t no_string = UINT32_MAX;

/* The pool in UTF-8. A pointer may lead into the middle of a string, to share its end. */
typedef struct string_pool {
    blitref_buffer text;
    uint32_t *starts; /* for each character position of the file, the offset in `text` or no_string */
    size_t length;
    size_t named; /* bytes in all the strings that rows have pointed at */
} string_pool;

/* Units of the pool in the character that starts at `unit`. */
static size_t character_units(const uint8_t *unit, size_t unit_bytes) {
    if (unit_bytes == 2)
        return (*unit & 0xFC) == 0xD8 ? 2 : 1;
    return (*unit >= 0x81 && *unit <= 0x9F) || (*unit >= 0xE0 && *unit <= 0xFC) ? 2 : 1;
}

static void find_starts(string_pool *pool, const uint8_t *units, size_t unit_bytes) {
    memset(pool->starts, 0xFF, pool->length * sizeof *pool->starts);
    const char *at = pool->text.data, *end = at + pool->text.size - 1;
    for (size_t i = 0; i < pool->length && at < end;
         i += character_units(units + i * unit_bytes, unit_bytes)) {
        pool->starts[i] = (uint32_t)(at - pool->text.data);
        do
            at++;
        while ((*at & 0xC0) == 0x80);
    }
}

static blitref_status read_pool(blitref_reader *r, string_pool *pool, blitref_error *err) {
    const size_t unit_bytes = blitref_has_magic(r->data, r->size, "IXUD") ? 2 : 1;
    BLITREF_TRY(blitref_read_count(r, unit_bytes, BLITREF_MAX_JSON_BYTES, "characters", &pool->length, err));
    const uint8_t *units = r->data + r->pos;
    iconv_t converter;
    BLITREF_TRY(
        blitref_converter_open("UTF-8", unit_bytes == 2 ? "UTF-16BE" : BLITREF_GAME_TEXT, &converter, err));
    const blitref_status status =
        blitref_convert(converter, units, pool->length * unit_bytes, r->pos, &pool->text, err);
    iconv_close(converter);
    BLITREF_TRY(status);
    pool->starts = malloc((pool->length + 1) * sizeof *pool->starts);
    if (!pool->starts)
        return blitref_fail_memory(err);
    find_starts(pool, units, unit_bytes);
    return BLITREF_OK;
}

static blitref_status read_pointer(blitref_reader *r, string_pool *pool, bool optional, const char **text,
                                   blitref_error *err) {
    const uint32_t pointer = blitref_read_u32(r);
    if (optional && pointer == no_string)
        return BLITREF_OK;
    if (pointer >= pool->length || pool->starts[pointer] == no_string)
        return blitref_fail_at(err, r->pos - 4, "no string starts at %" PRIu32 " in a pool of %zu characters",
                               pointer, pool->length);
    *text = pool->text.data + pool->starts[pointer];
    pool->named += strlen(*text);
    if (pool->named > BLITREF_MAX_JSON_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "byte %zu: the rows hold more than the limit of %d MiB of text", r->pos - 4,
                            BLITREF_MAX_JSON_BYTES >> 20);
    return BLITREF_OK;
}

static blitref_status read_rows(blitref_reader r, string_pool *pool, blitref_table *table,
                                blitref_error *err) {
    size_t unclaimed = table->pair_count;
    for (size_t i = 0; i < table->section_count; i++) {
        blitref_table_section *section = &table->sections[i];
        blitref_take(&r, 4); /* the name's hash */
        BLITREF_TRY(read_pointer(&r, pool, false, &section->name, err));
        section->first = blitref_read_u32(&r);
        section->end = blitref_read_u32(&r);
        if (section->first > section->end || section->end > table->pair_count ||
            section->end - section->first > unclaimed)
            return blitref_fail_at(err, r.pos - 8, "a section has pairs %zu to %zu, of %zu", section->first,
                                   section->end, table->pair_count);
        unclaimed -= section->end - section->first;
    }
    blitref_take(&r, 4); /* the count of pairs */
    for (size_t i = 0; i < table->pair_count; i++) {
        table->pairs[i].number = blitref_read_u32(&r);
        BLITREF_TRY(read_pointer(&r, pool, true, &table->pairs[i].key, err));
        BLITREF_TRY(read_pointer(&r, pool, false, &table->pairs[i].value, err));
    }
    return BLITREF_OK;
}

static blitref_status read_table(blitref_reader r, string_pool *pool, blitref_table *table,
                                 blitref_error *err) {
    BLITREF_TRY(
        blitref_read_count(&r, SECTION_BYTES, BLITREF_MAX_ENTRIES, "sections", &table->section_count, err));
    const blitref_reader rows = r;
    blitref_take(&r, table->section_count * SECTION_BYTES);
    BLITREF_TRY(blitref_read_count(&r, PAIR_BYTES, BLITREF_MAX_ENTRIES, "pairs", &table->pair_count, err));
    blitref_take(&r, table->pair_count * PAIR_BYTES);
    BLITREF_TRY(read_pool(&r, pool, err));
    table->sections = calloc(table->section_count + 1, sizeof *table->sections);
    table->pairs = calloc(table->pair_count + 1, sizeof *table->pairs);
    if (!table->sections || !table->pairs)
        return blitref_fail_memory(err);
    return read_rows(rows, pool, table, err);
}

blitref_status blitref_table_read(const uint8_t *data, size_t size, blitref_table *table,
                                  blitref_error *err) {
    *table = (blitref_table){0};
    if (!blitref_is_table(data, size))
        return blitref_fail_magic(err, "a table");
    string_pool pool = {0};
    const blitref_status status =
        read_table((blitref_reader){data, size, BLITREF_MAGIC_BYTES, .big_endian = true}, &pool, table, err);
    table->strings = pool.text.data;
    free(pool.starts);
    if (status != BLITREF_OK)
        blitref_table_free(table);
    return status;
}

void blitref_table_free(blitref_table *table) {
    if (!table)
        return;
    free(table->sections);
    free(table->pairs);
    free(table->strings);
    *table = (blitref_table){0};
}
