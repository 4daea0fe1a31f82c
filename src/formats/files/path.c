#include "formats/files/path.h"

#include "base/array.h"
#include "formats/files/unique.h"
#include "formats/text/json_values.h"

#include <dirent.h>
#include <pthread.h>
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

/* For each name in lower case, the files that have it; of those like `only`, unless that is NULL. */
static json_t *list_folder(const char *path, const char *only) {
    json_t *listing = json_object();
    DIR *folder = opendir(*path ? path : ".");
    for (const struct dirent *entry; folder && listing && (entry = readdir(folder));) {
        if (only && strcasecmp(entry->d_name, only) != 0)
            continue;
        char *key = blitref_name_fold(entry->d_name);
        json_t *alike = json_object_get(listing, key);
        alike = alike ? json_incref(alike) : json_array();
        if (json_object_set_new_nocheck(listing, key,
                                        blitref_json_push(alike, json_string_nocheck(entry->d_name))) != 0) {
            json_decref(listing);
            listing = NULL;
        }
        free(key);
    }
    if (folder)
        closedir(folder);
    return listing;
}

static const json_t *listing_of(json_t *listings, const char *folder, const char *only) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!json_object_get(listings, folder))
        json_object_set_new_nocheck(listings, folder, list_folder(folder, only));
    const json_t *listing = json_object_get(listings, folder);
    pthread_mutex_unlock(&lock);
    return listing;
}

/* Gives `name`, the last part of `path`, the letter case that it has in its folder. */
static blitref_status match_case(json_t *listings, char *path, char *name, blitref_error *err) {
    if (access(path, F_OK) == 0)
        return BLITREF_OK;
    char *folder = strndup(path, (size_t)(name - path)), *key = blitref_name_fold(name);
    json_t *own = listings ? NULL : json_object();
    const json_t *listing =
        folder && key ? listing_of(listings ? listings : own, folder, listings ? NULL : name) : NULL;
    const json_t *alike = json_object_get(listing, key);
    blitref_status status = listing ? BLITREF_OK : blitref_fail_memory(err);
    if (alike)
        strcpy(name, json_string_value(json_array_get(alike, 0)));
    if (json_array_size(alike) > 1)
        status =
            blitref_fail(err, BLITREF_ERR_IO, "%s and %s differ only in letter case; write the name exactly",
                         path, json_string_value(json_array_get(alike, 1)));
    json_decref(own);
    free(folder);
    free(key);
    return status;
}

static blitref_status find_file(json_t *listings, const char *from, const char *written, char **path,
                                blitref_error *err) {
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
        const blitref_status status = end == name ? BLITREF_OK : match_case(listings, *path, name, err);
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
    return blitref_path_resolve_among(NULL, from, written, path, err);
}

blitref_status blitref_path_resolve_among(json_t *listings, const char *from, const char *written,
                                          char **path, blitref_error *err) {
    BLITREF_TRY(find_file(listings, from, written, path, err));
    struct stat info;
    if (!from || !*path || stat(*path, &info) != 0 || S_ISREG(info.st_mode) || S_ISDIR(info.st_mode))
        return BLITREF_OK;
    free(*path);
    *path = NULL;
    return blitref_fail(err, BLITREF_ERR_IO,
                        "%s: a file may name a file or a folder, not a stream or a device", written);
}
