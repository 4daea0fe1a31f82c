/* Blind spots: the scene is drawn with one feature of one element wrong, and that drawing is checked. */
#include "base/array.h"
#include "scene/scene.h"
#include "verify/blind/features.h"
#include "verify/checker.h"

#include <stdlib.h>

enum {
    BAND_ROWS = 8,
    GLANCE_SIDE = 8,
    BANDS_AT_OTHER_TIMES = 6,
    MOST_TIMES = 40,
    SPREAD_TIMES = 8,
};

typedef struct survey {
    blitref_checker *checker;
    blitref_draft wrong;
    blitref_observed drawn; /* what `wrong` gives, with the real frame's noise */
    blitref_scope everything;
    bool seen[BLITREF_FEATURES]; /* in some element */
    blitref_blind_spots *spots;
    const blitref_feature **features; /* of each spot */
    size_t spot_capacity, feature_capacity;
    blitref_error *err;
} survey;

static blitref_status count_wrong(survey *s, const blitref_scope *scope, blitref_box box, int64_t *wrong) {
    blitref_scanner *scanner = &s->checker->scanner;
    const blitref_scan scan = {&s->checker->draft, &s->drawn, scope,
                               s->checker->exact,  box,       .wrong_limit = scope->outliers + 1};
    blitref_tally tally;
    BLITREF_TRY(blitref_scanner_draw(scanner, &s->wrong, box, &s->drawn.image, s->err));
    BLITREF_TRY(blitref_scan_run(scanner, &scan, &tally, s->err));
    *wrong += tally.wrong;
    return BLITREF_OK;
}

/* A glance at the middle settles most. Then bands are taken from all over the box, at most `most_bands`. */
static blitref_status would_fail(survey *s, const blitref_scope *scope, blitref_box box, int32_t most_bands,
                                 bool *fails) {
    box = blitref_box_intersect(box, scope->box);
    *fails = false;
    if (blitref_box_empty(box))
        return BLITREF_OK;
    int64_t wrong = 0;
    const blitref_box middle = {box.x + (box.width - GLANCE_SIDE) / 2, box.y + (box.height - GLANCE_SIDE) / 2,
                                GLANCE_SIDE, GLANCE_SIDE};
    if (scope->outliers == 0)
        BLITREF_TRY(count_wrong(s, scope, blitref_box_intersect(box, middle), &wrong));
    const int32_t bands = (box.height + BAND_ROWS - 1) / BAND_ROWS;
    const int32_t prime_stride = 7919;
    for (int32_t i = 0; i < bands && i < most_bands && wrong <= scope->outliers; i++) {
        const int32_t y = box.y + (bands / 2 + i * prime_stride) % bands * BAND_ROWS;
        BLITREF_TRY(count_wrong(
            s, scope, blitref_box_intersect(box, (blitref_box){box.x, y, box.width, BAND_ROWS}), &wrong));
    }
    *fails = wrong > scope->outliers;
    return BLITREF_OK;
}

static blitref_status probe(survey *s, const blitref_feature *feature, uint32_t id,
                            const blitref_scope *scope, int32_t most_bands, bool *fails) {
    const blitref_mistake mistake =
        blitref_mistake_make(feature->kind, &feature->form, (blitref_subject){BLITREF_REACH_ELEMENT, id});
    const blitref_status status =
        would_fail(s, scope, blitref_draft_try(&s->wrong, &mistake), most_bands, fails);
    blitref_draft_undo(&s->wrong);
    return status;
}

static blitref_status go_to(survey *s, double t) {
    BLITREF_TRY(blitref_draft_set(&s->checker->draft, t, NULL, 0, s->err));
    return blitref_draft_set(&s->wrong, t, NULL, 0, s->err);
}

static blitref_status examine(survey *s, size_t index, uint32_t id) {
    const blitref_feature *feature = &blitref_features[index];
    const blitref_scope *scope = &s->checker->scope;
    bool seen = false, by_options = false;
    BLITREF_TRY(probe(s, feature, id, scope, INT32_MAX, &seen));
    s->seen[index] |= seen;
    if (seen)
        return BLITREF_OK;
    if (scope->tolerance > 0 || scope->outliers > 0 || scope->pixels < s->everything.pixels)
        BLITREF_TRY(probe(s, feature, id, &s->everything, INT32_MAX, &by_options));
    blitref_blind_spots *spots = s->spots;
    if (spots->count > 0 && spots->items[spots->count - 1].element == id &&
        spots->items[spots->count - 1].kind == feature->kind)
        return BLITREF_OK;
    BLITREF_TRY(BLITREF_RESERVE(spots->items, s->spot_capacity, spots->count + 1, s->err));
    BLITREF_TRY(BLITREF_RESERVE(s->features, s->feature_capacity, spots->count + 1, s->err));
    s->features[spots->count] = feature;
    spots->items[spots->count++] =
        (blitref_blind_spot){feature->kind, id, by_options, .box = blitref_draft_outline(&s->wrong, id),
                             .text = feature->form.sentence};
    return BLITREF_OK;
}

/* For the blind spots that have no time yet. */
static blitref_status look_at(survey *s, double t, size_t *unseen) {
    BLITREF_TRY(go_to(s, t));
    for (size_t i = 0; i < s->spots->count; i++) {
        blitref_blind_spot *spot = &s->spots->items[i];
        if (spot->has_time)
            continue;
        BLITREF_TRY(probe(s, s->features[i], spot->element, &s->checker->scope, BANDS_AT_OTHER_TIMES,
                          &spot->has_time));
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
        const ptrdiff_t index = s->features[i] - blitref_features;
        if (s->spots->items[i].by_options && !s->seen[index] && !s->features[i]->implied)
            s->spots->silenced = &s->spots->items[i];
    }
}

static blitref_status run(survey *s, double t) {
    const blitref_scope *scope = &s->checker->scope;
    BLITREF_TRY(blitref_scope_create(NULL, scope->width, scope->height, &s->everything, s->err));
    BLITREF_TRY(blitref_image_create(scope->width, scope->height, BLITREF_RGBA, &s->drawn.image, s->err));
    BLITREF_TRY(blitref_draft_create(&s->wrong, s->checker->scene, &s->checker->wardrobe, s->err));
    BLITREF_TRY(go_to(s, t));
    for (uint32_t id = 1; id < s->wrong.end; id++)
        for (size_t index = 0; index < BLITREF_FEATURES; index++)
            if (blitref_features[index].declared(&s->wrong, id))
                BLITREF_TRY(examine(s, index, id));
    find_silenced(s);
    timetable table = {.now = t,
                       .last = fmax((double)blitref_scene_describe(s->checker->scene).length - 1, 0)};
    if (s->wrong.moving_count > 0)
        draw_up(s, &table);
    for (size_t i = 0, unseen = s->spots->count; i < table.count && unseen > 0; i++)
        BLITREF_TRY(look_at(s, table.times[i], &unseen));
    return s->checker->wardrobe.failed ? blitref_fail_memory(s->err) : BLITREF_OK;
}

blitref_status blitref_find_blind_spots(blitref_checker *checker, const blitref_observed *frame, double t,
                                        blitref_blind_spots *spots, blitref_error *err) {
    *spots = (blitref_blind_spots){0};
    survey s = {.checker = checker, .spots = spots, .err = err};
    /* A mistake that clears the bounds by a single level is not one that any GPU would be sure to show. */
    s.drawn.noise = !checker->exact + (frame ? frame->noise + frame->loss.typical : 0);
    s.drawn.noise_map = frame ? frame->noise_map : NULL;
    const blitref_status status = run(&s, t);
    blitref_image_free(&s.drawn.image);
    blitref_draft_free(&s.wrong);
    blitref_wardrobe_free(&checker->wardrobe);
    free(s.features);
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
