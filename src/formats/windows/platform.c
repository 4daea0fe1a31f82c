#include "formats/platform.h"

#include "formats/windows/posix.h"

#include <windows.h>

char *blitref_own_path(void) {
    static const char here = 0;
    char path[4 * MAX_PATH];
    HMODULE own;
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    const DWORD length =
        GetModuleHandleExA(flags, &here, &own) ? GetModuleFileNameA(own, path, sizeof path) : 0;
    return length > 0 && length < sizeof path ? blitref_full_path(path) : NULL;
}

/* The DLLs that it needs are looked for beside it first, and then along PATH. */
blitref_status blitref_module_symbol(const char *path, const char *name, const void **address,
                                     blitref_error *err) {
    char *native = strpbrk(path, "/\\") ? _fullpath(NULL, path, 0) : NULL;
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* a missing DLL is an error, not a dialog box */
    HMODULE module =
        native ? LoadLibraryExA(native, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : LoadLibraryA(path);
    FARPROC symbol = module ? GetProcAddress(module, name) : NULL;
    const DWORD code = GetLastError();
    SetThreadErrorMode(mode, NULL);
    free(native);
    memcpy(address, &symbol, sizeof *address);
    if (symbol)
        return BLITREF_OK;
    return code == ERROR_MOD_NOT_FOUND
               ? blitref_fail(err, BLITREF_ERR_IO, "%s, or one of FFmpeg's DLLs, is not found", path)
               : blitref_fail(err, BLITREF_ERR_IO, "%s: Windows error %lu", path, code);
}
