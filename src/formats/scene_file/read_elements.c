/* The "elements" of a scene file. */
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"
#include "raster/state.h"

#include <stdlib.h>

static const char *const element_fields[] = {
    "name",    "sprite", "fill",       "children",     "blend",       "premultiply", "filter",
    "pivot",   "loop",   "keys",       "follows",      "zoom",        "clock",       "counter",
    "caveats", "states", "z",          "specular",     "tracks",      "slices",      "text",
    "font",    "align",  "spacing",    "line_height",  "clip",        "corners",     "mesh",
    "wrap",    "border", "mip_filter", "linear_light", "perspective", NULL};
static const char *const drawing_fields[] = {"blend",   "premultiply",  "filter",
                                             "corners", "linear_light", NULL};
static const char *const sampler_fields[] = {"wrap", "border", "mip_filter", NULL};
static const char *const text_fields[] = {"font", "align", "spacing", "line_height", NULL};

/* An element as the file gives it. */
typedef struct element {
    const blitref_node *node;
    blitref_node declared; /* its sprite or its font, if it has one */
    blitref_element_desc desc;
    blitref_text_desc text;
    blitref_d3d_states states;
    blitref_key *keys;
    blitref_vertex *vertices;
} element;

static blitref_status refuse_fields(const blitref_node *node, const char *const *fields, const char *why,
                                    blitref_error *err) {
    for (; *fields; fields++)
        if (blitref_node_has(node, *fields))
            return blitref_node_fail(node, err, "\"%s\" has no effect %s", *fields, why);
    return BLITREF_OK;
}

static blitref_status read_text(const blitref_scene_reader *reader, element *e, blitref_error *err) {
    blitref_text_desc *text = &e->text;
    size_t align = BLITREF_ALIGN_LEFT;
    BLITREF_TRY(BLITREF_FIELD(string, e->node, "text", &text->text, err));
    BLITREF_TRY(blitref_node_require(e->node, "font", err));
    BLITREF_TRY(blitref_read_name(e->node, "font", reader->font_ids, &text->font, err));
    BLITREF_TRY(BLITREF_FIELD(choice, e->node, "align", blitref_align_names,
                              BLITREF_COUNT(blitref_align_names), &align, err));
    text->align = (blitref_text_align)align;
    e->declared = blitref_node_field(&reader->fonts, blitref_scene_font_at(reader->scene, text->font)->name);
    BLITREF_TRY(BLITREF_FIELD(amount, e->node, "spacing", &text->spacing, err));
    return BLITREF_FIELD(amount, e->node, "line_height", &text->line_height, err);
}

static blitref_status read_content(const blitref_scene_reader *reader, element *e, blitref_error *err) {
    const blitref_node *node = e->node;
    const bool sprite = blitref_node_has(node, "sprite");
    const int32_t fill = blitref_node_has(node, "fill") + (blitref_node_has(node, "mesh") && !sprite);
    const bool group = blitref_node_has(node, "children"), text = blitref_node_has(node, "text");
    if (sprite + fill + group + text != 1)
        return blitref_node_fail(
            node, err,
            "an element needs exactly one of \"sprite\", \"fill\", \"text\" and \"children\", or a \"mesh\"");
    e->desc.kind = fill ? BLITREF_ELEMENT_FILL : group ? BLITREF_ELEMENT_GROUP : BLITREF_ELEMENT_SPRITE;
    if (group)
        BLITREF_TRY(refuse_fields(node, drawing_fields,
                                  "on a group, which draws nothing itself; put it on the children", err));
    if (!sprite && !text)
        BLITREF_TRY(refuse_fields(node, sampler_fields, "without a sprite or a text", err));
    if (!sprite)
        BLITREF_TRY(refuse_fields(node, (const char *const[]){"slices", NULL}, "without \"sprite\"", err));
    BLITREF_TRY(text ? read_text(reader, e, err) : refuse_fields(node, text_fields, "without \"text\"", err));
    double size[2] = {0, 0};
    BLITREF_TRY(BLITREF_FIELD(numbers, node, "fill", 2, 0, BLITREF_MAX_COORDINATE, size, err));
    e->desc.width = size[0];
    e->desc.height = size[1];
    BLITREF_TRY(blitref_read_sprite_name(reader, node, &e->desc.sprite, err));
    if (sprite)
        e->declared =
            blitref_node_field(&reader->sprites, blitref_scene_sprite(reader->scene, e->desc.sprite)->name);
    return BLITREF_OK;
}

/* An element's blend replaces its sprite's, but a sprite's stated "premultiply" describes its pixels, and
 * stays. A text that names neither leaves the blend to each glyph. */
static blitref_status read_state(const blitref_scene_reader *reader, element *e, blitref_error *err) {
    const blitref_node *node = e->node;
    blitref_state *state = &e->desc.state;
    if (!e->text.text || blitref_node_has(node, "states") || blitref_node_has(node, "blend") ||
        blitref_node_has(node, "premultiply")) {
        BLITREF_TRY(blitref_read_blend(&e->declared, &state->blend, err));
        BLITREF_TRY(blitref_read_blend(node, &state->blend, err));
    }
    if (!blitref_node_has(node, "premultiply"))
        BLITREF_TRY(BLITREF_FIELD(bool, &e->declared, "premultiply", &state->blend.premultiply, err));
    size_t filter = BLITREF_FILTER_DEFAULT;
    BLITREF_TRY(BLITREF_FIELD(choice, node, "filter", blitref_filter_names,
                              BLITREF_COUNT(blitref_filter_names), &filter, err));
    state->filter = (blitref_filter)filter;
    bool linear = reader->linear_light && e->desc.kind != BLITREF_ELEMENT_GROUP;
    BLITREF_TRY(BLITREF_FIELD(bool, node, "linear_light", &linear, err));
    if (linear && blitref_node_has(node, "states"))
        return blitref_node_fail(node, err, "Direct3D's \"states\" are not drawn in linear light");
    state->srgb = (blitref_srgb){linear, linear, linear};
    return blitref_read_sampler(node, &state->sampler, err);
}

static blitref_status read_motion(const blitref_node *node, blitref_element_desc *desc, blitref_error *err) {
    double pivot[2] = {0, 0}, zoom[2] = {1, 1};
    size_t counter = 0;
    BLITREF_TRY(
        BLITREF_FIELD(numbers, node, "zoom", 2, 1 / BLITREF_MOST_AMOUNT, BLITREF_MOST_AMOUNT, zoom, err));
    BLITREF_TRY(BLITREF_FIELD(choice, node, "counter", blitref_counter_names,
                              BLITREF_COUNT(blitref_counter_names), &counter, err));
    BLITREF_TRY(blitref_read_clock(node, &desc->clock, err));
    desc->on_loop_clock = counter;
    desc->zoom_x = zoom[0];
    desc->zoom_y = zoom[1];
    BLITREF_TRY(BLITREF_FIELD(amounts, node, "pivot", 2, pivot, err));
    desc->pivot_x = pivot[0];
    desc->pivot_y = pivot[1];
    return BLITREF_FIELD(number, node, "loop", 0.001, BLITREF_MAX_TICK, &desc->loop, err);
}

/* An element has one blend, so its sprites must agree unless it names its own. */
static blitref_status check_blends(const blitref_scene *scene, const element *e, blitref_error *err) {
    const blitref_sprite_desc *own = blitref_scene_sprite(scene, e->desc.sprite);
    for (size_t i = 0; own && i < e->desc.key_count; i++) {
        const blitref_sprite_desc *other = blitref_scene_sprite(scene, e->keys[i].sprite);
        if (other != own && !blitref_blend_equal(&own->blend, &other->blend) &&
            !blitref_node_has(e->node, "blend"))
            return blitref_node_fail(
                e->node, err,
                "the sprites \"%.100s\" and \"%.100s\" blend differently; give the element a \"blend\"",
                own->name, other->name);
    }
    return BLITREF_OK;
}

static blitref_status add_element(const blitref_scene_reader *reader, element *e, uint32_t *id,
                                  blitref_error *err) {
    blitref_scene *scene = reader->scene;
    int64_t slices[4] = {0};
    BLITREF_TRY(BLITREF_FIELD(integers, e->node, "slices", 4, 0, BLITREF_MAX_SIDE, slices, err));
    BLITREF_TRY(blitref_read_shape(e->node, &e->desc, &e->vertices, err));
    BLITREF_TRY(blitref_read_keys(reader, e->node, &e->desc, &e->keys, err));
    BLITREF_TRY(check_blends(scene, e, err));
    const int32_t margins[4] = {(int32_t)slices[0], (int32_t)slices[1], (int32_t)slices[2],
                                (int32_t)slices[3]};
    const blitref_status status = e->text.text ? blitref_scene_add_text(scene, &e->desc, &e->text, id, err)
                                  : blitref_node_has(e->node, "slices")
                                      ? blitref_scene_add_panel(scene, &e->desc, margins, id, err)
                                      : blitref_scene_add_element(scene, &e->desc, id, err);
    return blitref_node_locate(e->node, status, err);
}

static blitref_status read_element(blitref_scene_reader *reader, const blitref_node *node, uint32_t parent,
                                   blitref_error *err) {
    element e = {node, .desc.parent = parent};
    uint32_t id = 0;
    BLITREF_TRY(blitref_node_object(node, element_fields, err));
    BLITREF_TRY(blitref_node_require(node, "name", err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "name", &e.desc.name, err));
    BLITREF_TRY(read_content(reader, &e, err));
    BLITREF_TRY(read_state(reader, &e, err));
    BLITREF_TRY(blitref_read_states(node, &e.declared, &e.states, &e.desc, err));
    BLITREF_TRY(read_motion(node, &e.desc, err));
    const blitref_status status = add_element(reader, &e, &id, err);
    free(e.keys);
    free(e.vertices);
    BLITREF_TRY(status);
    BLITREF_TRY(blitref_read_caveats(reader->scene, node, id, err));
    const blitref_node children = blitref_node_field(node, "children");
    return blitref_read_elements(reader, &children, id, err);
}

blitref_status blitref_read_elements(blitref_scene_reader *reader, const blitref_node *array, uint32_t parent,
                                     blitref_error *err) {
    size_t count = 0;
    BLITREF_TRY(blitref_node_array(array, &count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(array, i);
        BLITREF_TRY(read_element(reader, &item, parent, err));
    }
    return blitref_read_followers(reader->scene, array, parent, err);
}
