#include "base/text.h"
#include "formats/text/json_values.h"
#include "verify/locate/amend.h"

#include <math.h>

typedef json_t *(*field_change)(const json_t *value, const blitref_pose_change *change);

/* Finer than the renderer places a corner, and short enough to read. */
static json_t *short_number(double value, double parts) {
    return blitref_number_json(round(value * parts) / parts);
}

/* Each of these takes NULL for the field's default. */

static json_t *change_x(const json_t *value, const blitref_pose_change *change) {
    return short_number(json_number_value(value) + change->shift[0], 1e3);
}

static json_t *change_y(const json_t *value, const blitref_pose_change *change) {
    return short_number(json_number_value(value) + change->shift[1], 1e3);
}

static json_t *change_scale(const json_t *value, const blitref_pose_change *change) {
    double scale[2];
    for (size_t axis = 0; axis < 2; axis++) {
        const json_t *factor = json_is_array(value) ? json_array_get(value, axis) : value;
        scale[axis] = round((factor ? json_number_value(factor) : 1) * change->scale[axis] * 1e6) / 1e6;
    }
    if (scale[0] == scale[1])
        return blitref_number_json(scale[0]);
    return json_pack("[oo]", blitref_number_json(scale[0]), blitref_number_json(scale[1]));
}

static uint8_t in_proportion(double value, uint8_t from, uint8_t to) {
    return from ? (uint8_t)blitref_clamp(lround(value * to / from), 0, 255) : to;
}

static json_t *change_alpha(const json_t *value, const blitref_pose_change *change) {
    return json_integer(in_proportion(value ? json_number_value(value) : 255, change->from.a, change->to.a));
}

static json_t *change_tint(const json_t *value, const blitref_pose_change *change) {
    uint32_t rgb = 0xffffff;
    if (json_string_length(value) > 1)
        blitref_parse_hex(json_string_value(value) + 1, &rgb);
    const blitref_color own = blitref_color_from_argb(rgb), from = change->from, to = change->to;
    return blitref_rgb_json((blitref_color){in_proportion(own.r, from.r, to.r),
                                            in_proportion(own.g, from.g, to.g),
                                            in_proportion(own.b, from.b, to.b)});
}

static bool names_field(const json_t *keys, const char *field) {
    for (size_t i = 0; i < json_array_size(keys); i++)
        if (json_object_get(json_array_get(keys, i), field))
            return true;
    return false;
}

/* The list of keys that moves the field. NULL without memory. */
static json_t *keys_for(json_t *element, const char *field) {
    const json_t *tracks = json_object_get(element, "tracks");
    for (size_t i = 0; i < json_array_size(tracks); i++)
        if (names_field(json_array_get(tracks, i), field))
            return json_array_get(tracks, i);
    if (json_array_size(json_object_get(element, "keys")) == 0)
        json_object_set_new(element, "keys", json_pack("[{si}]", "t", 0));
    return json_object_get(element, "keys");
}

static bool change_field(json_t *element, const char *field, field_change changed,
                         const blitref_pose_change *change) {
    const json_t *keys = keys_for(element, field);
    bool whole = json_array_size(keys) > 0;
    for (size_t i = 0; i < json_array_size(keys); i++) {
        json_t *key = json_array_get(keys, i), *value = json_object_get(key, field);
        if (value || i == 0)
            whole &= json_object_set_new(key, field, changed(value, change)) == 0;
    }
    return whole;
}

bool blitref_amend_keys(json_t *element, const blitref_pose_change *change, blitref_buffer *fields) {
    const struct {
        const char *name;
        field_change changed;
        bool differs;
    } rows[] = {
        {"x", change_x, fabs(change->shift[0]) > 1e-4},
        {"y", change_y, fabs(change->shift[1]) > 1e-4},
        {"scale", change_scale, fabs(change->scale[0] - 1) + fabs(change->scale[1] - 1) > 1e-7},
        {"alpha", change_alpha, change->from.a != change->to.a},
        {"tint", change_tint, blitref_color_rgb(change->from) != blitref_color_rgb(change->to)},
    };
    bool whole = true;
    for (size_t i = 0; i < BLITREF_COUNT(rows); i++) {
        if (!rows[i].differs)
            continue;
        whole &= change_field(element, rows[i].name, rows[i].changed, change);
        blitref_appendf(fields, "%s%s", fields->size ? ", " : "", rows[i].name);
    }
    return whole && !fields->failed;
}
