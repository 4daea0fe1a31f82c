/* One test vector: a few draws over a canvas of one pixel. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_VECTORS_VECTOR_H
#define BLITREF_EVIDENCE_DIRECT3D_VECTORS_VECTOR_H

#include "blitref/contract.h"
#include "blitref/scene.h"
#include "formats/text/json.h"
#include "scene/assumptions.h"

/* The full set of vectors, as text for the caller to free. An unknown cell's results are null. */
blitref_status blitref_vectors_create(char **text, blitref_error *err);

typedef struct blitref_vector_run {
    blitref_pixel_result result;   /* no colour if it reached an unknown cell */
    blitref_assumption_id unknown; /* that cell's; else BLITREF_NO_ASSUMPTION */
    bool assumed;                  /* it was drawn by a chosen reading of such a cell */
} blitref_vector_run;

/* Draws the case at `node` as a scene. `base` holds the readings and the contract. */
blitref_status blitref_vector_draw(const blitref_node *node, const blitref_d3d_states *defaults,
                                   const blitref_scene_desc *base, blitref_vector_run *run,
                                   blitref_error *err);

/* The same by one reading, from 1 on, of the unknown cell that it reaches. */
blitref_status blitref_vector_draw_reading(const blitref_node *node, const blitref_d3d_states *defaults,
                                           blitref_assumption_id unknown, size_t reading,
                                           blitref_vector_run *run, blitref_error *err);

/* The exported set, whole. The caller releases it. */
blitref_status blitref_vector_set(json_t **root, blitref_error *err);

/* cases.c: its cases, without their results. NULL without memory. */
json_t *blitref_vector_cases(void);

#endif
