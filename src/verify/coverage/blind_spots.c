/* Blind spots: the scene is drawn with one feature of one element wrong, and that drawing is checked. */
#include "base/array.h"
#include "scene/scene.h"
#include "verify/check/checker.h"
#include "verify/coverage/features.h"
#include "verify/diagnose/work.h"

#include <stdlib.h>

enum {
    BAND_ROWS = 8,
    GLANCE_WIDTH = 32,
    BANDS_AT_OTHER_TIMES = 6,
    MOST_TIMES = 40,
    SPREAD_TIMES = 8,
    LOOKS_IN_ALL = 400, /* at other times, shared among the blind spots */
    FEWEST_LOOKS = 3,
};

/* What goes with a blind spot while a time for it is sought. */
typedef struct pending {
    const blitref_blind_feature *feature;
    size_t looks; /* that drew something and saw nothing */
} pending;

typedef struct survey {
    blitref_checker *checker;
    blitref_trial_scene wrong;
    blitref_observed drawn;        /* what `wrong` gives, with the real frame's noise */
    const blitref_observed *saved; /* NULL, or a frame with a loss: what fits it as well would have passed */
    blitref_known_range *known;    /* of the scene as it is; NULL at other times */
    blitref_scope everything;
    bool seen[BLITREF_BLIND_FEATURES]; /* in some element */
    blitref_blind_spots *spots;
    pending *pendings; /* one for each spot */
    size_t drawings;
    int64_t work; /* see work.h */
    size_t spot_capacity, pending_capacity;
    blitref_error *err;
} survey;

static blitref_status count_wrong(survey *s, const blitref_scope *scope, blitref_box box, int64_t *wrong) {
    if (blitref_box_empty(box))
        return BLITREF_OK;
    blitref_scanner *scanner = &s->checker->scanner;
    const blitref_scan scan = {s->saved ? &s->wrong : &s->checker->trial_scene,
                               s->saved ? s->saved : &s->drawn,
                               scope,
                               s->checker->exact,
                               box,
                               .wrong_limit = scope->outliers + 1,
                               .known = s->saved ? NULL : s->known};
    blitref_tally tally;
    if (!s->saved)
        BLITREF_TRY(blitref_scanner_draw(scanner, &s->wrong, box, &s->drawn.image, s->err));
    BLITREF_TRY(blitref_scan_run(scanner, &scan, &tally, s->err));
    *wrong += tally.wrong;
    s->work += tally.work;
    return BLITREF_OK;
}

/* Between the two places of an element that has moved far, nothing has changed. A loss may spread further. */
static blitref_status count_in_band(survey *s, const blitref_scope *scope, blitref_box band, int64_t *wrong) {
    const blitref_box left = s->wrong.left, entered = s->wrong.entered;
    s->drawings++;
    if (s->saved || !blitref_box_empty(blitref_box_intersect(left, entered)))
        return count_wrong(s, scope, band, wrong);
    BLITREF_TRY(count_wrong(s, scope, blitref_box_intersect(band, left), wrong));
    return count_wrong(s, scope, blitref_box_intersect(band, entered), wrong);
}

/* Takes bands from all over the box, at most `most_bands`, until the check has failed. */
static blitref_status count_in_bands(survey *s, const blitref_scope *scope, blitref_box box,
                                     int32_t most_bands, int64_t *wrong) {
    const int32_t bands = (box.height + BAND_ROWS - 1) / BAND_ROWS;
    const int32_t prime_stride = 7919;
    for (int32_t i = 0; i < bands && i < most_bands && *wrong <= scope->outliers; i++) {
        const int32_t y = box.y + (bands / 2 + i * prime_stride) % bands * BAND_ROWS;
        BLITREF_TRY(count_in_band(
            s, scope, blitref_box_intersect(box, (blitref_box){box.x, y, box.width, BAND_ROWS}), wrong));
    }
    return BLITREF_OK;
}

/* Most mistakes show in a narrow strip through the element, and those that move it show in its own box. The
 * rest of what is touched is looked at last. */
static blitref_status would_fail(survey *s, const blitref_scope *scope, blitref_box own, blitref_box touched,
                                 int32_t most_bands, bool *fails) {
    touched = blitref_box_intersect(touched, scope->box);
    own = blitref_box_intersect(own, touched);
    const blitref_box strip = {own.x + (own.width - GLANCE_WIDTH) / 2, own.y + own.height / 3, GLANCE_WIDTH,
                               2};
    const bool far_smaller = 2 * blitref_box_area(own) < blitref_box_area(touched);
    const blitref_box boxes[] = {blitref_box_intersect(strip, own), far_smaller ? own : (blitref_box){0},
                                 touched};
    *fails = false;
    for (size_t i = 0; i < BLITREF_COUNT(boxes) && !*fails; i++) {
        int64_t wrong = 0;
        BLITREF_TRY(count_in_bands(s, scope, boxes[i], i == 0 ? 1 : most_bands, &wrong));
        *fails = wrong > scope->outliers;
    }
    return BLITREF_OK;
}

static blitref_status probe(survey *s, const blitref_blind_feature *feature, uint32_t id,
                            const blitref_scope *scope, int32_t most_bands, bool *fails) {
    blitref_substitute wrong = {
        blitref_mistake_make(feature->kind, &feature->form, (blitref_subject){BLITREF_REACH_ELEMENT, id})};
    const blitref_box own = blitref_trial_scene_outline(&s->wrong, id);
    blitref_status status = feature->make ? feature->make(&s->wrong, &wrong, s->err) : BLITREF_OK;
    if (status == BLITREF_OK) {
        status =
            would_fail(s, scope, own, blitref_trial_scene_try(&s->wrong, &wrong.mistake), most_bands, fails);
        blitref_trial_scene_undo(&s->wrong);
    }
    blitref_substitute_free(&wrong);
    return status;
}

static blitref_status go_to(survey *s, double t) {
    BLITREF_TRY(blitref_trial_scene_set(&s->checker->trial_scene, t, NULL, 0, s->err));
    return blitref_trial_scene_set(&s->wrong, t, NULL, 0, s->err);
}

static blitref_status examine(survey *s, size_t index, uint32_t id) {
    const blitref_blind_feature *feature = &blitref_blind_features[index];
    const blitref_scope *scope = &s->checker->scope;
    bool seen = false, by_options = false;
    /* Past the limit of work a glance must do, which can only lengthen the list. */
    const bool glances = s->work > BLITREF_WORK_FOR_BLIND_SPOTS;
    const int32_t most_bands = glances ? 0 : INT32_MAX;
    BLITREF_TRY(probe(s, feature, id, scope, most_bands, &seen));
    if (!seen && (scope->tolerance > 0 || scope->outliers > 0 || scope->pixels < s->everything.pixels))
        BLITREF_TRY(probe(s, feature, id, &s->everything, most_bands, &by_options));
    /* What the options hide can change the verdict, so it is never left to a glance. */
    if (by_options && glances)
        BLITREF_TRY(probe(s, feature, id, scope, INT32_MAX, &seen));
    s->seen[index] |= seen;
    if (seen)
        return BLITREF_OK;
    blitref_blind_spots *spots = s->spots;
    spots->cut_short |= glances;
    const blitref_blind_spot spot = {feature->kind, id, by_options,
                                     .box = blitref_trial_scene_outline(&s->wrong, id),
                                     .text = feature->form.sentence};
    if (spots->count > 0 && spots->items[spots->count - 1].element == id &&
        blitref_same_blind_feature(&spots->items[spots->count - 1], &spot))
        return BLITREF_OK;
    BLITREF_TRY(BLITREF_RESERVE(spots->items, s->spot_capacity, spots->count + 1, s->err));
    BLITREF_TRY(BLITREF_RESERVE(s->pendings, s->pending_capacity, spots->count + 1, s->err));
    s->pendings[spots->count] = (pending){feature};
    spots->items[spots->count++] = spot;
    return BLITREF_OK;
}

/* For the blind spots that have no time yet. */
static blitref_status look_at(survey *s, double t, size_t *unseen) {
    BLITREF_TRY(go_to(s, t));
    for (size_t i = 0; i < s->spots->count; i++) {
        blitref_blind_spot *spot = &s->spots->items[i];
        if (spot->has_time || s->pendings[i].looks >= FEWEST_LOOKS + LOOKS_IN_ALL / s->spots->count)
            continue;
        const size_t drawings = s->drawings;
        BLITREF_TRY(probe(s, s->pendings[i].feature, spot->element, &s->checker->scope, BANDS_AT_OTHER_TIMES,
                          &spot->has_time));
        s->pendings[i].looks += s->drawings > drawings;
        spot->time = spot->has_time ? t : 0;
        *unseen -= spot->has_time;
    }
    return BLITREF_OK;
}

typedef struct timetable {
    double times[MOST_TIMES + SPREAD_TIMES];
    size_t count;
    double now, last;
} timetable;

static void book(timetable *table, double t) {
    t = fmin(fmax(round(t), 0), table->last);
    for (size_t i = 0; i < table->count; i++)
        if (table->times[i] == t)
            return;
    if (t != table->now && table->count < BLITREF_COUNT(table->times))
        table->times[table->count++] = t;
}

/* The keys of the blind elements and of their groups, a time between each two, and some from all over. */
static void draw_up(const survey *s, timetable *table) {
    const blitref_scene *scene = s->checker->scene;
    for (size_t key = 0; key < MOST_TIMES; key++)
        for (size_t i = 0; i < s->spots->count && table->count < MOST_TIMES; i++) {
            if (i > 0 && s->spots->items[i].element == s->spots->items[i - 1].element)
                continue;
            for (uint32_t id = s->spots->items[i].element; id; id = scene->elements[id - 1].desc.parent) {
                const blitref_element_desc *element = &scene->elements[id - 1].desc;
                if (key + 1 < element->key_count) {
                    book(table, (3 * element->keys[key].t + element->keys[key + 1].t) / 4);
                    book(table, element->keys[key + 1].t);
                }
            }
        }
    for (int32_t i = 0; i < SPREAD_TIMES; i++)
        book(table, table->last * i / (SPREAD_TIMES - 1));
}

static void find_silenced(const survey *s) {
    for (size_t i = 0; i < s->spots->count && !s->spots->silenced; i++) {
        const ptrdiff_t index = s->pendings[i].feature - blitref_blind_features;
        if (s->spots->items[i].by_options && !s->seen[index] && !s->pendings[i].feature->implied)
            s->spots->silenced = &s->spots->items[i];
    }
}

static blitref_status run(survey *s, double t) {
    const blitref_scope *scope = &s->checker->scope;
    BLITREF_TRY(blitref_scope_create(NULL, scope->width, scope->height, &s->everything, s->err));
    BLITREF_TRY(blitref_image_create(scope->width, scope->height, BLITREF_RGBA, &s->drawn.image, s->err));
    BLITREF_TRY(blitref_trial_scene_create(&s->wrong, s->checker->scene, &s->checker->texture_cache, s->err));
    s->wrong.accepted = s->checker->trial_scene.accepted;
    BLITREF_TRY(go_to(s, t));
    s->known = calloc((size_t)s->everything.pixels, sizeof *s->known);
    if (!s->known)
        return blitref_fail_memory(s->err);
    for (uint32_t id = 1; id < s->wrong.end; id++)
        for (size_t index = 0; index < BLITREF_BLIND_FEATURES; index++)
            if (blitref_blind_features[index].declared(&s->wrong, id))
                BLITREF_TRY(examine(s, index, id));
    find_silenced(s);
    s->saved = NULL;
    free(s->known);
    s->known = NULL;
    timetable table = {.now = t,
                       .last = fmax((double)blitref_scene_describe(s->checker->scene).length - 1, 0)};
    if (s->wrong.moving_count > 0)
        draw_up(s, &table);
    for (size_t i = 0, unseen = s->spots->count;
         i < table.count && unseen > 0 && s->work <= 2LL * BLITREF_WORK_FOR_BLIND_SPOTS; i++)
        BLITREF_TRY(look_at(s, table.times[i], &unseen));
    return s->checker->texture_cache.failed ? blitref_fail_memory(s->err) : BLITREF_OK;
}

blitref_status blitref_find_blind_spots(blitref_checker *checker, const blitref_observed *frame, double t,
                                        blitref_blind_spots *spots, blitref_error *err) {
    *spots = (blitref_blind_spots){0};
    survey s = {.checker = checker, .spots = spots, .err = err};
    /* A mistake that clears the bounds by a single level is not one that any GPU would be sure to show. */
    s.drawn.noise = !checker->exact + (frame ? frame->noise + frame->loss.typical : 0);
    s.drawn.noise_map = frame ? frame->noise_map : NULL;
    s.saved = frame && frame->loss.nearest_within && checker->scope.outliers == 0 ? frame : NULL;
    const blitref_status status = run(&s, t);
    blitref_image_free(&s.drawn.image);
    blitref_trial_scene_free(&s.wrong);
    blitref_texture_cache_free(&checker->texture_cache);
    free(s.known);
    free(s.pendings);
    if (status != BLITREF_OK)
        blitref_blind_spots_free(spots);
    return status;
}

void blitref_blind_spots_free(blitref_blind_spots *spots) {
    if (!spots)
        return;
    free(spots->items);
    *spots = (blitref_blind_spots){0};
}
