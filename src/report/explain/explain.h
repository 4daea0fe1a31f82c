/* One pixel's draws, with their arithmetic and the rules that they follow. */
#ifndef BLITREF_REPORT_EXPLAIN_EXPLAIN_H
#define BLITREF_REPORT_EXPLAIN_EXPLAIN_H

#include "base/array.h"
#include "blitref/scene.h"

/* ---- account.c ---- */

typedef struct blitref_pixel_reading {
    char *assume; /* as in "alpha-palette-key=drop" */
    blitref_color result;
} blitref_pixel_reading;

typedef struct blitref_account {
    const blitref_scene *scene;
    double t;
    int32_t x, y;
    blitref_draw_list list;
    blitref_explanation explanation;
    bool known; /* no draw that covers the pixel reaches an unknown cell of the Direct3D contract */
    blitref_pixel_reading *readings; /* if one does, what the pixel would be under each reading */
    size_t reading_count, reading_capacity;
    size_t *clipped; /* the quads that would cover the pixel but for their clips */
    size_t clipped_count, clipped_capacity;
} blitref_account;

/* Set the first four fields and zero the rest. Free the account after a failure too. */
blitref_status blitref_account_fill(blitref_account *account, blitref_error *err);
void blitref_account_free(blitref_account *account);

/* The quad reaches a rule that has no reading, so what it does to a pixel is not known. */
bool blitref_quad_withheld(const blitref_scene *scene, const blitref_quad *quad);

extern const char *const blitref_outcome_names[BLITREF_DROPPED_BY_SHADER + 1];

/* ---- source.c ---- */

/* The name of the filter that gave the texel; NULL if nothing was sampled. */
const char *blitref_fragment_filter(const blitref_quad *quad, const blitref_fragment *fragment);

/* These two are for a fragment that was sampled. A fraction of a level is the next one's share. */
double blitref_fragment_level(const blitref_quad *quad, const blitref_fragment *fragment);
void blitref_append_sampling(blitref_buffer *text, const blitref_quad *quad,
                             const blitref_fragment *fragment);

/* "triangle", "line" or "point"; NULL for a quad with no mesh. */
const char *blitref_primitive_name(const blitref_quad *quad);

/* ---- sum.c ---- */

/* The sum that gave one colour channel of a blended fragment, as docs/scene.md writes it. */
void blitref_append_sum(blitref_buffer *text, const blitref_draw_list *list, const blitref_fragment *fragment,
                        size_t channel);

/* ---- steps.c: for a scene that names an API ---- */

extern const char *const blitref_step_names[BLITREF_D3D_STEP_COUNT];

/* Says what one step did to the fragment. False for a step that does not apply. */
bool blitref_append_step(blitref_buffer *text, const blitref_account *account,
                         const blitref_fragment *fragment, blitref_d3d_step step);

#endif
