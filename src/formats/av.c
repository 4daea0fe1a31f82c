#include "formats/av.h"

#include "base/error.h"
#include "formats/files/path.h"

#ifdef BLITREF_AV_FILE

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOAD_FLAGS = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE };

/* From the folder of the library or the program: the build tree, an installed library, an installed command.
 */
static const char *const places[] = {"", "blitref/", BLITREF_AV_FROM_COMMAND "/"};

/* The real path of the file that holds this code, or NULL. */
static char *own_path(void) {
    Dl_info info;
    void *found = NULL;
    const struct link_map *map = dladdr1(places, &info, &found, RTLD_DL_LINKMAP) ? found : NULL;
    return realpath(map && *map->l_name ? map->l_name : "/proc/self/exe", NULL);
}

static void *load_module(void) {
    char *own = own_path();
    char path[PATH_MAX] = "";
    for (size_t i = 0; own && access(path, F_OK) != 0 && i < BLITREF_COUNT(places); i++)
        snprintf(path, sizeof path, "%.*s%s" BLITREF_AV_FILE, (int)(blitref_path_name(own) - own), own,
                 places[i]);
    free(own);
    /* A program that links the static library leaves the search to the loader. */
    return dlopen(access(path, F_OK) == 0 ? path : BLITREF_AV_FILE, LOAD_FLAGS);
}

blitref_status blitref_av_load(const blitref_av **av, blitref_error *err) {
    void *module = load_module();
    *av = module ? dlsym(module, "blitref_av_module") : NULL;
    if (!*av)
        return blitref_fail(err, BLITREF_ERR_IO, "video needs a module that cannot be loaded: %s", dlerror());
    dlclose(module);
    if (strcmp((*av)->version, BLITREF_VERSION) != 0)
        return blitref_fail(err, BLITREF_ERR_IO, BLITREF_AV_FILE " is of version %s, not " BLITREF_VERSION,
                            (*av)->version);
    return BLITREF_OK;
}

#else

blitref_status blitref_av_load(const blitref_av **av, blitref_error *err) {
    *av = NULL;
    return blitref_fail(err, BLITREF_ERR_IO,
                        "this build has no video; use numbered PNGs, or raw frames piped to or from ffmpeg");
}

#endif
