/* Each element's declared curves, with its keys and what was measured of them. */
#include "report/page/page.h"

#include "scene/keys.h"
#include "verify/check/checker.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = BLITREF_CURVE_SAMPLES, MAX_CURVES = 256 };

static const char *const fields[BLITREF_POSE_FIELDS] = {"alpha",  "x",   "y",     "scale x", "scale y",
                                                        "rotate", "red", "green", "blue"};

typedef struct curve {
    uint32_t element;
    size_t field;
    json_t *line, *keys, *measured; /* they belong to the page */
    size_t next_key;
    double seen; /* the element's own time at the sample before */
} curve;

static void add_chart(blitref_page *page, const blitref_element_desc *element, const char *unit, curve *c) {
    c->line = blitref_points_json("Declared", "line");
    c->keys = blitref_points_json("Key", "keys");
    c->measured = blitref_points_json("Measured", "dots");
    blitref_page entry = {json_array_get(json_object_get(page->data, "elements"), c->element - 1)};
    blitref_page_push(&entry, "charts",
                      json_pack("{so ss s[ooo]}", "title",
                                blitref_phrase("`%s` %s", element->name, fields[c->field]), "unit", unit,
                                "series", c->line, c->measured, c->keys));
    page->failed |= entry.failed;
}

static size_t start_curves(blitref_page *page, const blitref_curves_desc *desc, curve *curves) {
    size_t count = 0;
    for (uint32_t id = 1; id <= blitref_scene_element_count(desc->scene) && !page->failed; id++) {
        const blitref_element_desc *element = blitref_scene_element(desc->scene, id);
        for (size_t field = 0; field < BLITREF_COUNT(fields); field++) {
            if (!blitref_keys_change(element, field))
                continue;
            if (count == MAX_CURVES) {
                blitref_page_set(
                    page, "elements_note",
                    blitref_phrase("Choose one to outline it. Those before %s show their keys too.",
                                   element->name));
                return count;
            }
            curves[count] = (curve){id, field, .seen = INFINITY};
            add_chart(page, element, desc->ticks ? "frame" : "tick", &curves[count++]);
        }
    }
    return count;
}

/* Marks the keys that the element's own time has passed since the sample before, `step` back along the axis.
 */
static void add_keys(blitref_page *page, const blitref_element_desc *element, curve *c, double t, double x,
                     double step) {
    const bool restarts = t < c->seen;
    const double earliest = isinf(c->seen) ? t : -INFINITY;
    for (c->next_key *= !restarts; c->next_key < element->key_count && element->keys[c->next_key].t <= t;
         c->next_key++) {
        const blitref_key *key = &element->keys[c->next_key];
        const double back =
            restarts || t == c->seen ? fmin(t - key->t, step) : step * (t - key->t) / (t - c->seen);
        if (key->t >= earliest && json_array_size(json_object_get(c->keys, "x")) < MAX_SAMPLES)
            blitref_points_add(page, c->keys, x - back, blitref_pose_field(&key->pose, c->field));
    }
    c->seen = t;
}

static double measured_at(const blitref_recovery *recovery, int64_t index, const curve *c) {
    const int64_t frame = recovery ? index - recovery->recording.first_index : -1;
    if (frame < 0 || frame >= recovery->recording.frame_count)
        return NAN;
    for (size_t i = 0; c->field < 3 && i < recovery->element_count; i++) {
        const blitref_recovered *value = &recovery->values[(size_t)frame * recovery->element_count + i];
        if (recovery->elements[i] == c->element)
            return c->field == 0 ? value->alpha : c->field == 1 ? value->x : value->y;
    }
    return NAN;
}

/* Adds each element's pose at the time that the frame was found to show, with the causes put in. Of an
 * element that does not show, the pixels said only that it is transparent. */
static blitref_status add_known(blitref_page *page, const blitref_recording *recording,
                                blitref_checker *checker, double x, const curve *curves, size_t count,
                                blitref_error *err) {
    const blitref_recorded_frame *frame = &recording->frames[(int64_t)x - recording->first_index];
    if (frame->outside || (frame->wrong && !recording->causes.count))
        return BLITREF_OK;
    BLITREF_TRY(
        blitref_checker_set(checker, frame->t, recording->causes.items, recording->causes.count, true, err));
    const blitref_trial_element *shown = checker->trial_scene.trial_elements;
    for (const curve *c = curves; c < curves + count; c++) {
        uint32_t faded = c->field == 0 ? blitref_scene_element(checker->trial_scene.scene, c->element)->parent
                                       : c->element;
        while (faded && shown[faded].pose.color.a > 0)
            faded = blitref_scene_element(checker->trial_scene.scene, faded)->parent;
        if (!faded)
            blitref_points_add(page, c->measured, x, blitref_pose_field(&shown[c->element].pose, c->field));
    }
    return BLITREF_OK;
}

blitref_status blitref_page_add_curves(blitref_page *page, const blitref_curves_desc *desc,
                                       blitref_error *err) {
    curve curves[MAX_CURVES];
    const size_t count = start_curves(page, desc, curves);
    blitref_posed *posed = calloc((size_t)blitref_scene_element_count(desc->scene) + 1, sizeof *posed);
    blitref_status status = posed && !page->failed ? BLITREF_OK : blitref_fail_memory(err);
    blitref_checker *checker = NULL;
    if (status == BLITREF_OK && desc->known && count)
        status = blitref_checker_create(desc->scene, NULL, &checker, err);
    const int64_t step = 1 + (desc->frames.count - 1) / MAX_SAMPLES;
    for (int64_t frame = 0; status == BLITREF_OK && count && frame < desc->frames.count; frame += step) {
        const double x = desc->frames.first + (double)frame;
        const double t = desc->ticks ? desc->ticks[frame] : x;
        status = blitref_scene_pose(desc->scene, t, posed, err);
        for (curve *c = curves; status == BLITREF_OK && c < curves + count; c++) {
            const double measured = measured_at(desc->recovery, (int64_t)x, c);
            blitref_points_add(page, c->line, x, blitref_pose_field(&posed[c->element - 1].pose, c->field));
            if (!isnan(measured))
                blitref_points_add(page, c->measured, x, measured);
            add_keys(page, blitref_scene_element(desc->scene, c->element), c, posed[c->element - 1].t, x,
                     (double)step);
        }
        if (status == BLITREF_OK && checker)
            status = add_known(page, desc->known, checker, x, curves, count, err);
    }
    blitref_checker_free(checker);
    free(posed);
    return status;
}
