#include "formats/files/path.h"

#include "base/array.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *blitref_path_name(const char *path) {
    for (const char *slash; (slash = strpbrk(path, BLITREF_SLASHES));)
        path = slash + 1;
    return path;
}

static bool is_absolute(const char *path) {
#ifdef _WIN32
    if (path[0] && path[1] == ':')
        return true;
#endif
    return strspn(path, BLITREF_SLASHES) > 0;
}

bool blitref_path_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

/* Gives `name`, the last part of `path`, the letter case that it has in its folder. */
static blitref_status match_case(char *path, char *name, blitref_error *err) {
    if (access(path, F_OK) == 0)
        return BLITREF_OK;
    const char first = *name;
    *name = '\0';
    DIR *folder = opendir(name == path ? "." : path);
    *name = first;
    if (!folder)
        return BLITREF_OK;
    blitref_status status = BLITREF_OK;
    bool found = false;
    for (const struct dirent *entry; status == BLITREF_OK && (entry = readdir(folder));) {
        if (strcasecmp(entry->d_name, name) != 0)
            continue;
        if (found)
            status = blitref_fail(err, BLITREF_ERR_IO,
                                  "%s and %s differ only in letter case; write the name exactly", path,
                                  entry->d_name);
        memcpy(name, entry->d_name,
               strlen(name)); /* NOLINT(bugprone-not-null-terminated-result): same length */
        found = true;
    }
    closedir(folder);
    return status;
}

static blitref_status find_file(const char *from, const char *written, char **path, blitref_error *err) {
    const int folder = from && !is_absolute(written) ? (int)(blitref_path_name(from) - from) : 0;
    *path = blitref_format("%.*s%s", folder, from ? from : "", written);
    if (!*path)
        return blitref_fail_memory(err);
    if (access(*path, F_OK) == 0)
        return BLITREF_OK;
    for (char *name = *path + folder;;) {
        char *end = name + strcspn(name, "/\\");
        const bool last = *end == '\0';
        *end = '\0';
        const blitref_status status = end == name ? BLITREF_OK : match_case(*path, name, err);
        if (status != BLITREF_OK) {
            free(*path);
            *path = NULL;
        }
        if (status != BLITREF_OK || last)
            return status;
        *end = '/';
        name = end + 1;
    }
}

blitref_status blitref_path_resolve(const char *from, const char *written, char **path, blitref_error *err) {
    BLITREF_TRY(find_file(from, written, path, err));
    struct stat info;
    if (!from || !*path || stat(*path, &info) != 0 || S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))
        return BLITREF_OK;
    free(*path);
    *path = NULL;
    return blitref_fail(err, BLITREF_ERR_IO,
                        "%s: a file may name a file or a folder, not a stream or a device", written);
}
