#include "verify/draws/draws.h"

#include "base/image.h"
#include "scene/player.h"
#include "scene/scene.h"
#include "verify/draws/pairs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Draws with no partner are no difference where the two pictures are this close. */
enum { PICTURE_ERROR = 3, MOST_TICKS_LATE = 120, ORDER_REACH = 256 };

typedef struct comparison {
    blitref_draw_comparison *result;
    blitref_timeline_summary reference, capture;
    blitref_player players[2];
    int64_t first_tick,
        shift; /* the reference's summary N is of tick first_tick + N, and goes with frame N + shift */
    int64_t index, shown; /* of the summary in hand, and of the one that the players show */
    size_t noted;         /* differences in that frame */
    blitref_error *err;
} comparison;

/* Gives the entry if it is new, for the caller to fill in. Either draw may be NULL. */
static blitref_draw_difference *note(comparison *c, const char *field, const blitref_draw_summary *expected,
                                     const blitref_draw_summary *found) {
    blitref_draw_comparison *result = c->result;
    const int64_t tick = c->first_tick + c->index;
    const uint32_t element = expected ? expected->element : 0, draw = found ? found->element : 0;
    const blitref_box box =
        blitref_box_union(expected ? expected->box : (blitref_box){0}, found ? found->box : (blitref_box){0});
    c->noted++;
    for (blitref_draw_difference *d = result->differences; d < result->differences + result->difference_count;
         d++) {
        if (d->element == element && (element || d->draw == draw) && strcmp(d->field, field) == 0) {
            d->ticks += d->last != tick;
            d->last = tick;
            d->box = blitref_box_union(d->box, box);
            return NULL;
        }
    }
    if (result->difference_count == BLITREF_MAX_DRAW_DIFFERENCES)
        return NULL;
    result->differences[result->difference_count] = (blitref_draw_difference){
        NULL, field, element, draw, found ? found->call : 0, .first = tick, tick, 1, box};
    return &result->differences[result->difference_count++];
}

static void note_words(blitref_draw_difference *d, const char *cause, const char *expected,
                       const char *found) {
    if (!d)
        return;
    d->cause = cause;
    snprintf(d->expected, sizeof d->expected, "%s", expected);
    snprintf(d->found, sizeof d->found, "%s", found);
}

static void compare_pair(comparison *c, const blitref_frame_summary *ours, size_t index,
                         const blitref_draw_summary *found) {
    const blitref_draw_summary *expected = &ours->draws[index];
    for (size_t field = 0; (expected->visible || found->visible) && field < BLITREF_DRAW_FIELDS; field++) {
        if (!blitref_field_differs(field, expected, found))
            continue;
        blitref_draw_difference described;
        blitref_field_describe(field, expected, found, &described);
        note_words(note(c, described.field, expected, found), described.cause, described.expected,
                   described.found);
    }
    for (size_t i = index; expected->visible && i-- > 0 && i + ORDER_REACH > index;) {
        const blitref_draw_summary *under = &ours->draws[i];
        const bool both_add = blitref_blend_classify(&under->blend) == BLITREF_BLEND_ADD &&
                              blitref_blend_classify(&expected->blend) == BLITREF_BLEND_ADD;
        if (under->partner > expected->partner && under->visible && !both_add &&
            blitref_box_area(blitref_box_intersect(under->box, expected->box)) > 0) {
            note_words(note(c, "order", expected, found), "order", "after what it covers",
                       "before what it covers");
            break;
        }
    }
}

static blitref_status pictures_differ(comparison *c, blitref_box box, bool *differ) {
    if (c->shown != c->index) {
        BLITREF_TRY(blitref_player_show(&c->players[0], (double)(c->first_tick + c->index), c->err));
        BLITREF_TRY(blitref_player_show(&c->players[1], (double)(c->index + c->shift), c->err));
        c->shown = c->index;
    }
    *differ = false;
    for (int32_t y = 0; y < box.height && !*differ; y++) {
        const uint8_t *a = blitref_image_at(&c->players[0].frame, box.x, box.y + y),
                      *b = blitref_image_at(&c->players[1].frame, box.x, box.y + y);
        for (int32_t i = 0; i < 3 * box.width; i++)
            *differ |= abs(a[i] - b[i]) > PICTURE_ERROR;
    }
    return BLITREF_OK;
}

/* A draw of the other frame, also with no partner, in the same place. */
static const blitref_draw_summary *rival_of(const blitref_draw_summary *draw,
                                            const blitref_frame_summary *other) {
    for (const blitref_draw_summary *b = other->draws; b < other->draws + other->count; b++)
        if (b->partner < 0 && b->visible && memcmp(&b->box, &draw->box, sizeof b->box) == 0)
            return b;
    return NULL;
}

/* What is not plain is judged last, and only in a frame with no other difference, which could be what shows.
 */
static blitref_status compare_unpaired(comparison *c, const blitref_frame_summary *frames[2], size_t side,
                                       bool plain) {
    for (const blitref_draw_summary *draw = frames[side]->draws;
         draw < frames[side]->draws + frames[side]->count; draw++) {
        bool differ = false;
        if (draw->partner < 0 && draw->visible && draw->plain == plain && (plain || !c->noted))
            BLITREF_TRY(pictures_differ(c, draw->box, &differ));
        const blitref_draw_summary *rival = differ ? rival_of(draw, frames[!side]) : NULL;
        if (differ && !plain)
            note_words(note(c, "picture", side ? NULL : draw, side ? draw : rival), "unexplained",
                       "the reference's", "another");
        else if (differ && !rival)
            note_words(note(c, "draw", side ? NULL : draw, side ? draw : NULL), side ? "extra" : "missing",
                       side ? "absent" : "present", side ? "present" : "absent");
        else if (differ && side == 0 && rival->plain)
            note_words(note(c, "texture", draw, rival), "sprite", "the reference's", "another");
    }
    return BLITREF_OK;
}

static blitref_status compare_frame(comparison *c) {
    blitref_frame_summary *ours = &c->reference.frames[c->index],
                          *theirs = &c->capture.frames[c->index + c->shift];
    const blitref_frame_summary *frames[] = {ours, theirs};
    c->noted = 0;
    c->result->draws += (int64_t)ours->count;
    blitref_pair_draws(ours, theirs);
    for (size_t i = 0; i < ours->count; i++)
        if (ours->draws[i].partner >= 0)
            compare_pair(c, ours, i, &theirs->draws[ours->draws[i].partner]);
    bool differ = false;
    if (blitref_color_rgb(ours->background) != blitref_color_rgb(theirs->background) && !c->noted)
        BLITREF_TRY(pictures_differ(c, blitref_image_box(&c->players[0].frame), &differ));
    char colors[2][16];
    for (size_t side = 0; side < 2; side++)
        snprintf(colors[side], sizeof colors[side], "#%06" PRIx32,
                 blitref_color_rgb(frames[side]->background));
    if (differ)
        note_words(note(c, "background", NULL, NULL), "background", colors[0], colors[1]);
    for (size_t pass = 0; pass < 4; pass++)
        BLITREF_TRY(compare_unpaired(c, frames, pass % 2, pass < 2));
    return BLITREF_OK;
}

static const blitref_draw_summary *draw_of(const comparison *c, int64_t index, uint32_t element) {
    const blitref_frame_summary *frame =
        &c->reference.frames[index < 0                    ? 0
                             : index < c->reference.count ? index
                                                          : c->reference.count - 1];
    for (size_t i = 0; i < frame->count; i++)
        if (frame->draws[i].element == element)
            return &frame->draws[i];
    return NULL;
}

/* Whether, in every frame, the element is drawn as the reference has it `late` ticks before. */
static bool is_late(const comparison *c, const blitref_draw_difference *d, int64_t late) {
    const int64_t first = c->result->first - c->first_tick, count = c->result->count;
    for (int64_t i = 0; i < count; i++) {
        const int64_t index = first + (d->first - c->result->first + i) % count;
        const blitref_draw_summary *now = draw_of(c, index, d->element),
                                   *then = draw_of(c, index - late, d->element);
        const blitref_draw_summary *found =
            now && now->partner >= 0 ? &c->capture.frames[index + c->shift].draws[now->partner] : NULL;
        if (((found && found->visible) || (then && then->visible)) &&
            !(found && then && blitref_summaries_equal(then, found)))
            return false;
    }
    return true;
}

/* An element whose clock is off has that one difference in place of its others. */
static void find_clocks(comparison *c) {
    blitref_draw_comparison *result = c->result;
    for (size_t i = 0; i < result->difference_count; i++) {
        blitref_draw_difference *d = &result->differences[i];
        int64_t late = 0;
        for (int64_t step = 1; d->element && !late && step <= 2 * MOST_TICKS_LATE; step++)
            late = is_late(c, d, (step % 2 ? step + 1 : -step) / 2) ? (step % 2 ? step + 1 : -step) / 2 : 0;
        if (!late)
            continue;
        char words[48];
        snprintf(words, sizeof words, "%" PRId64 " tick%s %s", late < 0 ? -late : late,
                 late * late == 1 ? "" : "s", late < 0 ? "early" : "late");
        d->field = "clock";
        note_words(d, "clock", "on time", words);
        size_t kept = i + 1;
        for (size_t k = kept; k < result->difference_count; k++)
            if (result->differences[k].element != d->element)
                result->differences[kept++] = result->differences[k];
        result->difference_count = kept;
    }
}

/* Whether the ticks that were compared hold at least half of the reference's changes. */
static bool covers_enough(const comparison *c) {
    int64_t balance = 0;
    for (int64_t index = 1; index < c->reference.count; index++) {
        const blitref_frame_summary *now = &c->reference.frames[index], *before = now - 1;
        bool changes = now->count != before->count;
        for (size_t i = 0; !changes && i < now->count; i++)
            changes = (now->draws[i].visible || before->draws[i].visible) &&
                      !blitref_summaries_equal(&now->draws[i], &before->draws[i]);
        const int64_t tick = c->first_tick + index;
        balance += !changes                                                                ? 0
                   : tick > c->result->first && tick < c->result->first + c->result->count ? 1
                                                                                           : -1;
    }
    return c->result->count > 0 && balance >= 0;
}

static blitref_status compare(comparison *c, const blitref_scene *const scenes[2], blitref_frames ticks,
                              const blitref_engine *engine) {
    blitref_draw_comparison *result = c->result;
    BLITREF_TRY(blitref_summarize(scenes[0], ticks, &c->reference, c->err));
    BLITREF_TRY(blitref_summarize(scenes[1], blitref_frames_resolve(scenes[1], (blitref_frames){0}),
                                  &c->capture, c->err));
    for (size_t side = 0; side < 2; side++)
        BLITREF_TRY(blitref_player_create(scenes[side], BLITREF_RGB, engine, &c->players[side], c->err));
    c->shift = blitref_find_offset(&c->reference, &c->capture, c->first_tick);
    const int64_t first = c->shift < 0 ? -c->shift : 0, left = c->capture.count - c->shift;
    const int64_t end = left < c->reference.count ? left : c->reference.count;
    result->offset = c->shift - c->first_tick;
    result->first = c->first_tick + first;
    result->count = end > first ? end - first : 0;
    for (c->index = first; c->index < end; c->index++)
        BLITREF_TRY(compare_frame(c));
    find_clocks(c);
    for (size_t side = 0; side < 2 && result->count > 0; side++)
        BLITREF_TRY(blitref_scene_caveats(
            scenes[side],
            (blitref_frames){(double)(result->first + (side ? result->offset : 0)), result->count}, NULL,
            &result->caveats[side], c->err));
    const bool unknown = result->caveats[0].undetermined || result->caveats[1].undetermined;
    bool sure = false; /* a draw that is not modelled may be the one that seems to be missing */
    for (size_t i = 0; i < result->difference_count; i++)
        sure |= !unknown || (result->differences[i].element && result->differences[i].draw);
    result->doubt = sure                ? NULL
                    : unknown           ? "some draws are not modelled; the caveats list them"
                    : !covers_enough(c) ? "the trace shows under half of the reference's changes; name the "
                                          "ticks that are meant with --frames"
                                        : NULL;
    result->verdict = sure ? BLITREF_DIFFERS : result->doubt ? BLITREF_UNDETERMINED : BLITREF_MATCH;
    return BLITREF_OK;
}

blitref_status blitref_compare_draws(const blitref_scene *reference, const blitref_scene *capture,
                                     blitref_frames ticks, const blitref_engine *engine,
                                     blitref_draw_comparison *result, blitref_error *err) {
    *result = (blitref_draw_comparison){0};
    ticks = blitref_frames_resolve(reference, ticks);
    comparison c = {result, .first_tick = (int64_t)ticks.first, .shown = -1, .err = err};
    blitref_scene *view = NULL;
    blitref_status status = BLITREF_OK;
    if (reference->desc.width != capture->desc.width || reference->desc.height != capture->desc.height)
        status = blitref_scene_at_size(reference, capture->desc.width, capture->desc.height, &view, err);
    if (status == BLITREF_OK)
        status = compare(&c, (const blitref_scene *[]){view ? view : reference, capture},
                         (blitref_frames){(double)c.first_tick, ticks.count}, engine);
    blitref_player_free(&c.players[0]);
    blitref_player_free(&c.players[1]);
    blitref_timeline_summary_free(&c.reference);
    blitref_timeline_summary_free(&c.capture);
    blitref_scene_free(view);
    return status;
}

void blitref_draw_comparison_free(blitref_draw_comparison *result) {
    blitref_caveats_free(&result->caveats[0]);
    blitref_caveats_free(&result->caveats[1]);
}
