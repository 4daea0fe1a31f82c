/* Finding a game's sprites in a screenshot, and writing the scene that draws it. */
#ifndef BLITREF_VERIFY_LOCATE_LOCATE_H
#define BLITREF_VERIFY_LOCATE_LOCATE_H

#include "blitref/catalog.h"
#include "blitref/compare.h"

enum { BLITREF_MAX_LOCATE_PIXELS = 1 << 24 }; /* in a screenshot or a sprite: 4096 x 4096 */

typedef struct blitref_locate_desc {
    const char *screenshot;
    /* Pictures, folders, archives, atlas descriptions, and scene files whose sprites are meant. */
    const char *const *sprites;
    size_t sprite_count;
    const char *from;   /* NULL, or a scene file to correct; its sprites are looked for too */
    double t;           /* the time of that scene which the screenshot shows */
    const char *output; /* NULL, or the scene file to write; it names the pictures where they are */
    blitref_compare_options compare;
    blitref_engine engine;
    blitref_progress progress;
} blitref_locate_desc;

typedef enum blitref_correction_kind {
    BLITREF_CORRECTION_CHANGED,
    BLITREF_CORRECTION_ADDED,
    BLITREF_CORRECTION_REMOVED,
} blitref_correction_kind;

typedef struct blitref_correction {
    blitref_correction_kind kind;
    char *element;
    double by[2]; /* pixels on the screen by which a changed element moved */
    char *fields; /* those that changed, as in "x, y, alpha"; NULL for other kinds */
} blitref_correction;

typedef struct blitref_location {
    blitref_verdict verdict; /* a match only if the scene passes for the whole screenshot */
    const char *doubt;       /* why it is undetermined; else NULL */
    blitref_scene *scene;
    double t;
    blitref_difference difference;   /* of the screenshot from what a correct GPU draws of the scene */
    blitref_caveats caveats;         /* what the pixels could not decide */
    size_t searched;                 /* how many sprites */
    bool cut_short;                  /* the search used up its work, so more may be there */
    blitref_correction *corrections; /* of the scene in `from` */
    size_t correction_count;
    blitref_problems skipped; /* pictures in a folder or an archive that could not be read */
} blitref_location;

/* The answer is the same for any number of threads. The scene is written whatever the verdict, and never over
 * an input. Release the result with blitref_location_free. */
blitref_status blitref_locate_sprites(const blitref_locate_desc *desc, blitref_location *result,
                                      blitref_error *err);
void blitref_location_free(blitref_location *result);

#endif
