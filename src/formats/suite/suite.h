/* Building a suite that owns its cases and their strings. */
#ifndef BLITREF_FORMATS_SUITE_SUITE_H
#define BLITREF_FORMATS_SUITE_SUITE_H

#include "base/error.h"
#include "blitref/suite.h"

/* blitref_suite_load from text, as if that were the file `path` (NULL: one in the working folder). */
blitref_status blitref_suite_parse(const char *text, size_t size, const char *path,
                                   const blitref_case *defaults, blitref_suite *suite, blitref_error *err);

/* Pairs the screens of a folder or an archive with a folder of captures. The captures of the screen NAME are
 * the pictures and videos NAME.EXT and NAME@TICK.EXT, and the folder of frames NAME. Letter case does not
 * count, and the folders in a screen's name may be left out if no other screen has that last part. */
blitref_status blitref_suite_from_folders(const char *screens, const char *captures,
                                          const blitref_case *defaults, blitref_suite *suite,
                                          blitref_error *err);

blitref_status blitref_suite_start(blitref_suite *suite, blitref_error *err);
blitref_status blitref_suite_check_count(size_t cases, blitref_error *err);
blitref_status blitref_suite_add(blitref_suite *suite, const blitref_case *item, blitref_error *err);
blitref_status blitref_suite_add_stray(blitref_suite *suite, const char *path, blitref_error *err);

/* Makes the new string `text` the suite's, even on failure, and points `field` at it. NULL is out of memory.
 */
blitref_status blitref_suite_keep(blitref_suite *suite, char *text, const char **field, blitref_error *err);

#endif
