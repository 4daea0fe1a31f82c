/* Adding draws to an image. Each call does nothing for an empty slot. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_TARGET_H
#define BLITREF_FORMATS_TRACE_FRAME_TARGET_H

#include "formats/trace/frame/image.h"

#define BLITREF_EVERYWHERE ((blitref_box){0, 0, BLITREF_MAX_SIDE, BLITREF_MAX_SIDE})
#define BLITREF_NO_BLEND ((blitref_blend){.color = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}})
#define BLITREF_WHITE ((blitref_color){255, 255, 255, 255})

/* The part of a box that a canvas can have. The sides may be anything. */
blitref_box blitref_box_on_canvas(double left, double top, double right, double bottom);

/* From 0 to 1, to the nearest level. */
uint8_t blitref_level_of(double value);
blitref_color blitref_color_of(const double channels[4]);
bool blitref_color_is_rounded(const double channels[4]); /* some channel lies between two levels */
double blitref_srgb_of(double linear);

bool blitref_reads_target_alpha(const blitref_equation *equation);

/* Adds a copy of `draw`, which holds its parts anew. */
void blitref_target_add(blitref_replay *replay, blitref_traced_image **slot, const blitref_traced_draw *draw);

/* Adds the draws of `from`, from number `first` up to `end`, to an image that is drawn already. */
void blitref_target_add_draws(blitref_replay *replay, blitref_traced_image **slot,
                              const blitref_traced_image *from, size_t first, size_t end);

/* Works `nesting` and `doubtful` out again, after draws were taken out. */
void blitref_target_recount(blitref_traced_image *target);

/* The pixels of `box` become unknown. */
void blitref_target_doubt(blitref_replay *replay, blitref_traced_image **slot, blitref_box box,
                          blitref_doubt doubt);

typedef struct blitref_clear {
    blitref_box box;
    uint8_t unwritten; /* as in blitref_state */
    blitref_color color;
    bool clears_depth;
    float depth;
    bool rounded_color;
} blitref_clear;

enum { BLITREF_ALL_CHANNELS = 15 };

void blitref_target_clear(blitref_replay *replay, blitref_traced_image **slot, const blitref_clear *clear);

typedef struct blitref_copy {
    blitref_traced_image *from;
    blitref_source_rect source;
    blitref_box to, clip;
    blitref_filter filter; /* DEFAULT: nearest */
    bool keyed;
} blitref_copy;

void blitref_target_copy(blitref_replay *replay, blitref_traced_image **slot, const blitref_copy *copy);

extern const char blitref_undefined_window[]; /* the doubt */

/* Ends the frame with this image, or with its mirror image if its first row is the bottom one. */
void blitref_target_present(blitref_replay *replay, blitref_traced_image *image, bool bottom_up);

/* Replaces the image by one whose only draw copies it. */
blitref_traced_image *blitref_target_restart(blitref_replay *replay, blitref_traced_image **slot);

#endif
