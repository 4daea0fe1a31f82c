/* Direct3D 9, 8 and 7, and DirectDraw: calls to frames, by the rules of the contract in src/scene/direct3d.
 */
#ifndef BLITREF_FORMATS_TRACE_DIRECT3D_DIRECT3D_H
#define BLITREF_FORMATS_TRACE_DIRECT3D_DIRECT3D_H

#include "formats/trace/frame/replay.h"

typedef struct blitref_d3d blitref_d3d;

/* A block, or NULL. */
blitref_d3d *blitref_d3d_create(blitref_replay *replay);
void blitref_d3d_replay(blitref_d3d *d, const blitref_call *call);

/* Does nothing unless the address lies in what is locked. */
void blitref_d3d_write_locked(blitref_d3d *d, uint64_t address, const blitref_value *bytes);

#endif
