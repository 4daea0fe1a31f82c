/* What a file's name says that it holds. */
#ifndef BLITREF_FORMATS_FILES_KIND_H
#define BLITREF_FORMATS_FILES_KIND_H

#include "base/error.h"

typedef enum blitref_named_kind {
    BLITREF_NAMED_NOTHING,
    BLITREF_NAMED_PICTURE,
    BLITREF_NAMED_VIDEO,
    BLITREF_NAMED_VIDEO_OR_TEXT, /* a video where the user names it, but not where it is found in a folder */
    BLITREF_NAMED_RAW_FRAMES,
} blitref_named_kind;

blitref_named_kind blitref_kind_by_name(const char *path);

#endif
