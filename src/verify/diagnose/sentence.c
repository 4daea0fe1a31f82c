#include "verify/diagnose/sentence.h"

#include "base/array.h"
#include "base/image.h"
#include "scene/scene.h"
#include "verify/curves.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 6 };

typedef struct writer {
    blitref_buffer text;
    const blitref_trial_scene *trial_scene;
    const blitref_mistake *mistake;
    blitref_cause *cause;
} writer;

static const blitref_element_desc *element_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    return &trial_scene->scene->elements[id - 1].desc;
}

static void note_amounts(writer *w, int32_t count) {
    w->cause->amount_count = blitref_max(w->cause->amount_count, count);
    memcpy(w->cause->amounts, w->mistake->amounts, (size_t)w->cause->amount_count * sizeof(double));
}

static const char *blend_name(const blitref_blend *blend) {
    const blitref_blend_kind kind = blitref_blend_classify(blend);
    return kind == BLITREF_BLEND_OVER ? "`over`" : kind == BLITREF_BLEND_ADD ? "`add`" : "another blend";
}

/* What the scene declares of one element. */
static void put_declared(writer *w, const char *field) {
    const uint32_t id = w->mistake->subject.id;
    const blitref_element_desc *element = element_of(w->trial_scene, id);
    const blitref_pose *pose = &w->trial_scene->trial_elements[id].pose;
    if (strncmp(field, "blend}", 6) == 0)
        blitref_appendf(&w->text, "%s", blend_name(&element->state.blend));
    else if (strncmp(field, "filter}", 7) == 0)
        blitref_appendf(&w->text, "`%s`",
                        element->state.filter == BLITREF_FILTER_NEAREST ? "nearest" : "bilinear");
    else if (strncmp(field, "pivot}", 6) == 0)
        blitref_appendf(&w->text, "the pivot (%g, %g)", element->pivot_x, element->pivot_y);
    else if (strncmp(field, "rotate}", 7) == 0)
        blitref_appendf(&w->text, "%.5g", pose->rotate);
    else if (strncmp(field, "alpha}", 6) == 0)
        blitref_appendf(&w->text, "%d", pose->color.a);
    else if (strncmp(field, "tint}", 5) == 0)
        blitref_appendf(&w->text, "#%06" PRIx32, blitref_color_rgb(pose->color));
    else if (pose->scale_x == pose->scale_y)
        blitref_appendf(&w->text, "a scale of %.4g", pose->scale_x);
    else
        blitref_appendf(&w->text, "a scale of [%.4g, %.4g]", pose->scale_x, pose->scale_y);
}

static void put_field(writer *w, const char *field) {
    const double *amounts = w->mistake->amounts;
    if (*field >= '0' && *field <= '2') {
        blitref_appendf(&w->text, "%.5g", amounts[*field - '0'] + 0.0);
        note_amounts(w, *field - '0' + 1);
    } else if (strncmp(field, "rgb}", 4) == 0) {
        blitref_appendf(&w->text, "#%02x%02x%02x", (unsigned)amounts[0], (unsigned)amounts[1],
                        (unsigned)amounts[2]);
        note_amounts(w, 3);
    } else if (strncmp(field, "late}", 5) == 0) {
        blitref_appendf(&w->text, "%.6g tick%s %s", fabs(amounts[0]), fabs(amounts[0]) == 1 ? "" : "s",
                        amounts[0] < 0 ? "late" : "early");
        note_amounts(w, 1);
    } else if (strncmp(field, "curve}", 6) == 0) {
        blitref_appendf(&w->text, "%s", blitref_curves[(size_t)amounts[0]].name);
    } else if (strncmp(field, "other}", 6) == 0) {
        blitref_appendf(&w->text, "`%s`", element_of(w->trial_scene, (uint32_t)amounts[0])->name);
    } else {
        put_declared(w, field);
    }
}

static void put_template(writer *w, const char *template) {
    for (const char *open; (open = strchr(template, '{')) != NULL; template = strchr(open, '}') + 1) {
        blitref_append(&w->text, template, (size_t)(open - template));
        put_field(w, open + 1);
    }
    blitref_appendf(&w->text, "%s", template);
}

static bool all_are(const writer *w, blitref_reach reach) {
    for (size_t i = 0; i < w->cause->element_count; i++)
        if (!blitref_subject_holds(w->trial_scene, (blitref_subject){reach}, w->cause->elements[i]))
            return false;
    return true;
}

static void put_subject(writer *w) {
    const blitref_subject subject = w->mistake->subject;
    const size_t count = w->cause->element_count;
    if (subject.reach == BLITREF_REACH_ELEMENT) {
        const blitref_element_desc *element = element_of(w->trial_scene, subject.id);
        blitref_appendf(&w->text, "%s`%s` is ", element->kind == BLITREF_ELEMENT_GROUP ? "The group " : "",
                        element->name);
    } else if (w->mistake->form->time && subject.reach == BLITREF_REACH_ALL) {
        blitref_appendf(&w->text, "The whole scene is ");
    } else if (subject.reach == BLITREF_REACH_SPRITE) {
        blitref_appendf(&w->text, "All %zu elements with the sprite `%s` are ", count,
                        w->trial_scene->scene->sprites[subject.id - 1].desc.name);
    } else if (count > 1 && all_are(w, BLITREF_REACH_ADDITIVE)) {
        blitref_appendf(&w->text, "All %zu additive elements are ", count);
    } else if (count > 1 && subject.reach == BLITREF_REACH_OVER) {
        blitref_appendf(&w->text, "All %zu `over` elements are ", count);
    } else {
        blitref_appendf(&w->text, "Every element is ");
    }
}

static blitref_status list_members(blitref_trial_scene *trial_scene, const blitref_mistake *mistake,
                                   blitref_cause *cause, blitref_error *err) {
    cause->elements = calloc(trial_scene->end, sizeof *cause->elements);
    if (!cause->elements)
        return blitref_fail_memory(err);
    blitref_trial_scene_try(trial_scene, mistake);
    for (uint32_t id = trial_scene->tried.first; id < trial_scene->tried.end; id++)
        if (blitref_trial_scene_changed(trial_scene, id))
            cause->elements[cause->element_count++] = id;
    blitref_trial_scene_undo(trial_scene);
    return BLITREF_OK;
}

static blitref_status finish(blitref_buffer *text, blitref_cause *cause, blitref_error *err) {
    blitref_appendf(text, ".");
    cause->sentence = text->data;
    cause->hint = blitref_cause_row_of(cause->kind)->hint;
    return text->failed ? blitref_fail_memory(err) : BLITREF_OK;
}

blitref_status blitref_describe_mistake(blitref_trial_scene *trial_scene, const blitref_mistake *mistake,
                                        blitref_cause *cause, blitref_error *err) {
    const bool single = mistake->subject.reach == BLITREF_REACH_ELEMENT;
    cause->kind = mistake->kind;
    cause->element = single ? mistake->subject.id : 0;
    cause->mistake = malloc(sizeof *cause->mistake);
    if (!cause->mistake)
        return blitref_fail_memory(err);
    *cause->mistake = *mistake;
    BLITREF_TRY(list_members(trial_scene, mistake, cause, err));

    writer w = {.trial_scene = trial_scene, .mistake = mistake, .cause = cause};
    if (!mistake->form->frame)
        put_subject(&w);
    put_template(&w, mistake->form->sentence);
    const char *declared = blitref_cause_row_of(mistake->kind)->declared;
    if (declared && single &&
        (mistake->form->pose || element_of(trial_scene, cause->element)->kind != BLITREF_ELEMENT_GROUP)) {
        blitref_appendf(&w.text, "; the scene declares ");
        put_template(&w, declared);
    }
    return finish(&w.text, cause, err);
}

blitref_status blitref_describe_unexplained(const blitref_trial_scene *trial_scene, blitref_box box,
                                            int64_t pixels, blitref_cause *cause, blitref_error *err) {
    cause->kind = BLITREF_CAUSE_UNEXPLAINED;
    cause->elements = calloc(trial_scene->end, sizeof *cause->elements);
    if (!cause->elements)
        return blitref_fail_memory(err);
    for (uint32_t id = trial_scene->end - 1; id > 0; id--)
        if (!blitref_box_empty(blitref_box_intersect(
                blitref_trial_scene_shown(trial_scene, trial_scene->index.boxes[id]), box)))
            cause->elements[cause->element_count++] = id;
    blitref_buffer text = {0};
    blitref_appendf(&text, "No known mistake fits %" PRId64 " pixel%s in %dx%d at %d,%d, over ", pixels,
                    pixels == 1 ? "" : "s", box.width, box.height, box.x, box.y);
    for (size_t i = 0; i < cause->element_count && i < MOST_NAMED; i++)
        blitref_appendf(&text, "%s`%s`", i > 0 ? ", " : "",
                        element_of(trial_scene, cause->elements[i])->name);
    if (cause->element_count > MOST_NAMED)
        blitref_appendf(&text, " and %zu more", cause->element_count - MOST_NAMED);
    if (cause->element_count == 0)
        blitref_appendf(&text, "the background");
    return finish(&text, cause, err);
}
