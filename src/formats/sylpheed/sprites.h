/* Putting a screen's bitmaps into its scene, each once. */
#ifndef BLITREF_FORMATS_SYLPHEED_SPRITES_H
#define BLITREF_FORMATS_SYLPHEED_SPRITES_H

#include "formats/sylpheed/resources.h"

/* The owner releases `names` and `origins`. */
typedef struct blitref_screen_sprites {
    blitref_scene *scene;
    bool outline;
    json_t *names;
    blitref_origin *origins; /* as in blitref_built_screen */
    size_t capacity;
    uint32_t blank; /* a sprite of one blank texel, once there is one */
} blitref_screen_sprites;

blitref_status blitref_screen_sprite(blitref_screen_sprites *sprites, blitref_resource *resource,
                                     const char *name, uint32_t *id, blitref_error *err);

#endif
