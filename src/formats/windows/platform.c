#include "formats/platform.h"

#include <windows.h>

enum { PATH_BYTES = 4096 };

char *blitref_own_path(void) {
    static const char here = 0;
    HMODULE own;
    char path[PATH_BYTES];
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    const DWORD length =
        GetModuleHandleExA(flags, &here, &own) ? GetModuleFileNameA(own, path, sizeof path) : 0;
    return length > 0 && length < sizeof path ? _strdup(path) : NULL;
}

/* The DLLs that a module needs are looked for beside it, and never in the working folder. */
blitref_status blitref_module_symbol(const char *path, const char *name, const void **address,
                                     blitref_error *err) {
    const DWORD beside = strpbrk(path, "\\/") ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0;
    HMODULE module = LoadLibraryExA(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | beside);
    FARPROC found = module ? GetProcAddress(module, name) : NULL;
    memcpy((void *)address, &found, sizeof *address);
    if (!found)
        return blitref_fail(err, BLITREF_ERR_IO,
                            "%s, or a DLL that it needs, is missing or damaged (error %lu)", path,
                            GetLastError());
    return BLITREF_OK;
}
