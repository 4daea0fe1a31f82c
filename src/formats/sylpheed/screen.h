/* A layout, with all that it names, as an ordinary scene. */
#ifndef BLITREF_FORMATS_SYLPHEED_SCREEN_H
#define BLITREF_FORMATS_SYLPHEED_SCREEN_H

#include "formats/sylpheed/archive.h"
#include "formats/sylpheed/format.h"

/* The game's own archive that the screen lies in, or NULL. */
static inline const blitref_archive *blitref_archive_of(const blitref_screen_source *source) {
    return source->container && source->container->type == &blitref_sylpheed_container
               ? (const blitref_archive *)source->container
               : NULL;
}

/* The format's `open`. */
blitref_status blitref_screen_build(const blitref_screen_source *source, const blitref_load_options *options,
                                    blitref_built_screen *built, blitref_error *err);

#endif
