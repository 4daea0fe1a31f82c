#include "formats/files/walk.h"

#include "formats/files/file.h"
#include "formats/files/path.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool blitref_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool blitref_is_filled_folder(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return blitref_is_folder(path);
    const struct dirent *entry;
    do
        entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    closedir(folder);
    return entry != NULL;
}

bool blitref_is_plain_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

size_t blitref_file_head(const char *path, void *head, size_t size) {
    FILE *stream = blitref_is_plain_file(path) ? fopen(path, "rb") : NULL;
    if (!stream)
        return 0;
    const size_t count = fread(head, 1, size, stream);
    fclose(stream);
    return count;
}

static int is_wanted(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "node_modules") != 0;
}

/* Not alphasort, whose order follows the locale. */
static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static blitref_status walk_entry(const char *folder, const char *name, blitref_visitor visit, void *context,
                                 blitref_error *err) {
    char *path = strcmp(folder, ".") == 0
                     ? strdup(name)
                     : blitref_format("%s%s%s", folder, *blitref_path_name(folder) ? "/" : "", name);
    if (!path)
        return blitref_fail_memory(err);
    struct stat info;
    blitref_status status = BLITREF_OK;
    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
        status = blitref_walk(path, visit, context, err);
    else if (blitref_is_plain_file(path))
        status = visit(context, path, err);
    free(path);
    return status;
}

blitref_status blitref_walk(const char *folder, blitref_visitor visit, void *context, blitref_error *err) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_wanted, by_bytes);
    if (count < 0)
        return blitref_fail_errno(err, folder, "list");
    blitref_status status = BLITREF_OK;
    for (int i = 0; i < count; i++) {
        if (status == BLITREF_OK)
            status = walk_entry(folder, entries[i]->d_name, visit, context, err);
        free(entries[i]);
    }
    free(entries);
    return status;
}

#ifdef _WIN32

char *blitref_path_canonical(const char *path) {
    return blitref_full_path(path);
}

#else

/* The real path of the longest run of folders that exists; `rest` receives what follows it. */
static char *real_start(const char *path, const char **rest) {
    char *start = strdup(path), *real = NULL;
    if (!start)
        return NULL;
    for (char *slash; !real && (slash = strrchr(start, '/'));) {
        *slash = '\0';
        *rest = path + (slash - start);
        real = realpath(slash == start ? "/" : start, NULL);
    }
    free(start);
    if (!real)
        *rest = path;
    return real ? real : realpath(".", NULL);
}

char *blitref_path_canonical(const char *path) {
    const char *rest = path;
    char *real = real_start(path, &rest);
    char *result = real ? calloc(strlen(real) + strlen(rest) + 2, 1) : NULL;
    char *end = result ? stpcpy(result, strcmp(real, "/") == 0 ? "" : real) : NULL;
    free(real);
    for (size_t length; end && *(rest += strspn(rest, "/")); rest += length) {
        length = strcspn(rest, "/");
        if (length == 2 && strncmp(rest, "..", 2) == 0) {
            while (end > result && *--end != '/') {
            }
            *end = '\0';
        } else if (length != 1 || *rest != '.') {
            end += sprintf(end, "/%.*s", (int)length, rest);
        }
    }
    if (result && !*result)
        *result = '/', result[1] = '\0';
    return result;
}

#endif

char *blitref_path_between(const char *from, const char *path) {
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == path[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    blitref_buffer way = {0};
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        blitref_appendf(&way, "../");
    blitref_appendf(&way, "%s", path + shared);
    if (way.failed)
        free(way.data);
    return way.failed ? NULL : way.data;
}

char *blitref_path_relative(const char *from, const char *path) {
    char *start = blitref_path_canonical(from), *goal = blitref_path_canonical(path), *way = NULL;
    /* A goal on another drive is given whole. */
    if (start && goal)
        way = strncmp(start, goal, strcspn(start, "/") + 1) == 0 ? blitref_path_between(start, goal)
                                                                 : strdup(goal);
    free(start);
    free(goal);
    return way;
}
