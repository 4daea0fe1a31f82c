#include "formats/av.h"

#include "base/error.h"
#include "formats/files/path.h"
#include "formats/platform.h"

#ifdef BLITREF_AV_FILE

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the folder of the library or the program: the build tree, an installed library, an installed command.
 */
static const char *const places[] = {"", "blitref/", BLITREF_AV_FROM_COMMAND "/"};

static blitref_status load_module(const void **module, blitref_error *err) {
    char *own = blitref_own_path();
    char path[PATH_MAX] = "";
    for (size_t i = 0; own && access(path, F_OK) != 0 && i < BLITREF_COUNT(places); i++)
        snprintf(path, sizeof path, "%.*s%s" BLITREF_AV_FILE, (int)(blitref_path_name(own) - own), own,
                 places[i]);
    free(own);
    /* A program that links the static library leaves the search to the loader. */
    return blitref_module_symbol(access(path, F_OK) == 0 ? path : BLITREF_AV_FILE, "blitref_av_module",
                                 module, err);
}

blitref_status blitref_av_load(const blitref_av **av, blitref_error *err) {
    const void *module = NULL;
    const blitref_status status = load_module(&module, err);
    *av = module;
    if (status != BLITREF_OK)
        return blitref_locate(err, status, "this needs the FFmpeg module, which cannot be loaded");
    if (strcmp((*av)->version, BLITREF_VERSION) != 0)
        return blitref_fail(err, BLITREF_ERR_IO, BLITREF_AV_FILE " is of version %s, not " BLITREF_VERSION,
                            (*av)->version);
    return BLITREF_OK;
}

#else

blitref_status blitref_av_load(const blitref_av **av, blitref_error *err) {
    *av = NULL;
    return blitref_fail(err, BLITREF_ERR_IO,
                        "this build has no video, nor the picture formats that FFmpeg reads; use PNGs, or "
                        "raw frames piped to or from ffmpeg");
}

#endif
