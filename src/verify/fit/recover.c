/* An element's alpha and position, from the pixels. A pixel is linear in the alpha, so at any position the
 * best alpha is a least-squares quotient; the position is searched for, from coarse steps to fine. */
#include "verify/fit/recover.h"
#include "base/array.h"
#include "verify/result/recording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COARSEST = 8, FINEST = 32, FINEST_LOSSY = 4, MOST_STEPS = 64, ALPHA_REACH = 3 };

typedef struct pose_guess {
    double dx, dy; /* from the declared position */
    double alpha;
    double gain; /* the squared error that drawing it removes */
} pose_guess;

typedef struct recoverer {
    const blitref_scene *scene;
    blitref_recovery *result;
    size_t count, capacity; /* of the values */
    pose_guess *last;       /* each element's in the frame before */
    blitref_draw_list list;
    blitref_image without, with;
    /* The element and the frame at hand. */
    const blitref_watched_frame *frame;
    uint32_t element;
    size_t quad;
    pose_guess drawn;
    blitref_pose declared;
} recoverer;

static void alter(void *context, uint32_t element, blitref_pose *pose,
                  double pivot[2]) { /* NOLINT(readability-non-const-parameter): the type is fixed */
    (void)element;
    (void)pivot;
    recoverer *r = context;
    r->declared = *pose;
    pose->x += r->drawn.dx;
    pose->y += r->drawn.dy;
    pose->color.a = (uint8_t)r->drawn.alpha;
}

static blitref_status pose_as(recoverer *r, pose_guess guess, blitref_error *err) {
    r->drawn = guess;
    const blitref_edit edit = {r->element, .alter = alter, .context = r};
    BLITREF_TRY(blitref_scene_draw_list_edited(r->scene, r->frame->t, &edit, 1, &r->list, err));
    for (r->quad = 0; r->list.quads[r->quad].element != r->element;)
        r->quad++;
    return BLITREF_OK;
}

static blitref_status draw(const recoverer *r, const blitref_image *canvas, blitref_box box,
                           blitref_error *err) {
    if (blitref_box_empty(box))
        return BLITREF_OK;
    const blitref_image part = blitref_image_part(canvas, box);
    return blitref_draw(&r->list, &part, &(blitref_draw_options){{.threads = 1}, box.x, box.y}, err);
}

/* With the element drawn as `guess` has it: how far the frame goes along the change that this makes, as a
 * share of it, and the squared size of that change. */
static blitref_status project(recoverer *r, pose_guess guess, double *share, double *size,
                              blitref_error *err) {
    BLITREF_TRY(pose_as(r, guess, err));
    const blitref_box box = blitref_quad_box(&r->list, &r->list.quads[r->quad]);
    BLITREF_TRY(draw(r, &r->with, box, err));
    int64_t along = 0, squares = 0;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *seen = blitref_image_at(r->frame->screen, box.x, y);
        const uint8_t *with = blitref_image_at(&r->with, box.x, y),
                      *without = blitref_image_at(&r->without, box.x, y);
        for (int32_t i = 0; i < 4 * box.width; i++) {
            const int32_t change = i % 4 == 3 ? 0 : with[i] - without[i]; /* a recording has no alpha */
            along += (seen[i] - without[i]) * change;
            squares += change * change;
        }
    }
    *size = (double)squares;
    *share = squares ? (double)along / (double)squares : 0;
    return BLITREF_OK;
}

/* Drawn at `alpha`, which is near the truth, so that a clipped sum does not bend the line. */
static blitref_status offer_position(recoverer *r, double dx, double dy, double alpha, pose_guess *best,
                                     blitref_error *err) {
    double share, size;
    BLITREF_TRY(project(r, (pose_guess){dx, dy, alpha}, &share, &size, err));
    const double used = fmax(0, fmin(share, 255 / alpha)), gain = size * used * (2 * share - used);
    if (size > 0 && (isnan(best->alpha) || gain > best->gain * (1 + 1e-6)))
        *best = (pose_guess){dx, dy, used * alpha, gain};
    return BLITREF_OK;
}

static blitref_status find_position(recoverer *r, pose_guess *best, blitref_error *err) {
    const double alpha = fmax(round(best->alpha), 16),
                 finest = 1.0 / (r->frame->lossless ? FINEST : FINEST_LOSSY);
    double step = COARSEST;
    for (int steps = 0; step >= finest && steps < MOST_STEPS; steps++) {
        const pose_guess from = *best;
        for (int way = 0; way < 9; way++)
            if (way != 4)
                BLITREF_TRY(offer_position(r, from.dx + step * (way % 3 - 1),
                                           from.dy + step * (int)(way / 3 - 1), alpha, best, err));
        step /= best->dx == from.dx && best->dy == from.dy ? 2 : 1;
    }
    /* An unfiltered edge gives the same pixels over a whole pixel's width: then the whole number is meant. */
    pose_guess whole = {.alpha = NAN};
    const double x = floor(r->declared.x + best->dx) - r->declared.x,
                 y = floor(r->declared.y + best->dy) - r->declared.y;
    for (int down = 0; down < 2; down++)
        for (int right = 0; right < 2; right++)
            BLITREF_TRY(offer_position(r, x + right, y + down, alpha, &whole, err));
    *best = whole.gain >= best->gain * (1 - 1e-6) && !isnan(whole.alpha) ? whole : *best;
    return BLITREF_OK;
}

/* Rounding bends the line a little, so the whole numbers around the quotient are drawn and compared. Of
 * those that give the same pixels, the nearest to the declared one is taken. */
static blitref_status settle_alpha(recoverer *r, pose_guess *best, blitref_error *err) {
    const int32_t middle = blitref_clamp(lround(best->alpha), 0, 255);
    double most = -INFINITY;
    for (int32_t alpha = blitref_max(middle - ALPHA_REACH, 0);
         alpha <= blitref_min(middle + ALPHA_REACH, 255); alpha++) {
        double share, size;
        BLITREF_TRY(project(r, (pose_guess){best->dx, best->dy, alpha}, &share, &size, err));
        const double gain = size * (2 * share - 1);
        if (gain > most || (gain == most && alpha <= r->declared.color.a)) {
            most = gain;
            best->alpha = alpha;
        }
    }
    return BLITREF_OK;
}

static blitref_status recover(recoverer *r, bool right, pose_guess *last, blitref_recovered *value,
                              blitref_error *err) {
    *value = (blitref_recovered){NAN, NAN, NAN};
    BLITREF_TRY(pose_as(r, (pose_guess){0}, err));
    r->list.quads[r->quad].transform = (blitref_transform){0};
    BLITREF_TRY(draw(r, &r->without, blitref_image_box(&r->without), err));
    pose_guess best = {.alpha = NAN};
    BLITREF_TRY(offer_position(r, 0, 0, r->declared.color.a >= 16 ? r->declared.color.a : 255, &best, err));
    if (!right && (last->dx != 0 || last->dy != 0))
        BLITREF_TRY(offer_position(r, last->dx, last->dy, fmax(last->alpha, 16), &best, err));
    if (isnan(best.alpha))
        return BLITREF_OK;
    /* A frame that passes its check has the element where the scene does at the frame's time. */
    const pose_guess in_place = best;
    if (!right)
        BLITREF_TRY(find_position(r, &best, err));
    const double faint = r->frame->lossless ? 1 : 8;
    best = best.alpha < faint || best.gain < 1.002 * in_place.gain ? in_place : best;
    BLITREF_TRY(settle_alpha(r, &best, err));
    value->alpha = (float)best.alpha;
    if (best.alpha < faint)
        return BLITREF_OK;
    value->x = (float)(r->declared.x + best.dx);
    value->y = (float)(r->declared.y + best.dy);
    *last = best;
    return BLITREF_OK;
}

static blitref_status see(void *context, const blitref_watched_frame *frame, blitref_error *err) {
    recoverer *r = context;
    blitref_recovery *result = r->result;
    BLITREF_TRY(BLITREF_RESERVE(result->values, r->capacity, r->count + result->element_count, err));
    r->frame = frame;
    for (size_t i = 0; i < result->element_count; i++, r->count++) {
        r->element = result->elements[i];
        if (frame->same)
            result->values[r->count] = result->values[r->count - result->element_count];
        else
            BLITREF_TRY(
                recover(r, !frame->wrong && frame->lossless, &r->last[i], &result->values[r->count], err));
    }
    return BLITREF_OK;
}

static blitref_status prepare(recoverer *r, uint32_t element, blitref_error *err) {
    blitref_recovery *result = r->result;
    const uint32_t count = blitref_scene_element_count(r->scene);
    result->elements = calloc(count + 1, sizeof *result->elements);
    r->last = calloc(count + 1, sizeof *r->last);
    if (!result->elements || !r->last)
        return blitref_fail_memory(err);
    for (uint32_t id = 1; id <= count; id++)
        if ((!element || id == element) && blitref_scene_element(r->scene, id)->kind != BLITREF_ELEMENT_GROUP)
            result->elements[result->element_count++] = id;
    if (!result->element_count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "only a sprite or a fill has pixels to trace; of a group, name a child");
    const blitref_scene_desc desc = blitref_scene_describe(r->scene);
    BLITREF_TRY(blitref_image_create(desc.width, desc.height, BLITREF_RGBA, &r->without, err));
    return blitref_image_create(desc.width, desc.height, BLITREF_RGBA, &r->with, err);
}

blitref_status blitref_recover_poses(const blitref_scene *scene, uint32_t element, blitref_source *source,
                                     const blitref_recording_options *options, blitref_recovery *recovery,
                                     blitref_error *err) {
    *recovery = (blitref_recovery){0};
    recoverer r = {scene, recovery};
    blitref_status status = prepare(&r, element, err);
    if (status == BLITREF_OK)
        status = blitref_watch_recording(scene, source, options, &(blitref_frame_watcher){see, &r},
                                         &recovery->recording, err);
    free(r.last);
    blitref_draw_list_free(&r.list);
    blitref_image_free(&r.without);
    blitref_image_free(&r.with);
    if (status != BLITREF_OK)
        blitref_recovery_free(recovery);
    return status;
}

void blitref_recovery_free(blitref_recovery *recovery) {
    if (!recovery)
        return;
    blitref_recording_free(&recovery->recording);
    free(recovery->elements);
    free(recovery->values);
    *recovery = (blitref_recovery){0};
}
