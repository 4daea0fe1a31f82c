/* Finding and loading a module, which each system does in its own way: see posix/ and windows/. */
#ifndef BLITREF_FORMATS_PLATFORM_H
#define BLITREF_FORMATS_PLATFORM_H

#include "base/error.h"

/* The file of the shared library `name`, whose ABI has that number. */
#ifdef _WIN32
#define BLITREF_SHARED_LIBRARY(name, abi) "lib" name ".dll"
#else
#define BLITREF_SHARED_LIBRARY(name, abi) "lib" name ".so." #abi
#endif

/* The full path of the library or the program that holds this code, or NULL. The caller frees it. */
char *blitref_own_path(void);

/* Loads a module for good, and gives the address of one of its symbols. The error is the system's reason. */
blitref_status blitref_module_symbol(const char *path, const char *name, const void **address,
                                     blitref_error *err);

#endif
