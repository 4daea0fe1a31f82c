/* Drawing each feature's specimen, and finding the features that a scene uses. */
#include "evidence/receipt/features.h"

#include "base/image.h"
#include "evidence/receipt/fingerprint.h"
#include "scene/scene.h"

#include <math.h>
#include <sha2.h>
#include <stdio.h>
#include <string.h>

enum { SPRITE_SIDE = 16, CANVAS_SIDE = 32 };

static const char *const suffixes[] = {
    [BLITREF_ONE_WAY] = "", [BLITREF_OR_ROUND] = "/round", [BLITREF_OR_NEAREST] = "/nearest"};

/* Before the keys, on them, between them and after them. */
static const double times[] = {-1, 0, 1, 2.5, 4, 5, 7, 8, 11};

static void name_feature(const blitref_feature *feature, bool second_way, char name[BLITREF_FEATURE_CHARS]) {
    snprintf(name, BLITREF_FEATURE_CHARS, "%s%s", feature->name,
             second_way ? suffixes[feature->variant] : "");
}

/* Counts each way of each feature. */
static const blitref_feature *feature_at(size_t index, bool *second_way) {
    const blitref_feature *const tables[] = {blitref_pose_features, blitref_pixel_features,
                                             blitref_draw_features};
    for (size_t i = 0; i < BLITREF_COUNT(tables); i++) {
        for (const blitref_feature *feature = tables[i]; feature->name; feature++) {
            const size_t ways = feature->variant == BLITREF_ONE_WAY ? 1 : 2;
            *second_way = index == 1;
            if (index < ways)
                return feature;
            index -= ways;
        }
    }
    return NULL;
}

bool blitref_feature_name(size_t index, char name[BLITREF_FEATURE_CHARS]) {
    bool second_way = false;
    const blitref_feature *feature = feature_at(index, &second_way);
    if (feature)
        name_feature(feature, second_way, name);
    return feature != NULL;
}

/* Each index once, in no order. Indices 0 and 1 are both black, which tells the two kinds of key apart. */
static blitref_status make_picture(bool translucent, blitref_picture *picture, blitref_error *err) {
    BLITREF_TRY(blitref_picture_create(SPRITE_SIDE, SPRITE_SIDE, true, picture, err));
    picture->palette_size = 256;
    for (uint32_t i = 0; i < 256; i++) {
        const uint32_t rgb = i < 2 ? 0 : (i * 2654435761U) >> 8;
        picture->palette[i] = blitref_color_from_argb((translucent ? 255 - i : 255) << 24 | rgb);
        picture->indices[i] = (uint8_t)(i * 167 + 43);
    }
    return blitref_picture_apply_palette(picture, err);
}

static blitref_status add_sprite(blitref_scene *scene, blitref_sprite_desc sprite, bool translucent,
                                 blitref_error *err) {
    blitref_picture picture = {0};
    sprite.texture.picture = &picture;
    blitref_status status = make_picture(translucent, &picture, err);
    if (status == BLITREF_OK)
        status = blitref_scene_add_sprite(scene, &sprite, NULL, err);
    blitref_picture_free(&picture);
    return status;
}

static blitref_status add_text(blitref_scene *scene, blitref_element_desc element, blitref_text_desc text,
                               blitref_error *err) {
    static const blitref_font_glyph glyphs[] = {
        {'A', 1, 1, 2, 7}, {0xe9, 2, -1, 0, 4}, {' ', .advance = 3}, {BLITREF_MISSING_CHARACTER, 1, 0, 5, 2}};
    static const blitref_kerning kerning[] = {{'A', 0xe9, -2}};
    const blitref_font_desc font = {
        "font", 9, glyphs, kerning, BLITREF_COUNT(glyphs), BLITREF_COUNT(kerning)};
    BLITREF_TRY(blitref_scene_add_font(scene, &font, &text.font, err));
    element.sprite = 0;
    return blitref_scene_add_text(scene, &element, &text, NULL, err);
}

static blitref_status fill_scene(blitref_scene *scene, const blitref_specimen *s, blitref_error *err) {
    BLITREF_TRY(add_sprite(scene, s->sprite, s->translucent, err));
    BLITREF_TRY(add_sprite(scene, (blitref_sprite_desc){.name = "ground"}, false, err));
    BLITREF_TRY(
        blitref_scene_add_element(scene, &(blitref_element_desc){.name = "ground", .sprite = 2}, NULL, err));
    blitref_element_desc element = s->element;
    if (s->nested) {
        const blitref_element_desc group = {.name = "group",
                                            .kind = BLITREF_ELEMENT_GROUP,
                                            .keys = element.keys,
                                            .key_count = element.key_count,
                                            .clock = s->clock};
        BLITREF_TRY(blitref_scene_add_element(scene, &group, &element.parent, err));
    }
    if (s->text.text)
        return add_text(scene, element, s->text, err);
    if (s->margins)
        return blitref_scene_add_panel(scene, &element, s->margins, NULL, err);
    uint32_t id = 0;
    BLITREF_TRY(blitref_scene_add_element(scene, &element, &id, err));
    if (element.state.depth_test == BLITREF_COMPARE_OFF && !s->followed)
        return BLITREF_OK;
    element.follows = s->followed ? id : 0;
    element.name = "second";
    element.key_count = 0;
    return blitref_scene_add_element(scene, &element, NULL, err);
}

static blitref_status hash_specimen(const blitref_specimen *specimen, SHA2_CTX *hash, blitref_error *err) {
    uint8_t pixels[CANVAS_SIDE * CANVAS_SIDE * 4];
    const blitref_image canvas = {pixels, CANVAS_SIDE, CANVAS_SIDE};
    const blitref_draw_options plain = {.engine = {BLITREF_CPU_SCALAR, 1}};
    blitref_scene *scene = NULL;
    blitref_draw_list list = {0};
    BLITREF_TRY(blitref_scene_create(&specimen->scene, &scene, err));
    blitref_status status = fill_scene(scene, specimen, err);
    for (size_t i = 0; status == BLITREF_OK && i < BLITREF_COUNT(times); i++) {
        status = blitref_scene_draw_list(scene, times[i], &list, err);
        list.bits = specimen->bits;
        if (status == BLITREF_OK)
            status = blitref_draw(&list, &canvas, &plain, err);
        if (status == BLITREF_OK)
            SHA256Update(hash, pixels, sizeof pixels);
    }
    blitref_draw_list_free(&list);
    blitref_scene_free(scene);
    return status;
}

static blitref_status hash_feature(const blitref_feature *feature, bool second_way, char *text,
                                   blitref_error *err) {
    const bool round = second_way && feature->variant == BLITREF_OR_ROUND;
    const bool nearest = second_way && feature->variant == BLITREF_OR_NEAREST;
    blitref_pose rest = blitref_pose_default();
    rest.x = 5;
    rest.y = 3;
    SHA2_CTX hash;
    SHA256Init(&hash);
    for (int32_t n = 0; n < blitref_max(feature->cases, 1); n++) {
        blitref_specimen specimen = {
            .scene = {CANVAS_SIDE, CANVAS_SIDE, .background = {41, 130, 219, 255},
                      .arithmetic = round ? BLITREF_ROUND : BLITREF_TRUNCATE},
            .sprite = {.name = "specimen"},
            .element = {.name = "specimen",
                        .sprite = 1,
                        .keys = specimen.keys,
                        .key_count = 3,
                        .state.filter = nearest ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR},
            .keys = {{0, rest}, {4, rest}, {8, rest}}};
        feature->show(&specimen, n);
        BLITREF_TRY(hash_specimen(&specimen, &hash, err));
    }
    SHA256End(&hash, text);
    return BLITREF_OK;
}

blitref_status blitref_fingerprint(const char *feature, char hash[BLITREF_HASH_CHARS], blitref_error *err) {
    char name[BLITREF_FEATURE_CHARS];
    bool second_way = false;
    const blitref_feature *known;
    for (size_t i = 0; (known = feature_at(i, &second_way)); i++) {
        name_feature(known, second_way, name);
        if (strcmp(name, feature) == 0)
            return hash_feature(known, second_way, hash, err);
    }
    const blitref_assumption *assumption;
    for (size_t i = 0; (assumption = blitref_assumption_at(i)); i++) {
        snprintf(name, sizeof name, BLITREF_ASSUMPTION_FEATURE "%s", assumption->name);
        if (strcmp(name, feature) == 0) {
            SHA256Data((const uint8_t *)assumption->readings[0], strlen(assumption->readings[0]), hash);
            return BLITREF_OK;
        }
    }
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "no feature is named \"%.100s\"", feature);
}

static blitref_pose bound(blitref_pose a, blitref_pose b, double (*pick)(double, double)) {
    return (blitref_pose){pick(a.x, b.x),
                          pick(a.y, b.y),
                          pick(a.scale_x, b.scale_x),
                          pick(a.scale_y, b.scale_y),
                          pick(a.rotate, b.rotate),
                          {(uint8_t)pick(a.color.r, b.color.r), (uint8_t)pick(a.color.g, b.color.g),
                           (uint8_t)pick(a.color.b, b.color.b), (uint8_t)pick(a.color.a, b.color.a)}};
}

static blitref_usage usage_of(const blitref_scene *scene, blitref_scene_desc desc, uint32_t id) {
    blitref_usage usage = {.scene = desc,
                           .element = blitref_scene_element(scene, id),
                           .is_text = scene->elements[id - 1].text.text,
                           .is_panel = scene->elements[id - 1].panel_sprite};
    const blitref_key *keys = usage.element->keys;
    if (usage.element->kind == BLITREF_ELEMENT_SPRITE)
        usage.sprite = blitref_scene_sprite(scene, usage.element->sprite);
    usage.low = usage.high = usage.element->key_count ? keys[0].pose : blitref_pose_default();
    for (size_t i = 1; i < usage.element->key_count; i++) {
        usage.low = bound(usage.low, keys[i].pose, fmin);
        usage.high = bound(usage.high, keys[i].pose, fmax);
    }
    return usage;
}

static bool uses(const blitref_usage *usage, const blitref_feature *feature, bool second_way) {
    if (feature->variant == BLITREF_OR_ROUND && second_way != (usage->scene.arithmetic == BLITREF_ROUND))
        return false;
    /* A group's children may have either filter. */
    if (feature->variant == BLITREF_OR_NEAREST && usage->element->kind != BLITREF_ELEMENT_GROUP &&
        second_way != (usage->element->state.filter == BLITREF_FILTER_NEAREST))
        return false;
    return feature->is_used(usage);
}

blitref_status blitref_features_used(const blitref_scene *scene, json_t *names, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const blitref_feature *feature;
    bool second_way = false;
    for (size_t i = 0; (feature = feature_at(i, &second_way)); i++) {
        /* Even an empty scene has a canvas. A recorded one does not say beforehand what it draws. */
        bool used = i == 0 || blitref_scene_is_recorded(scene);
        for (uint32_t id = 1; !used && id <= blitref_scene_element_count(scene); id++)
            used = uses((const blitref_usage[]){usage_of(scene, desc, id)}, feature, second_way);
        char name[BLITREF_FEATURE_CHARS];
        name_feature(feature, second_way, name);
        if (used && json_object_set_new(names, name, json_null()) != 0)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}
