/* The fields in which two draws can differ. */
#include "verify/draws/summary.h"

#include "base/image.h"
#include "base/text.h"
#include "raster/state.h"
#include "scene/direct3d/states.h"

#include <math.h>
#include <stdlib.h>

typedef enum field_id { POSITION, SHAPE, ALPHA, TINT, BLEND, FILTER, CLIP, ALPHA_TEST } field_id;

/* A port may work in 32-bit floats, and round a colour either way once for an element and once for its group.
 */
static const float POSITION_ERROR = 1.0F / 16;
enum { COLOR_ERROR = 2 };

static bool edge_differs(const blitref_draw_summary *a, const blitref_draw_summary *b, size_t corner) {
    bool differs = false;
    for (size_t axis = 0; axis < 2; axis++)
        differs |= fabsf(a->corners[corner][axis] - a->corners[0][axis] - b->corners[corner][axis] +
                         b->corners[0][axis]) > 2 * POSITION_ERROR;
    return differs;
}

static bool shape_differs(const blitref_draw_summary *a, const blitref_draw_summary *b) {
    return edge_differs(a, b, 1) || edge_differs(a, b, 2);
}

static bool corner_differs(const blitref_draw_summary *a, const blitref_draw_summary *b) {
    return fabsf(a->corners[0][0] - b->corners[0][0]) > POSITION_ERROR ||
           fabsf(a->corners[0][1] - b->corners[0][1]) > POSITION_ERROR;
}

/* The first corner whose alpha or tint differs, or 4. */
static size_t color_corner(const blitref_draw_summary *a, const blitref_draw_summary *b, bool alpha) {
    for (size_t i = 0; i < 4; i++) {
        const blitref_color x = a->colors[i], y = b->colors[i];
        if ((alpha ? abs(x.a - y.a)
                   : blitref_max(abs(x.r - y.r), blitref_max(abs(x.g - y.g), abs(x.b - y.b)))) > COLOR_ERROR)
            return i;
    }
    return 4;
}

/* An opaque colour may as well be drawn with no blend. */
static bool replaces(const blitref_draw_summary *s) {
    const blitref_equation *e = &s->blend.color;
    const bool opaque =
        !s->content && (s->colors[0].a & s->colors[1].a & s->colors[2].a & s->colors[3].a) == 255;
    return (e->source == BLITREF_FACTOR_ONE && e->destination == BLITREF_FACTOR_ZERO &&
            !s->blend.premultiply) ||
           (opaque && blitref_blend_classify(&s->blend) == BLITREF_BLEND_OVER);
}

static bool blend_differs(const blitref_draw_summary *a, const blitref_draw_summary *b) {
    const blitref_blend_kind kind = blitref_blend_classify(&a->blend);
    blitref_blend same_alpha = b->blend;
    same_alpha.alpha = a->blend.alpha;
    return !(replaces(a) && replaces(b)) &&
           (kind != blitref_blend_classify(&b->blend) ||
            (kind == BLITREF_BLEND_OTHER && !blitref_blend_equal(&a->blend, &same_alpha)));
}

bool blitref_field_differs(size_t field, const blitref_draw_summary *a, const blitref_draw_summary *b) {
    switch ((field_id)field) {
    case POSITION:
        return corner_differs(a, b) && !shape_differs(a, b);
    case SHAPE:
        return shape_differs(a, b);
    case ALPHA:
    case TINT:
        return color_corner(a, b, field == ALPHA) < 4;
    case BLEND:
        return blend_differs(a, b);
    case FILTER:
        return a->filter && b->filter && a->filter != b->filter;
    case CLIP: {
        const blitref_box both = blitref_box_intersect(a->unclipped, b->unclipped);
        const blitref_box x = blitref_box_intersect(a->box, both), y = blitref_box_intersect(b->box, both);
        return memcmp(&x, &y, sizeof x) != 0;
    }
    default:
        return a->alpha_test != b->alpha_test;
    }
}

bool blitref_summaries_equal(const blitref_draw_summary *a, const blitref_draw_summary *b) {
    bool equal = a->content == b->content && a->plain == b->plain;
    for (size_t field = 0; equal && field < BLITREF_DRAW_FIELDS; field++)
        equal = !blitref_field_differs(field, a, b);
    return equal;
}

static void print(char *text, const char *format, ...) BLITREF_PRINTF(2, 3);

static void print(char *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    blitref_vsnprintf(text, sizeof((blitref_draw_difference){0}.found), format, args);
    va_end(args);
}

static double side(const blitref_draw_summary *s, size_t corner) {
    return hypotf(s->corners[corner][0] - s->corners[0][0], s->corners[corner][1] - s->corners[0][1]);
}

static void print_value(field_id field, const blitref_draw_summary *s, size_t corner, char *text) {
    const blitref_blend_kind kind = blitref_blend_classify(&s->blend);
    const float *at = s->corners[0];
    if (field == POSITION)
        print(text, "%.6g,%.6g", at[0], at[1]);
    else if (field == SHAPE)
        print(text, "%.5gx%.5g turned %.4g degrees", side(s, 1), side(s, 2),
              atan2f(s->corners[1][1] - at[1], s->corners[1][0] - at[0]) * 180 / M_PI + 0.0);
    else if (field == ALPHA)
        print(text, "%d", s->colors[corner].a);
    else if (field == TINT)
        print(text, "#%06x", blitref_color_rgb(s->colors[corner]));
    else if (field == BLEND && kind != BLITREF_BLEND_OTHER)
        print(text, "%s", kind == BLITREF_BLEND_ADD ? "add" : "over");
    else if (field == BLEND)
        print(text, "%s, %s, %s", blitref_factor_names[s->blend.color.source],
              blitref_factor_names[s->blend.color.destination], blitref_blend_op_names[s->blend.color.op]);
    else if (field == FILTER)
        print(text, "%s", s->filter == BLITREF_FILTER_NEAREST ? "nearest" : "bilinear");
    else if (field == CLIP)
        print(text, "%dx%d at %d,%d", s->box.width, s->box.height, s->box.x, s->box.y);
    else
        print(text, s->alpha_test ? "%d" : "off", s->alpha_test & 255);
}

void blitref_field_describe(size_t field, const blitref_draw_summary *expected,
                            const blitref_draw_summary *found, blitref_draw_difference *difference) {
    static const char *const names[][2] = {
        {"offset", "position"}, {"scale", "shape"},   {"alpha", "alpha"},       {"tint", "tint"},
        {"blend", "blend"},     {"filter", "filter"}, {"clip", "visible part"}, {"alpha-test", "alpha test"}};
    const bool turned = field == SHAPE &&
                        fabs(side(expected, 1) - side(found, 1)) + fabs(side(expected, 2) - side(found, 2)) <=
                            4 * POSITION_ERROR;
    const bool mirrored = turned && edge_differs(expected, found, 1) != edge_differs(expected, found, 2);
    const size_t corner = color_corner(expected, found, field == ALPHA) % 4;
    difference->cause = mirrored ? "flip" : turned ? "rotation" : names[field][0];
    difference->field = names[field][1];
    print_value((field_id)field, expected, corner, difference->expected);
    print_value((field_id)field, found, corner, difference->found);
}
