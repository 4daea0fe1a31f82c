/* blitref: the bit-exact reference renderer and verifier for legacy game UI.
 *
 *     files -> scene -(time)-> draw list -> pixels -> findings
 *
 * Include this header alone. Its parts, in the order below, are the manual.
 *
 * Rules that hold for every call:
 * - A call that can fail returns a blitref_status and, if `err` is not NULL, puts one line in it.
 *   Nothing is left to free after a failure. The library never prints or exits.
 * - A status says whether a check ran. What it found is the verdict in its result.
 * - In a `desc` or `options` struct a zero field means the default, and NULL `options` means all
 *   defaults. These structs are borrowed for the call only.
 * - Release what the library made with its own `_free`, which accepts NULL.
 * - There is no global state. Any number of threads may share an object through const pointers;
 *   a call that takes a non-const pointer needs that object to itself. */
#ifndef BLITREF_H
#define BLITREF_H

/* clang-format off */
/* Drawing. These alone are in libblitref-core. */
#include "blitref/base.h"       /* Errors, limits, threads */
#include "blitref/picture.h"    /* Pixels in memory */
#include "blitref/state.h"      /* One quad's pipeline state */
#include "blitref/draw.h"       /* A draw list to pixels */
#include "blitref/shader.h"     /* A colour computed for each pixel */
#include "blitref/assume.h"     /* What is not known, by name */
#include "blitref/direct3d.h"   /* Direct3D's texels, states and rules */
#include "blitref/scene.h"      /* A scene and a time to a draw list */

/* Files. */
#include "blitref/files.h"      /* Loading scenes and pictures; rendering to files */

/* Checks. */
#include "blitref/run.h"        /* Any command in one call, with its result as JSON */
#include "blitref/verify.h"     /* Frames in memory against a scene: causes and blind spots */
#include "blitref/compare.h"    /* Two images, and what a comparison excuses */
#include "blitref/capture.h"    /* What had been done to a capture: bars, scaling and JPEG */

/* Single commands with their results as structs. blitref_run_command does all that these do. */
#include "blitref/sylpheed.h"   /* The entries of a Project Sylpheed archive */
#include "blitref/catalog.h"    /* What an archive or a folder holds */
#include "blitref/source.h"     /* Frames of anything that moves */
#include "blitref/diff.h"       /* Two files or folders */
#include "blitref/recording.h"  /* A recording against a scene */
#include "blitref/motion.h"     /* How much a source moves */
#include "blitref/fit.h"        /* Which law a series follows */
#include "blitref/suite.h"      /* Many cases */
#include "blitref/contract.h"   /* Direct3D test vectors */
#include "blitref/claims.h"     /* Findings in notes, and what they rest on */
#include "blitref/receipt.h"    /* Recording a measurement */
#include "blitref/report.h"     /* The page of a still */
/* clang-format on */

#endif
