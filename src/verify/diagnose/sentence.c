#include "verify/diagnose/sentence.h"

#include "base/array.h"
#include "base/image.h"
#include "scene/scene.h"
#include "verify/curves.h"
#include "verify/diagnose/thresholds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 2 };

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
    const blitref_state *state = &w->trial_scene->trial_elements[id].layer.quad.state;
    if (strncmp(field, "blend}", 6) == 0)
        blitref_appendf(&w->text, "%s", blend_name(&state->blend));
    else if (strncmp(field, "filter}", 7) == 0)
        blitref_appendf(&w->text, "`%s`", state->filter == BLITREF_FILTER_NEAREST ? "nearest" : "bilinear");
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

/* As ranges, where the pixels do not pin it down. */
static void put_color(writer *w) {
    const blitref_mistake *mistake = w->mistake;
    if (!mistake->vague) {
        blitref_appendf(&w->text, "#%02x%02x%02x", (unsigned)mistake->amounts[0],
                        (unsigned)mistake->amounts[1], (unsigned)mistake->amounts[2]);
        note_amounts(w, 3);
        return;
    }
    for (size_t end = 0; end < 2; end++)
        blitref_appendf(&w->text, "%s#%02x%02x%02x", end ? " and " : "something between ",
                        (unsigned)mistake->ranges[0][end], (unsigned)mistake->ranges[1][end],
                        (unsigned)mistake->ranges[2][end]);
}

/* Three of the levels that the frame has. */
static void put_tones(writer *w) {
    const blitref_color *tones = w->mistake->palette;
    int32_t known = 0, passed = 0, said = 0;
    for (size_t level = 0; level < 256; level++)
        known += tones[level].a;
    for (size_t level = 0; level < 256 && said < 3; level++)
        if (tones[level].a && 4 * ++passed >= (said + 1) * known)
            blitref_appendf(&w->text, "%s%zu as %d", said++ ? ", " : "", level, tones[level].r);
}

static void put_field(writer *w, const char *field) {
    const double *amounts = w->mistake->amounts;
    if (*field >= '0' && *field <= '2' && w->mistake->vague) {
        const float *range = w->mistake->ranges[*field - '0'];
        blitref_appendf(&w->text, "%.4g", (double)range[0] + 0.0);
        if (range[1] > range[0])
            blitref_appendf(&w->text, " to %.4g", (double)range[1] + 0.0);
    } else if (*field >= '0' && *field <= '2') {
        blitref_appendf(&w->text, "%.5g", amounts[*field - '0'] + 0.0);
        note_amounts(w, *field - '0' + 1);
    } else if (strncmp(field, "rgb}", 4) == 0) {
        put_color(w);
    } else if (strncmp(field, "tones}", 6) == 0) {
        put_tones(w);
    } else if (strncmp(field, "sprite}", 7) == 0) {
        blitref_appendf(&w->text, "`%s`", w->trial_scene->scene->sprites[(size_t)amounts[0] - 1].desc.name);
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
    } else if (w->mistake->kind == BLITREF_CAUSE_TEXTURE_COMPRESSION) {
        blitref_appendf(&w->text, "Some sprites are ");
    } else if (subject.reach == BLITREF_REACH_SPRITE && w->trial_scene->recorded) {
        blitref_appendf(&w->text, "All %zu draws with the texture of `%s` are ", count,
                        element_of(w->trial_scene, subject.id)->name);
    } else if (subject.reach == BLITREF_REACH_SPRITE) {
        blitref_appendf(&w->text, "All %zu elements with the sprite `%s` are ", count,
                        w->trial_scene->scene->sprites[subject.id - 1].desc.name);
    } else if (subject.reach == BLITREF_REACH_ATLAS) {
        blitref_appendf(&w->text, "All %zu elements from the atlas of `%s` are ", count,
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

static blitref_status finish(const blitref_trial_scene *trial_scene, blitref_buffer *text,
                             blitref_cause *cause, blitref_error *err) {
    const blitref_cause_row *row = blitref_cause_row_of(cause->kind);
    cause->sentence = text->data;
    cause->hint = cause->element && row->hint_for_one ? row->hint_for_one : row->hint;
    if (cause->mistake && cause->mistake->form->hint)
        cause->hint = cause->mistake->form->hint;
    cause->has_call = trial_scene->recorded && cause->element_count > 0;
    if (cause->has_call)
        cause->call = trial_scene->trial_elements[cause->elements[0]].layer.quad.call;
    return text->failed ? blitref_fail_memory(err) : BLITREF_OK;
}

blitref_status blitref_describe_mistake(blitref_trial_scene *trial_scene, const blitref_mistake *mistake,
                                        blitref_cause *cause, blitref_error *err) {
    cause->kind = mistake->kind;
    cause->mistake = malloc(sizeof *cause->mistake);
    if (!cause->mistake)
        return blitref_fail_memory(err);
    *cause->mistake = *mistake;
    BLITREF_TRY(list_members(trial_scene, mistake, cause, err));
    if (mistake->subject.reach > BLITREF_REACH_ALL && cause->element_count == 1 && mistake->form->quad)
        cause->mistake->subject = (blitref_subject){BLITREF_REACH_ELEMENT, cause->elements[0]};
    mistake = cause->mistake;
    const bool single = mistake->subject.reach == BLITREF_REACH_ELEMENT;
    cause->element = single ? mistake->subject.id : 0;

    writer w = {.trial_scene = trial_scene, .mistake = mistake, .cause = cause};
    if (!mistake->form->frame)
        put_subject(&w);
    put_template(&w, mistake->form->sentence);
    const char *declared = blitref_cause_row_of(mistake->kind)->declared;
    if (declared && single && !mistake->form->hint &&
        (mistake->form->pose || element_of(trial_scene, cause->element)->kind != BLITREF_ELEMENT_GROUP)) {
        blitref_appendf(&w.text, "; the %s ", trial_scene->recorded ? "trace has" : "scene declares");
        put_template(&w, declared);
    }
    blitref_appendf(&w.text, ".");
    return finish(trial_scene, &w.text, cause, err);
}

/* Lists up to `most` of the blamed that are about as likely as the first, and names the first few. */
static blitref_status put_blamed(writer *w, const blitref_blame *blame, size_t most, const char *before,
                                 blitref_error *err) {
    blitref_cause *cause = w->cause;
    cause->elements = calloc(BLITREF_MAX_BLAMED, sizeof *cause->elements);
    if (!cause->elements)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < blame->count && i < most && 4 * blame->items[i].score >= blame->items[0].score;
         i++) {
        cause->elements[cause->element_count++] = blame->items[i].id;
        if (i < MOST_NAMED)
            blitref_appendf(&w->text, "%s`%s`", i ? " and " : before,
                            element_of(w->trial_scene, blame->items[i].id)->name);
    }
    return BLITREF_OK;
}

blitref_status blitref_describe_convention(const blitref_trial_scene *trial_scene, blitref_cause_kind kind,
                                           const blitref_blame *blame, blitref_cause *cause,
                                           blitref_error *err) {
    cause->kind = kind;
    cause->mistake = malloc(sizeof *cause->mistake);
    if (!cause->mistake)
        return blitref_fail_memory(err);
    *cause->mistake =
        blitref_mistake_make(kind, blitref_cause_row_of(kind)->forms, (blitref_subject){BLITREF_REACH_ALL});
    writer w = {.trial_scene = trial_scene, .cause = cause};
    blitref_appendf(&w.text, "%s", cause->mistake->form->sentence);
    const blitref_status status = put_blamed(&w, blame, BLITREF_MAX_BLAMED, ", as in ", err);
    blitref_appendf(&w.text, ".");
    BLITREF_TRY(finish(trial_scene, &w.text, cause, err));
    return status;
}

static void put_look(blitref_buffer *text, const blitref_wrong_region *region) {
    static const char *const tinges[][2] = {
        {"less red", "redder"}, {"less green", "greener"}, {"less blue", "bluer"}};
    const blitref_region *extent = &region->extent;
    const blitref_lanes bias = region->blame.bias;
    const float level = (bias[0] + bias[1] + bias[2]) / 3;
    const double typical = sqrt((double)extent->squared_error / (double)extent->pixels);
    size_t channel = 0;
    for (size_t i = 1; i < 3; i++)
        channel = fabsf(bias[i] - level) > fabsf(bias[channel] - level) ? i : channel;
    const float tinge = bias[channel] - level;
    const char *look = fmaxf(fabsf(level), fabsf(tinge)) < typical / 3 ? "brighter and darker by turns"
                       : fabsf(tinge) > fabsf(level)                   ? tinges[channel][tinge > 0]
                       : level > 0                                     ? "brighter"
                                                                       : "darker";
    blitref_appendf(text, ". There the capture is %s, %sabout %.0f level%s past the bounds.", look,
                    5 * extent->pixels < blitref_box_area(extent->box) ? "in thin lines or specks, " : "",
                    typical, typical < 1.5 ? "" : "s");
}

static blitref_status put_lead(blitref_trial_scene *trial_scene, writer *w, const blitref_mistake *lead,
                               blitref_error *err) {
    blitref_cause other = {0};
    const blitref_status status = blitref_describe_mistake(trial_scene, lead, &other, err);
    if (status == BLITREF_OK)
        blitref_appendf(&w->text, " A lead, which does not fit all of it (%s): %s",
                        blitref_cause_name(lead->kind), other.sentence);
    w->cause->lead = blitref_cause_name(lead->kind);
    free(other.elements);
    free(other.sentence);
    free(other.mistake);
    return status;
}

static blitref_status put_region(blitref_trial_scene *trial_scene, writer *w,
                                 const blitref_wrong_region *region, const blitref_mistake *lead,
                                 blitref_error *err) {
    const blitref_box box = region->extent.box;
    if (region->kind == BLITREF_CAUSE_REPLACED) {
        w->cause->element = region->blame.items[0].id;
        BLITREF_TRY(put_blamed(w, &region->blame, 1, "", err));
        blitref_appendf(&w->text, " shows %s.",
                        region->resampled ? "a resampled or redrawn copy of its picture"
                                          : "a picture that is not its own");
    } else if (region->kind == BLITREF_CAUSE_EXTRA) {
        blitref_appendf(&w->text, "Something that is not declared is drawn in %dx%d at %d,%d.", box.width,
                        box.height, box.x, box.y);
    } else {
        blitref_appendf(&w->text, "No known mistake fits %" PRId64 " pixel%s in %dx%d at %d,%d%s",
                        region->extent.pixels, region->extent.pixels == 1 ? "" : "s", box.width, box.height,
                        box.x, box.y, region->blame.count ? "" : ", over the background");
        BLITREF_TRY(put_blamed(w, &region->blame, MOST_NAMED, ", over ", err));
        put_look(&w->text, region);
        return lead ? put_lead(trial_scene, w, lead, err) : BLITREF_OK;
    }
    return BLITREF_OK;
}

blitref_status blitref_describe_region(blitref_trial_scene *trial_scene, const blitref_wrong_region *region,
                                       const blitref_mistake *lead, blitref_cause *cause,
                                       blitref_error *err) {
    writer w = {.trial_scene = trial_scene, .cause = cause};
    cause->kind = region->kind;
    const blitref_status status = put_region(trial_scene, &w, region, lead, err);
    BLITREF_TRY(finish(trial_scene, &w.text, cause, err));
    return status;
}
