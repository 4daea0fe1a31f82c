/* The layers of a trial scene that reach some box, to draw it or to find the bounds of its pixels.
 * Boxes and pixels here are those of the shown frame. */
#ifndef BLITREF_VERIFY_CHECK_LAYER_STACK_H
#define BLITREF_VERIFY_CHECK_LAYER_STACK_H

#include "verify/diagnose/trial_scene.h"

typedef struct blitref_layer_stack {
    const blitref_trial_scene *trial_scene;
    const blitref_trial_element **trial_elements; /* back to front */
    size_t count;
    blitref_quad *quads; /* room to draw them from */
} blitref_layer_stack;

/* With room for any box of any trial scene of the scene. Release it after a failure too. */
blitref_status blitref_layer_stack_create(blitref_layer_stack *stack, const blitref_scene *scene,
                                          blitref_error *err);
void blitref_layer_stack_free(blitref_layer_stack *stack);

void blitref_layer_stack_gather(blitref_layer_stack *stack, const blitref_trial_scene *trial_scene,
                                blitref_box box);

/* Gathers from a stack whose box holds this one. */
void blitref_layer_stack_narrow(blitref_layer_stack *stack, const blitref_layer_stack *from, blitref_box box);

/* The bounds are of what is drawn, before the display. Gives the work of finding them; see work.h. */
int64_t blitref_layer_stack_bounds(const blitref_layer_stack *stack, int32_t x, int32_t y,
                                   blitref_bounds *bounds);

/* Gathers for itself, and writes the least and the greatest that may be shown into `box` of two images of the
 * canvas's size. */
void blitref_layer_stack_draw_bounds(blitref_layer_stack *stack, const blitref_trial_scene *trial_scene,
                                     blitref_box box, const blitref_image *low, const blitref_image *high);

/* False under a mistake that no draw list can make; drawing is then as slow as finding the bounds. */
bool blitref_layer_stack_drawable(const blitref_layer_stack *stack);

/* Draws `box` into `target`, which has its size and four bytes a pixel. The result lies within the bounds. */
blitref_status blitref_layer_stack_draw(blitref_layer_stack *stack, blitref_box box,
                                        blitref_arithmetic arithmetic, blitref_cpu cpu,
                                        const blitref_image *target, blitref_error *err);

/* Likewise, for a trial scene that is shown as drawn: black, but for the pixels that some layer rounds. There
 * a level either way from what BLITREF_ROUND draws counts as within the bounds. */
blitref_status blitref_layer_stack_mark_rounding(blitref_layer_stack *stack, blitref_box box, blitref_cpu cpu,
                                                 const blitref_image *target, blitref_error *err);

#endif
