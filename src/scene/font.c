#include "scene/font.h"

#include "base/array.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>

/* A kerning pair, or a glyph as the pair of its character and NO_SECOND. */
typedef struct blitref_font_entry {
    uint64_t pair;
    size_t at;
} entry;

#define NO_SECOND UINT32_MAX

static uint64_t pair_of(uint32_t first, uint32_t second) {
    return (uint64_t)first << 32 | second;
}

static int compare_entries(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->pair != b->pair ? (a->pair > b->pair) - (a->pair < b->pair) : (a->at > b->at) - (a->at < b->at);
}

/* Real fonts list some pairs twice, and the last counts. */
static const entry *find(const blitref_scene_font *font, uint64_t pair) {
    size_t low = 0, high = font->desc.glyph_count + font->desc.kerning_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (font->index[middle].pair <= pair)
            low = middle + 1;
        else
            high = middle;
    }
    return low && font->index[low - 1].pair == pair ? &font->index[low - 1] : NULL;
}

const blitref_font_glyph *blitref_font_find(const blitref_scene_font *font, uint32_t character) {
    const entry *found = find(font, pair_of(character, NO_SECOND));
    found = found ? found : find(font, pair_of(BLITREF_MISSING_CHARACTER, NO_SECOND));
    return found ? &font->desc.glyphs[found->at] : NULL;
}

double blitref_font_kerning(const blitref_scene_font *font, uint32_t first, uint32_t second) {
    const entry *found = find(font, pair_of(first, second));
    return found ? font->desc.kerning[found->at].amount : 0;
}

static blitref_status check_font(const blitref_scene *scene, const blitref_font_desc *desc,
                                 blitref_error *err) {
    BLITREF_TRY(blitref_scene_check_editable(scene, err));
    if (scene->font_count == BLITREF_MAX_ELEMENTS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d fonts", BLITREF_MAX_ELEMENTS);
    if (desc->glyph_count > BLITREF_MAX_GLYPHS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d glyphs", BLITREF_MAX_GLYPHS);
    if (desc->kerning_count > BLITREF_MAX_KERNING - scene->kerning_count)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d kerning pairs",
                            BLITREF_MAX_KERNING);
    if (!isfinite(desc->line_height))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the line height is not finite");
    for (size_t i = 0; i < desc->glyph_count; i++) {
        const blitref_font_glyph *glyph = &desc->glyphs[i];
        if (glyph->sprite > scene->sprite_count || !isfinite(glyph->x + glyph->y + glyph->advance) ||
            !(blitref_is_character(glyph->character) || glyph->character == BLITREF_MISSING_CHARACTER))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "glyphs[%zu]: it needs a character, finite numbers, and 0 or a sprite", i);
    }
    for (size_t i = 0; i < desc->kerning_count; i++) {
        const blitref_kerning *pair = &desc->kerning[i];
        if (!blitref_is_character(pair->first) || !blitref_is_character(pair->second) ||
            !isfinite(pair->amount))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "kerning[%zu]: it needs two characters and a finite amount", i);
    }
    return BLITREF_OK;
}

void blitref_scene_font_release(const blitref_scene_font *font) {
    blitref_scene_release(font->desc.name);
    blitref_scene_release(font->desc.glyphs);
    blitref_scene_release(font->desc.kerning);
    free(font->index);
}

blitref_status blitref_scene_add_font(blitref_scene *scene, const blitref_font_desc *desc, uint32_t *id,
                                      blitref_error *err) {
    const size_t glyphs = desc->glyph_count, pairs = desc->kerning_count;
    BLITREF_TRY(check_font(scene, desc, err));
    blitref_scene_font font = {*desc, malloc((glyphs + pairs + 1) * sizeof *font.index)};
    font.desc.name = blitref_format("%s", desc->name ? desc->name : "");
    font.desc.glyphs = blitref_duplicate(desc->glyphs, glyphs * sizeof *desc->glyphs);
    font.desc.kerning = blitref_duplicate(desc->kerning, pairs * sizeof *desc->kerning);
    if (!font.index || !font.desc.name || !font.desc.glyphs || !font.desc.kerning ||
        BLITREF_RESERVE(scene->fonts, scene->font_capacity, scene->font_count + 1, err) != BLITREF_OK) {
        blitref_scene_font_release(&font);
        return blitref_fail_memory(err);
    }
    for (size_t i = 0; i < glyphs; i++)
        font.index[i] = (entry){pair_of(font.desc.glyphs[i].character, NO_SECOND), i};
    for (size_t i = 0; i < pairs; i++)
        font.index[glyphs + i] = (entry){pair_of(font.desc.kerning[i].first, font.desc.kerning[i].second), i};
    qsort(font.index, glyphs + pairs, sizeof *font.index, compare_entries);
    scene->fonts[scene->font_count++] = font;
    scene->kerning_count += pairs;
    if (id)
        *id = (uint32_t)scene->font_count;
    return BLITREF_OK;
}

const blitref_font_desc *blitref_scene_font_at(const blitref_scene *scene, uint32_t id) {
    return id >= 1 && id <= scene->font_count ? &scene->fonts[id - 1].desc : NULL;
}
