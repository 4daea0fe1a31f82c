#include "scene/touch.h"

#include "base/image.h"
#include "raster/state.h"
#include "raster/texture.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWS = 1, LEADS = 2 }; /* it, or a child of it, is in the result; a follower of it is */
enum { STRIP_ROWS = 32 };

/* The part of the result that a quad draws in. */
static blitref_box shown_box(const blitref_moment *m, const blitref_quad *quad) {
    if (blitref_quad_invisible(quad))
        return (blitref_box){0};
    const blitref_box box = blitref_quad_box(&m->list, quad);
    return blitref_box_empty(m->scope.box) ? box : blitref_box_intersect(box, m->scope.box);
}

static bool shows(const blitref_moment *m, const blitref_quad *quad) {
    return m->scope.poses ? m->marks[quad->element] : !blitref_box_empty(shown_box(m, quad));
}

static void mark(blitref_moment *m, uint32_t id) {
    for (; id && !(m->marks[id] & SHOWS); id = m->scene->elements[id - 1].desc.parent) {
        m->marks[id] |= SHOWS;
        m->marks[m->scene->elements[id - 1].desc.follows] |= LEADS;
    }
}

/* An element with no quad to look at: a group with no children, or one that is left out for its tilt. */
static bool is_missing(const blitref_moment *m, uint32_t id) {
    const blitref_scene *scene = m->scene;
    if (scene->elements[id - 1].desc.kind == BLITREF_ELEMENT_GROUP)
        return id == scene->element_count || scene->elements[id].desc.parent != id;
    return m->posed[id - 1].tilted && blitref_reading_is(&scene->desc.assume, BLITREF_ASSUME_TILT, "skip");
}

blitref_status blitref_moment_set(blitref_moment *m, double t, blitref_error *err) {
    const size_t count = m->scene->element_count;
    m->posed = m->posed ? m->posed : calloc(count + 1, sizeof *m->posed);
    m->marks = m->marks ? m->marks : malloc(count + 1);
    if (!m->posed || !m->marks)
        return blitref_fail_memory(err);
    m->t = t;
    BLITREF_TRY(blitref_scene_pose(m->scene, t, m->posed, err));
    const blitref_draw_list spare = m->before;
    m->before = m->list;
    m->list = spare;
    BLITREF_TRY(blitref_scene_draw_list(m->scene, t, &m->list, err));
    m->frozen = m->before.count == m->list.count;
    for (size_t i = 0; m->frozen && i < m->list.count; i++)
        m->frozen = blitref_quad_equal(&m->before.quads[i], &m->list.quads[i]);
    memset(m->marks, 0, count + 1);
    m->marks[0] = SHOWS;
    for (uint32_t id = 1; id <= count; id++) {
        const uint32_t parent = m->scene->elements[id - 1].desc.parent;
        if (m->scope.poses && (!m->scope.element || m->scope.element == id || (parent && m->marks[parent])))
            m->marks[id] = SHOWS;
        else if (!m->scope.poses && is_missing(m, id) && m->posed[id - 1].color.a > 0)
            mark(m, id);
    }
    for (size_t i = 0; !m->scope.poses && i < m->list.count; i++)
        if (shows(m, &m->list.quads[i]))
            mark(m, m->list.quads[i].element);
    return BLITREF_OK;
}

void blitref_moment_free(blitref_moment *m) {
    free(m->posed);
    free(m->marks);
    blitref_draw_list_free(&m->list);
    blitref_draw_list_free(&m->before);
    blitref_draw_list_free(&m->rival);
}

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
    return t->xx == 1 && t->yy == 1 && t->xy == 0 && t->yx == 0 && t->x == floor(t->x) && t->y == floor(t->y);
}

static bool is_resampled(const blitref_moment *m, uint32_t id) {
    return (m->marks[id] & SHOWS) && m->scene->elements[id - 1].desc.sprite && !is_missing(m, id) &&
           !is_texel_to_pixel(&m->posed[id - 1].transform);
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

static blitref_status poses_differ(blitref_moment *m, const blitref_scene *rival, uint32_t *element,
                                   bool *touches, blitref_error *err) {
    BLITREF_TRY(blitref_scene_draw_list(rival, m->t, &m->rival, err));
    for (size_t i = 0; i < m->list.count && !*touches; i++) {
        const blitref_quad *own = &m->list.quads[i], *other = &m->rival.quads[i];
        *touches = !blitref_quad_equal(own, other) && (shows(m, own) || shows(m, other));
        *element = *touches && !*element ? own->element : *element;
    }
    return BLITREF_OK;
}

static blitref_status readings_differ(blitref_moment *m, blitref_assumption_id id, uint32_t *element,
                                      bool *touches, blitref_error *err) {
    blitref_scene rival = *m->scene; /* it borrows all that the scene holds */
    const size_t own = blitref_reading_index(&rival.desc.assume, id);
    for (size_t i = 0; !*touches && i < BLITREF_MAX_READINGS && blitref_assumption_at(id)->readings[i]; i++) {
        rival.desc.assume.chosen[id] = (uint8_t)(i + 1);
        if (i != own)
            BLITREF_TRY(poses_differ(m, &rival, element, touches, err));
    }
    return BLITREF_OK;
}

/* With a hold, it is the caller who has said when the closing starts. */
static blitref_status closing_shows(blitref_moment *m, uint32_t *element, bool *touches, blitref_error *err) {
    if (m->scene->desc.hold || m->t <= m->scene->desc.clock.wait)
        return BLITREF_OK;
    blitref_scene waiting = *m->scene;
    waiting.desc.hold = BLITREF_MAX_TICK;
    return poses_differ(m, &waiting, element, touches, err);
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

static blitref_status order_shows(blitref_moment *m, bool *touches, blitref_error *err) {
    blitref_box below = {0}, overlaps = {0};
    for (size_t i = 0; i < m->list.count; i++) {
        const blitref_box box = shown_box(m, &m->list.quads[i]);
        overlaps = blitref_box_union(overlaps, blitref_box_intersect(below, box));
        below = blitref_box_union(below, box);
    }
    if (blitref_box_empty(overlaps))
        return BLITREF_OK;
    BLITREF_TRY(blitref_scene_draw_list(m->scene, m->t, &m->rival, err));
    for (size_t i = 0; i < m->list.count; i++)
        m->rival.quads[i] = m->list.quads[m->list.count - 1 - i];
    return pixels_differ(&m->list, &m->rival, overlaps, touches, err);
}

static blitref_status rounding_shows(const blitref_moment *m, bool *touches, blitref_error *err) {
    blitref_box mixed = {0};
    for (const blitref_quad *quad = m->list.quads; quad < m->list.quads + m->list.count; quad++)
        if (!blitref_color_equal(quad->color, blitref_pose_default().color) ||
            (quad->texture && !quad->texture->plain.opaque))
            mixed = blitref_box_union(mixed, shown_box(m, quad));
    blitref_draw_list other = m->list;
    other.arithmetic = other.arithmetic == BLITREF_ROUND ? BLITREF_TRUNCATE : BLITREF_ROUND;
    return pixels_differ(&m->list, &other, mixed, touches, err);
}

blitref_status blitref_touches(blitref_moment *m, blitref_assumption_id id, uint32_t *element, bool *touches,
                               blitref_error *err) {
    const bool pixels = !m->scope.poses;
    *touches = false;
    switch (id) {
    case BLITREF_ASSUME_GREEN_BLUE:
    case BLITREF_ASSUME_ANGLES:
        return readings_differ(m, id, element, touches, err);
    case BLITREF_ASSUME_REST:
        return m->scene->desc.at_rest ? readings_differ(m, id, element, touches, err) : BLITREF_OK;
    case BLITREF_ASSUME_CLOSING:
        return closing_shows(m, element, touches, err);
    case BLITREF_ASSUME_ORDER:
        return pixels && !m->frozen ? order_shows(m, touches, err) : BLITREF_OK;
    case BLITREF_ASSUME_ROUNDING:
        return pixels && !m->frozen ? rounding_shows(m, touches, err) : BLITREF_OK;
    case BLITREF_ASSUME_ROLL:
        *touches = find_element(m, is_turned, element);
        break;
    case BLITREF_ASSUME_TRANSFORM:
        *touches = find_element(m, is_transformed, element);
        break;
    case BLITREF_ASSUME_FILTER:
        *touches = pixels && find_element(m, is_resampled, element);
        break;
    case BLITREF_ASSUME_TILT:
        *touches = pixels && find_element(m, is_tilted, element);
        break;
    case BLITREF_ASSUME_STRAY_PARENT:
        *touches = m->marks[*element];
        break;
    default: /* A missing leader's own position is missing too, and its followers' rests on it. */
        *touches =
            pixels && ((m->marks[*element] & SHOWS) || (m->marks[*element] && is_missing(m, *element)));
    }
    return BLITREF_OK;
}
