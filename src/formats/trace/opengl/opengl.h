/* OpenGL and OpenGL ES, on GLX, EGL and WGL: calls to frames. */
#ifndef BLITREF_FORMATS_TRACE_OPENGL_OPENGL_H
#define BLITREF_FORMATS_TRACE_OPENGL_OPENGL_H

#include "formats/trace/frame/replay.h"

typedef struct blitref_gl blitref_gl;

/* A block, or NULL. */
blitref_gl *blitref_gl_create(blitref_replay *replay);

/* A display list may keep the call. */
void blitref_gl_replay(blitref_gl *gl, blitref_call *call);

/* Does nothing unless the address lies in a mapped buffer. */
void blitref_gl_write_mapped(blitref_gl *gl, uint64_t address, const blitref_value *bytes);

#endif
