/* Keeping many outputs from replacing any of many inputs, under whatever name. */
#ifndef BLITREF_FORMATS_FILES_GUARD_H
#define BLITREF_FORMATS_FILES_GUARD_H

#include "base/error.h"
#include "blitref/scene.h"

#include <jansson.h>

/* `inputs` is a JSON object, used as a set. A path that is NULL, or no file, adds nothing. */
blitref_status blitref_guard_add(json_t *inputs, const char *path, blitref_error *err);
blitref_status blitref_guard_add_sources(json_t *inputs, const blitref_scene *scene, blitref_error *err);

blitref_status blitref_guard_check(const json_t *inputs, const char *output, blitref_error *err);

/* For one output: an error if it would replace a file that the scene was read from. */
blitref_status blitref_output_check_scene(const char *output, const blitref_scene *scene, blitref_error *err);

#endif
