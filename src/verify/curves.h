/* Which of the named curves a port is suspected of using. */
#ifndef BLITREF_VERIFY_CURVES_H
#define BLITREF_VERIFY_CURVES_H

#include "scene/curves.h"

/* The first so many of blitref_curves. None of them ever falls. */
enum { BLITREF_USUAL_CURVES = 13, BLITREF_CURVES = 25 };

#endif
