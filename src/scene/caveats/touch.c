#include "scene/caveats/touch.h"

#include "base/image.h"
#include "raster/state.h"
#include "raster/texture.h"
#include "scene/pose.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>

enum { STRIP_ROWS = 32, MOST_RAISED = 8 };

/* Rules that ask about one element. */

static bool is_turned(const blitref_moment *m, uint32_t id) {
    return m->marks[id] && fmod(m->posed[id - 1].pose.rotate, m->scope.poses ? INFINITY : 180) != 0;
}

static bool is_transformed(const blitref_moment *m, uint32_t id) {
    const blitref_pose *pose = &m->posed[id - 1].pose;
    return m->marks[id] &&
           (pose->scale_x != 1 || pose->scale_y != 1 || (!m->scope.poses && fmod(pose->rotate, 360) != 0));
}

static bool is_texel_to_pixel(const blitref_transform *t) {
    const bool along = fabs(t->xx) == 1 && fabs(t->yy) == 1 && t->xy == 0 && t->yx == 0;
    const bool across = fabs(t->xy) == 1 && fabs(t->yx) == 1 && t->xx == 0 && t->yy == 0;
    return (along || across) && t->x == floor(t->x) && t->y == floor(t->y);
}

static bool is_resampled(const blitref_moment *m, uint32_t id) {
    return (m->marks[id] & BLITREF_MARK_SHOWS) && m->scene->elements[id - 1].desc.sprite &&
           !blitref_moment_is_missing(m, id) && !is_texel_to_pixel(&m->posed[id - 1].transform);
}

static bool is_tilted(const blitref_moment *m, uint32_t id) {
    return m->marks[id] && m->posed[id - 1].tilted;
}

static bool find_element(const blitref_moment *m, bool (*rule)(const blitref_moment *, uint32_t),
                         uint32_t *element) {
    if (*element)
        return rule(m, *element);
    for (uint32_t id = 1; id <= m->scene->element_count && !*element; id++)
        *element = rule(m, id) ? id : 0;
    return *element != 0;
}

/* Rules that pose the scene again, in another way. */

static blitref_status poses_differ(blitref_moment *m, const blitref_scene *rival, const blitref_edit *edit,
                                   uint32_t *element, bool *touches, blitref_error *err) {
    BLITREF_TRY(blitref_scene_draw_list_edited(rival, m->t, edit, edit ? 1 : 0, &m->rival, err));
    for (size_t i = 0; i < m->list.count && !*touches; i++) {
        const blitref_quad *own = &m->list.quads[i], *other = &m->rival.quads[i];
        *touches = !blitref_quad_equal(own, other) &&
                   (blitref_moment_shows(m, i, own) || blitref_moment_shows(m, i, other));
        *element = *touches && !*element ? own->element : *element;
    }
    return BLITREF_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is that of blitref_edit's `alter` */
static void turn_back(void *context, uint32_t element, blitref_pose *pose, double pivot[2]) {
    (void)context, (void)element, (void)pivot;
    pose->rotate = -pose->rotate;
}

/* What one sign of roll turns out of sight, the other may turn into it. */
static blitref_status roll_shows(blitref_moment *m, uint32_t *element, bool *touches, blitref_error *err) {
    *touches = find_element(m, is_turned, element);
    if (*touches || m->scope.poses || *element)
        return BLITREF_OK;
    return poses_differ(m, m->scene, &(blitref_edit){.alter = turn_back}, element, touches, err);
}

static blitref_status readings_differ(blitref_moment *m, blitref_assumption_id id, uint32_t *element,
                                      bool *touches, blitref_error *err) {
    blitref_scene rival = *m->scene; /* it borrows all that the scene holds */
    const size_t own = blitref_reading_index(&rival.desc.assume, id);
    for (size_t i = 0; !*touches && i < BLITREF_MAX_READINGS && blitref_assumption_at(id)->readings[i]; i++) {
        rival.desc.assume.chosen[id] = (uint8_t)(i + 1);
        if (i != own)
            BLITREF_TRY(poses_differ(m, &rival, NULL, element, touches, err));
    }
    return BLITREF_OK;
}

static blitref_status rival_differs(blitref_moment *m, const blitref_assumption_row *row, uint32_t *element,
                                    bool *touches, blitref_error *err) {
    blitref_scene rival = *m->scene;
    return row->make_rival(&rival.desc, m->t) ? poses_differ(m, &rival, NULL, element, touches, err)
                                              : BLITREF_OK;
}

/* Rules that draw the frame again, in another way. */

static blitref_status pixels_differ(const blitref_draw_list *own, const blitref_draw_list *other,
                                    blitref_box box, bool *touches, blitref_error *err) {
    if (blitref_box_empty(box))
        return BLITREF_OK;
    blitref_image both;
    BLITREF_TRY(blitref_image_create(box.width, 2 * STRIP_ROWS, BLITREF_RGBA, &both, err));
    blitref_status status = BLITREF_OK;
    for (int32_t y = 0; status == BLITREF_OK && !*touches && y < box.height; y += STRIP_ROWS) {
        const int32_t rows = blitref_min(STRIP_ROWS, box.height - y);
        const blitref_image a = blitref_image_part(&both, (blitref_box){0, 0, box.width, rows});
        const blitref_image b = blitref_image_part(&both, (blitref_box){0, STRIP_ROWS, box.width, rows});
        const blitref_draw_options at = {{.threads = 1}, box.x, box.y + y};
        status = blitref_draw(own, &a, &at, err);
        status = status == BLITREF_OK ? blitref_draw(other, &b, &at, err) : status;
        *touches = memcmp(a.pixels, b.pixels, (size_t)rows * (size_t)both.stride) != 0;
    }
    blitref_image_free(&both);
    return status;
}

/* Between a backdrop and a fade of one colour, the reverse order hides a quad as well as this one does. */
static blitref_status raising_shows(blitref_moment *m, bool *touches, blitref_error *err) {
    const blitref_quad *quads = m->list.quads;
    for (size_t i = 0, raised = 0; i < m->list.count && !*touches; i++) {
        const blitref_box box = blitref_moment_box(m, &quads[i]);
        if (blitref_box_empty(box) || blitref_moment_shows(m, i, &quads[i]))
            continue;
        for (size_t j = 0; j < m->list.count; j++)
            m->rival.quads[j] = quads[j < i ? j : j + 1 < m->list.count ? j + 1 : i];
        BLITREF_TRY(pixels_differ(&m->list, &m->rival, box, touches, err));
        *touches |= ++raised > MOST_RAISED; /* past so many, the doubt is reported and not settled */
    }
    return BLITREF_OK;
}

static bool only_adds(const blitref_state *state) {
    return !state->depth_test && blitref_blend_classify(&state->blend) == BLITREF_BLEND_ADD;
}

static blitref_status order_shows(blitref_moment *m, bool *touches, blitref_error *err) {
    blitref_box below = {0}, overlaps = {0};
    bool all_add = true; /* a saturating sum is the same in any order */
    for (size_t i = 0; i < m->list.count; i++) {
        const blitref_box box = blitref_moment_box(m, &m->list.quads[i]);
        overlaps = blitref_box_union(overlaps, blitref_box_intersect(below, box));
        below = blitref_box_union(below, box);
        all_add &= blitref_box_empty(box) || only_adds(&m->list.quads[i].state);
    }
    if (all_add || blitref_box_empty(overlaps))
        return BLITREF_OK;
    BLITREF_TRY(blitref_scene_draw_list(m->scene, m->t, &m->rival, err));
    for (size_t i = 0; i < m->list.count; i++)
        m->rival.quads[i] = m->list.quads[m->list.count - 1 - i];
    BLITREF_TRY(pixels_differ(&m->list, &m->rival, overlaps, touches, err));
    return raising_shows(m, touches, err);
}

static blitref_status rounding_shows(const blitref_moment *m, bool *touches, blitref_error *err) {
    blitref_box mixed = {0};
    for (const blitref_quad *quad = m->list.quads; quad < m->list.quads + m->list.count; quad++)
        if (!blitref_color_equal(quad->color, blitref_pose_default().color) ||
            (quad->texture && !quad->texture->plain.opaque))
            mixed = blitref_box_union(mixed, blitref_moment_box(m, quad));
    blitref_draw_list other = m->list;
    other.arithmetic = other.arithmetic == BLITREF_ROUND ? BLITREF_TRUNCATE : BLITREF_ROUND;
    return pixels_differ(&m->list, &other, mixed, touches, err);
}

blitref_status blitref_touches(blitref_moment *m, blitref_assumption_id id, uint32_t *element, bool *touches,
                               blitref_error *err) {
    const bool pixels = !m->scope.poses;
    *touches = false;
    const blitref_assumption_row *row = blitref_assumption_row_at(id);
    switch (row ? row->rule : BLITREF_TOUCHES_SEEN) {
    case BLITREF_TOUCHES_POSES:
        return readings_differ(m, id, element, touches, err);
    case BLITREF_TOUCHES_REST:
        return m->scene->desc.at_rest ? readings_differ(m, id, element, touches, err) : BLITREF_OK;
    case BLITREF_TOUCHES_RIVAL:
        return rival_differs(m, row, element, touches, err);
    case BLITREF_TOUCHES_ORDER:
        return pixels && !m->frozen ? order_shows(m, touches, err) : BLITREF_OK;
    case BLITREF_TOUCHES_ROUNDING:
        return pixels && !m->frozen ? rounding_shows(m, touches, err) : BLITREF_OK;
    case BLITREF_TOUCHES_TURNED:
        return roll_shows(m, element, touches, err);
    case BLITREF_TOUCHES_TRANSFORMED:
        *touches = find_element(m, is_transformed, element);
        break;
    case BLITREF_TOUCHES_RESAMPLED:
        *touches = pixels && find_element(m, is_resampled, element);
        break;
    case BLITREF_TOUCHES_TILTED:
        *touches = pixels && find_element(m, is_tilted, element);
        break;
    case BLITREF_TOUCHES_POSED:
        *touches = m->marks[*element];
        break;
    default: /* A missing leader's own position is missing too, and its followers' rests on it. */
        *touches = pixels && ((m->marks[*element] & BLITREF_MARK_SHOWS) ||
                              (m->marks[*element] && blitref_moment_is_missing(m, *element)));
    }
    return BLITREF_OK;
}
