/* Is a capture what the scene declares and, if not, why?
 *
 * A correct GPU is not equal to the reference: it rounds in its own way at each layer, filters with its own
 * precision, and may break a tie on an edge either way. So each pixel is held against a low and a high
 * bound that are carried through the draw list. They meet on opaque 1:1 pixels. A capture's alpha is never
 * read. */
#ifndef BLITREF_VERIFY_H
#define BLITREF_VERIFY_H

#include "capture.h"
#include "compare.h"
#include "scene.h"

/* Judges a lossy frame by what its encoder could have done. All zeros: the frame is lossless. */
typedef struct blitref_loss {
    /* Writes `box` of `nearest`: `expected` where the loss accounts for the difference from the frame, and
     * elsewhere something nearer to the frame. Both are RGBA, of the canvas's size. */
    void (*nearest)(void *context, const blitref_image *expected, blitref_box box,
                    const blitref_image *nearest);
    /* NULL, or the same for an expectation that is a range, which is asked where the first leaves doubt. */
    void (*nearest_within)(void *context, const blitref_image *low, const blitref_image *high,
                           blitref_box box, const blitref_image *nearest);
    /* NULL, or grows a box by the pixels that were mixed with it; `expected` is read that far. */
    blitref_box (*reach)(void *context, blitref_box box);
    void *context;
    int32_t block;   /* boxes are aligned to this many pixels; 0: 1 */
    int32_t typical; /* levels by which the loss moves most pixels at most; it guides the search only */
} blitref_loss;

/* A frame of the canvas's size, in any pixel format, and what is known about its loss. */
typedef struct blitref_observed {
    blitref_image image;
    int32_t noise;            /* levels that any channel may be off, beyond the bounds */
    const uint8_t *noise_map; /* NULL, or more of the same for each pixel, in packed rows */
    blitref_loss loss;
} blitref_observed;

typedef struct blitref_verify_options {
    bool exact;                      /* demand the reference's own bytes, with no allowance for rounding */
    blitref_compare_options compare; /* its tolerance is added to the bounds; `alpha` is refused */
    blitref_capture_options capture; /* for blitref_verify */
    blitref_engine engine;
} blitref_verify_options;

/* ---- Causes ---- */

typedef enum blitref_cause_kind {
    BLITREF_CAUSE_MISSING,
    BLITREF_CAUSE_BLEND,
    BLITREF_CAUSE_KEY_IGNORED,
    BLITREF_CAUSE_KEY_BY_COLOR,
    BLITREF_CAUSE_PREMULTIPLIED_TWICE,
    BLITREF_CAUSE_NOT_PREMULTIPLIED,
    BLITREF_CAUSE_FILTER,
    BLITREF_CAUSE_WRAP,
    BLITREF_CAUSE_HALF_PIXEL,
    BLITREF_CAUSE_ORDER,
    BLITREF_CAUSE_HOLD,
    BLITREF_CAUSE_PIVOT,
    BLITREF_CAUSE_ROTATION,
    BLITREF_CAUSE_FLIP,
    BLITREF_CAUSE_ALPHA_128,
    BLITREF_CAUSE_EASING,
    BLITREF_CAUSE_CLOCK,
    BLITREF_CAUSE_TWICE,
    BLITREF_CAUSE_PARENT,
    BLITREF_CAUSE_CLIP,
    BLITREF_CAUSE_KEY_APPLIED,
    BLITREF_CAUSE_ALPHA,
    BLITREF_CAUSE_OFFSET,
    BLITREF_CAUSE_SOURCE_RECT,
    BLITREF_CAUSE_SPRITE,
    BLITREF_CAUSE_SPACING,
    BLITREF_CAUSE_BACKGROUND,
    BLITREF_CAUSE_SCALE,
    BLITREF_CAUSE_TINT,
    BLITREF_CAUSE_ALPHA_TEST,
    BLITREF_CAUSE_PALETTE,
    BLITREF_CAUSE_CHANNEL_SWAP,
    BLITREF_CAUSE_LIMITED_RANGE,
    BLITREF_CAUSE_16_BIT,
    BLITREF_CAUSE_LINEAR_LIGHT,
    BLITREF_CAUSE_GAMMA,
    BLITREF_CAUSE_TEXTURE_COMPRESSION,
    BLITREF_CAUSE_REPLACED,
    BLITREF_CAUSE_EXTRA,
    /* Conventions: ways in which a sound engine differs from the reference. The narrowest is first. */
    BLITREF_CAUSE_ATLAS_BLEED,
    BLITREF_CAUSE_PREMULTIPLIED_FILTER,
    BLITREF_CAUSE_COLOR_PROFILE,
    BLITREF_CAUSE_SMOOTH_EDGES,
    BLITREF_CAUSE_MIPMAP,
    BLITREF_CAUSE_ROUNDING,
    BLITREF_CAUSE_WHOLE_PIXELS,
    BLITREF_CAUSE_STEPS, /* of a recording only */
    BLITREF_CAUSE_ASPECT,
    BLITREF_CAUSE_UNEXPLAINED,
    BLITREF_CAUSE_KINDS,
} blitref_cause_kind;

/* "missing", "blend", "key-ignored" and so on. */
BLITREF_API const char *blitref_cause_name(blitref_cause_kind kind);

typedef uint64_t blitref_cause_set;
#define BLITREF_CAUSE_BIT(kind) ((blitref_cause_set)1 << (kind))
#define BLITREF_CONVENTIONS \
    (BLITREF_CAUSE_BIT(BLITREF_CAUSE_WHOLE_PIXELS + 1) - BLITREF_CAUSE_BIT(BLITREF_CAUSE_ATLAS_BLEED))

/* A check that has it in `compare.accept` takes it for no difference. */
static inline bool blitref_cause_is_convention(blitref_cause_kind kind) {
    return kind >= BLITREF_CAUSE_ATLAS_BLEED && kind <= BLITREF_CAUSE_WHOLE_PIXELS;
}

/* Adds to `accept` the conventions of a list such as "mipmap,smooth-edges". Any other name is an error. */
BLITREF_API blitref_status blitref_conventions_parse(const char *names, blitref_cause_set *accept,
                                                     blitref_error *err);

enum { BLITREF_MAX_MISTAKES = 3, BLITREF_MAX_AMOUNTS = 3 };

/* The edit that a cause makes. It is the library's own. */
typedef struct blitref_mistake blitref_mistake;

typedef struct blitref_cause {
    blitref_cause_kind kind;
    uint32_t element;   /* 0: a class of elements, or the whole frame */
    uint32_t *elements; /* the class, or what lies under an unexplained region */
    size_t element_count;
    /* What the port does: an alpha, a tint's r, g and b, an offset's x and y, and so on (docs/causes.md). */
    double amounts[BLITREF_MAX_AMOUNTS];
    int32_t amount_count;
    int32_t group;    /* from 0; causes of one group give the same pixels, and the likelier is first */
    double explained; /* its share of the error, 0 to 1 */
    blitref_box box;  /* around the pixels that it accounts for */
    char *sentence;
    const char *hint;         /* how to fix it */
    blitref_mistake *mistake; /* NULL where there is none to draw */
    const char *lead;         /* NULL, or for `unexplained` the name of a cause that fits a part of it */
    bool has_call;
    uint64_t call; /* of a trace: the call that drew the element, or the first of the elements */
} blitref_cause;

typedef struct blitref_causes {
    /* The first of each group of mistakes, largest share first; then conventions; then the others of those
     * groups; then regions that are only described, the unexplained among them. */
    blitref_cause *items;
    size_t count;
    blitref_cause_set accepted; /* the conventions that the check took for no difference */
    bool cut_short;             /* something is unexplained, and the search had reached its limit of work */
} blitref_causes;

BLITREF_API void blitref_causes_free(blitref_causes *causes);

/* The conventions to accept next time: those that were, and those among the causes. */
BLITREF_API blitref_cause_set blitref_causes_accept(const blitref_causes *causes);

/* A declared feature that the port could have got wrong without failing the check. */
typedef struct blitref_blind_spot {
    blitref_cause_kind kind;
    uint32_t element;
    bool by_options; /* the default check would see it: the tolerance, the outliers or the mask hide it */
    bool has_time;
    double time; /* at which the check would see it */
    blitref_box box;
    const char *text; /* the mistake that would pass, as in "ignoring its rotation" */
} blitref_blind_spot;

typedef struct blitref_blind_spots {
    blitref_blind_spot *items; /* by element */
    size_t count;
    /* NULL, or one of the items: the options hide every instance of its feature that could be seen. */
    const blitref_blind_spot *silenced;
    bool cut_short; /* the limit of work was reached, so the check may in truth see some of the items */
} blitref_blind_spots;

BLITREF_API void blitref_blind_spots_free(blitref_blind_spots *spots);

/* ---- Frame after frame ---- */

/* Holds the memory that checks of one scene reuse. One thread at a time may use it. */
typedef struct blitref_checker blitref_checker;

/* The scene is borrowed until the checker is freed. */
BLITREF_API blitref_status blitref_checker_create(const blitref_scene *scene,
                                                  const blitref_verify_options *options,
                                                  blitref_checker **checker, blitref_error *err);
BLITREF_API void blitref_checker_free(blitref_checker *checker);

typedef struct blitref_check {
    bool passed;
    bool exact;           /* every checked pixel has the reference's bytes */
    int64_t wrong_pixels; /* outside their bounds by more than the noise and the tolerance */
    int32_t worst;        /* the most levels by which one of those is */
    blitref_box box;      /* around them */
} blitref_check;

/* The cheap call: holds one frame against the scene at `t`. */
BLITREF_API blitref_status blitref_check_frame(blitref_checker *checker, const blitref_observed *frame,
                                               double t, blitref_check *check, blitref_error *err);

/* Names the conventions, and up to BLITREF_MAX_MISTAKES independent mistakes. There is no cause for a frame
 * that passes, and at least one for a frame that does not. */
BLITREF_API blitref_status blitref_diagnose(blitref_checker *checker, const blitref_observed *frame, double t,
                                            blitref_causes *causes, blitref_error *err);

/* Like blitref_check_frame, against the scene with the first cause of each group put in: do mistakes that
 * were found in one frame account for another? */
BLITREF_API blitref_status blitref_check_causes(blitref_checker *checker, const blitref_observed *frame,
                                                double t, const blitref_causes *causes, blitref_check *check,
                                                blitref_error *err);

/* What a check at `t` cannot see. Only the frame's noise is read, and `frame` may be NULL. */
BLITREF_API blitref_status blitref_find_blind_spots(blitref_checker *checker, const blitref_observed *frame,
                                                    double t, blitref_blind_spots *spots, blitref_error *err);

typedef struct blitref_instant {
    double t;
    double first, last; /* the run of ticks around `t` that the scene draws alike */
} blitref_instant;

/* The time on the scene's timeline that fits the frame best, whether or not it passes there. */
BLITREF_API blitref_status blitref_find_time(blitref_checker *checker, const blitref_observed *frame,
                                             blitref_instant *moment, blitref_error *err);

/* ---- Pictures of a result. Each target has the canvas's size. ---- */

/* The least and the greatest value that a correct GPU gives each channel at `t`. A pixel on an edge may show
 * either side, but no colour between them. `frame` may be NULL, or lossless: where it shows such a colour,
 * beyond its noise, the bounds are those of the reference's side, so that it leaves them exactly where a
 * check finds it wrong. `engine` may be NULL. */
BLITREF_API blitref_status blitref_draw_bounds(const blitref_scene *scene, double t,
                                               const blitref_observed *frame, const blitref_image *low,
                                               const blitref_image *high, const blitref_engine *engine,
                                               blitref_error *err);

/* The reference at `t` with the mistakes of `count` causes put in: at most BLITREF_MAX_MISTAKES. */
BLITREF_API blitref_status blitref_draw_causes(const blitref_scene *scene, double t,
                                               const blitref_cause *causes, size_t count,
                                               const blitref_image *target, blitref_error *err);

/* ---- One still, in one call ---- */

/* The verdict under one way to settle a scene's unknown Direct3D cells. */
typedef struct blitref_reading_verdict {
    char assume[256]; /* as in "alpha-palette-key=drop" */
    blitref_verdict verdict;
} blitref_reading_verdict;

typedef struct blitref_reading_verdicts {
    blitref_reading_verdict *items;
    size_t count;
} blitref_reading_verdicts;

/* How two pictures or recordings were compared. Boxes, the mask and the crop are in `screen`. */
typedef struct blitref_pair_terms {
    bool pictures;        /* the scene was loaded from a picture or a recording; otherwise all is zero */
    bool original_framed; /* the original is the larger, so `traits` are its own */
    bool lossy;           /* one was scaled or encoded, and both were smoothed before they were compared */
    int32_t allowance;    /* levels; if lossy, of a flat area, and more where there is contrast */
    blitref_box screen;   /* in the smaller of the two: all of it, or what lies between its black bars */
    bool loss_assumed;    /* the files do not say that they are lossy, and differ as if they were */
} blitref_pair_terms;

typedef struct blitref_verification {
    blitref_verdict verdict;
    const char *doubt; /* why it is undetermined, and what would settle it; else NULL */
    blitref_instant moment;
    bool time_found; /* the time was not given */
    blitref_check check;
    blitref_difference difference; /* from the reference itself, with no allowance for rounding */
    blitref_capture_traits traits;
    blitref_causes causes;           /* if it differs */
    blitref_blind_spots blind_spots; /* if it does not */
    blitref_caveats caveats;
    blitref_reading_verdicts readings;
    blitref_pair_terms pair;
} blitref_verification;

/* The picture is a capture as people save them (see capture.h); for pixels in memory only its `image` need be
 * set. With `t` NULL the time is found. Release the result with blitref_verification_free. */
BLITREF_API blitref_status blitref_verify(const blitref_scene *scene, const blitref_picture *picture,
                                          const double *t, const blitref_verify_options *options,
                                          blitref_verification *result, blitref_error *err);
BLITREF_API void blitref_verification_free(blitref_verification *result);

#endif
