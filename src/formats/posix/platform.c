#include "formats/platform.h"

#include <dlfcn.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/auxv.h>
#endif

char *blitref_own_path(void) {
    static const char here = 0;
    Dl_info own;
    const bool found = dladdr(&here, &own) != 0;
#ifdef __linux__
    /* Of the program itself, dladdr gives only the name that it was started by. */
    Dl_info program;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (!found || (dladdr((const void *)getauxval(AT_PHDR), &program) && program.dli_fbase == own.dli_fbase))
        return realpath("/proc/self/exe", NULL);
#endif
    return found ? realpath(own.dli_fname, NULL) : NULL;
}

blitref_status blitref_module_symbol(const char *path, const char *name, const void **address,
                                     blitref_error *err) {
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    *address = module ? dlsym(module, name) : NULL;
    const blitref_status status = *address ? BLITREF_OK : blitref_fail(err, BLITREF_ERR_IO, "%s", dlerror());
    if (module)
        dlclose(module);
    return status;
}
