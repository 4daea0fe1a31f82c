/* Writing a scene file, with its pictures. */
#ifndef BLITREF_FORMATS_SCENE_FILE_WRITE_H
#define BLITREF_FORMATS_SCENE_FILE_WRITE_H

#include "formats/files/guard.h"
#include "formats/files/replace.h"

typedef struct blitref_scene_output {
    const char *path;
    const char *const *files; /* NULL, or for each sprite NULL or its picture, which another writes, as the
                               * scene file is to name it */
    const json_t *inputs;     /* as in formats/files/guard.h */
    int32_t threads;
    blitref_put_mode pictures, document;
} blitref_scene_output;

/* The pictures of "x.json" go into "x.sprites/". `pictures` receives how many were written. */
blitref_status blitref_scene_write(const blitref_scene *scene, const blitref_scene_output *output,
                                   size_t *pictures, blitref_error *err);

/* The document, given the path of each sprite's picture. The caller releases it. */
blitref_status blitref_scene_document(const blitref_scene *scene, const char *const *files, json_t **document,
                                      blitref_error *err);

/* Writes a document as people would lay it out, and releases it. NULL means that memory ran out. */
blitref_status blitref_document_put(const char *path, json_t *document, blitref_put_mode mode,
                                    blitref_error *err);

/* The same for a scene file that the user has named. */
blitref_status blitref_document_write(const char *path, json_t *document, blitref_error *err);

#endif
