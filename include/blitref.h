/* blitref: the bit-exact reference renderer and verifier for legacy game UI.
 *
 *     files -> scene -(time)-> draw list -> pixels -> findings
 *
 * Include this header alone. Its parts, in the order below, are the manual.
 *
 * Rules that hold for every call:
 * - A call that can fail returns a blitref_status and, if `err` is not NULL, puts one line in it.
 *   Nothing is left to free after a failure. The library never prints or exits.
 * - In a `desc` or `options` struct a zero field means the default, and NULL `options` means all
 *   defaults. These structs are borrowed for the call only.
 * - Every `_free` accepts NULL.
 * - There is no global state. Any number of threads may share an object through const pointers;
 *   a call that takes a non-const pointer needs that object to itself. */
#ifndef BLITREF_H
#define BLITREF_H

#include "blitref/base.h"

#include "blitref/picture.h"

#include "blitref/state.h"

#include "blitref/draw.h"

#include "blitref/assume.h"

#include "blitref/direct3d.h"

#include "blitref/scene.h"

#include "blitref/files.h"

#include "blitref/compare.h"

#include "blitref/capture.h"

#include "blitref/diff.h"

#include "blitref/suite.h"

#include "blitref/verify.h"

#include "blitref/sylpheed.h"

#include "blitref/catalog.h"

#include "blitref/source.h"

#include "blitref/recording.h"

#include "blitref/motion.h"

#include "blitref/fit.h"

#include "blitref/contract.h"

#include "blitref/claims.h"

#include "blitref/receipt.h"

#include "blitref/report.h"

#endif
