/* A mistake that a port may make, as an edit to the scene's way to pixels. */
#ifndef BLITREF_VERIFY_DIAGNOSE_MISTAKE_H
#define BLITREF_VERIFY_DIAGNOSE_MISTAKE_H

#include "blitref/verify.h"
#include "scene/pose.h"
#include "verify/check/display.h"
#include "verify/diagnose/texture_cache.h"

/* Whom a mistake affects, the narrowest first. */
typedef enum blitref_reach {
    BLITREF_REACH_ELEMENT, /* a group's children with it */
    BLITREF_REACH_ALL,
    BLITREF_REACH_ADDITIVE,
    BLITREF_REACH_OVER,
    BLITREF_REACH_SPRITE,
    BLITREF_REACH_ATLAS, /* the sprites that are cut from the same picture as this one, such as a font's */
} blitref_reach;

typedef struct blitref_subject {
    blitref_reach reach;
    uint32_t id; /* of the element or the sprite */
} blitref_subject;

static inline bool blitref_subject_equal(blitref_subject a, blitref_subject b) {
    return a.reach == b.reach && a.id == b.id;
}

/* An element's own pose, before its parent's is applied. */
typedef struct blitref_posing {
    blitref_pose *pose;
    double *pivot;
    double width, height;
} blitref_posing;

/* A quad on its way to the canvas. */
typedef struct blitref_drawing {
    blitref_quad *quad;
    struct blitref_trial_element *element; /* which holds the quad */
    const struct blitref_trial_scene *trial_scene;
} blitref_drawing;

/* How the amounts of a mistake are found (diagnose/fitting.c). */
typedef enum blitref_unknown {
    BLITREF_UNKNOWN_NONE,
    BLITREF_UNKNOWN_LATER, /* the id of a sprite or fill further on */
    BLITREF_UNKNOWN_EARLIER,
    BLITREF_UNKNOWN_TEXELS, /* a step or two of a source rectangle */
    BLITREF_UNKNOWN_SPRITE,
    BLITREF_UNKNOWN_CELL,
    BLITREF_UNKNOWN_CURVE,
    BLITREF_UNKNOWN_LEVEL,
    BLITREF_UNKNOWN_SHARE,
    BLITREF_UNKNOWN_COLOR,
    BLITREF_UNKNOWN_SHIFT,
    BLITREF_UNKNOWN_FACTOR,
    BLITREF_UNKNOWN_FACTORS,
    BLITREF_UNKNOWN_DEGREES,
    BLITREF_UNKNOWN_TICKS,
    BLITREF_UNKNOWN_EXPONENT,
    BLITREF_UNKNOWN_ADVANCE,
    BLITREF_UNKNOWN_PALETTE,
    BLITREF_UNKNOWN_TONES, /* a rising curve, which is kept in the palette */
} blitref_unknown;

enum {
    BLITREF_RARE = 1,        /* tried only while the usual mistakes leave something over */
    BLITREF_ONLY_SINGLY = 2, /* for an element, never a class */
    BLITREF_ONLY_ALL = 4,
    BLITREF_NO_CLASS = 8,  /* for an element or for all */
    BLITREF_UNLIKELY = 16, /* named after others that give the same pixels and need as many fitted numbers */
    BLITREF_AFTER_CURVES = 32, /* affects the frame after its other mistakes of level */
    BLITREF_ONLY_GROUPS = 64,
    BLITREF_LAST_RESORT = 128, /* it can mimic many others, so it is tried only on what they leave */
};

/* One form of a cause. It has one of the five edits. */
typedef struct blitref_form {
    /* What follows "X is", or a whole sentence for the frame. {0} to {2} stand for the amounts, {rgb} for all
     * three, {late} for ticks, {curve} for an easing and {other} for an element. */
    const char *sentence;
    void (*time)(const blitref_mistake *mistake, blitref_edit *edit);
    void (*pose)(const blitref_mistake *mistake, const blitref_posing *posing);
    void (*quad)(const blitref_mistake *mistake, const blitref_drawing *drawing);
    void (*frame)(const blitref_mistake *mistake, blitref_display *display);
    double given[BLITREF_MAX_AMOUNTS];
    blitref_unknown unknown;
    uint32_t flags;
    void (*keys)(const blitref_mistake *mistake, blitref_edit *edit); /* what they set, and not when */
    /* For a feature that is left out: which elements have it, and a hint in place of the cause's own. */
    bool (*needs)(const struct blitref_trial_scene *trial_scene, uint32_t id);
    const char *hint;
} blitref_form;

typedef struct blitref_cause_row {
    const char *name;
    const char *hint;
    const char *declared;      /* NULL, or what follows "the scene declares"; see diagnose/sentence.c */
    const blitref_form *forms; /* ends with a form that has no sentence */
    const char *hint_for_one;  /* NULL, or the hint where a single element has it */
} blitref_cause_row;

struct blitref_mistake {
    blitref_cause_kind kind;
    const blitref_form *form;
    blitref_subject subject;
    double amounts[BLITREF_MAX_AMOUNTS];
    bool vague; /* the pixels do not pin the amounts down, and allow each to lie anywhere in its range */
    float ranges[BLITREF_MAX_AMOUNTS][2];
    blitref_color palette[256]; /* for BLITREF_UNKNOWN_PALETTE */
};

/* The table of causes. */
const blitref_cause_row *blitref_cause_row_of(blitref_cause_kind kind);

/* With the amounts that the form gives. */
blitref_mistake blitref_mistake_make(blitref_cause_kind kind, const blitref_form *form,
                                     blitref_subject subject);

bool blitref_mistake_equal(const blitref_mistake *a, const blitref_mistake *b);

#endif
