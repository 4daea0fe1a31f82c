#include "formats/windows/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <windows.h>

#undef fopen

static int fail(void) {
    const DWORD code = GetLastError();
    errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
    return -1;
}

static int describe(HANDLE file, struct blitref_stat *info) {
    BY_HANDLE_FILE_INFORMATION found;
    *info = (struct blitref_stat){.st_mode = S_IFCHR};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return 0;
    if (!GetFileInformationByHandle(file, &found))
        return fail();
    *info = (struct blitref_stat){
        .st_dev = found.dwVolumeSerialNumber,
        .st_ino = (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow,
        .st_size = (int64_t)((uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow),
        .st_mode = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG,
    };
    return 0;
}

int blitref_stat(const char *path, struct blitref_stat *info) {
    HANDLE file = CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return fail();
    const int result = describe(file, info);
    CloseHandle(file);
    return result;
}

int blitref_lstat(const char *path, struct blitref_stat *info) {
    const int result = blitref_stat(path, info);
    if (result == 0 && GetFileAttributesA(path) & FILE_ATTRIBUTE_REPARSE_POINT)
        info->st_mode = 0;
    return result;
}

int blitref_fstat(int descriptor, struct blitref_stat *info) {
    return describe((HANDLE)_get_osfhandle(descriptor), info); /* NOLINT(performance-no-int-to-ptr) */
}

static FILE *create(const char *path, int flags) {
    const int descriptor = open(path, O_RDWR | O_CREAT | O_BINARY | flags, S_IREAD | S_IWRITE);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
}

FILE *blitref_fopen(const char *path, const char *mode) {
    if (strcmp(path, "/dev/stdin") == 0)
        return fdopen(dup(STDIN_FILENO), mode);
    return strchr(mode, 'x') ? create(path, O_EXCL) : fopen(path, mode);
}

/* The C library's own writes in the drive's root, where few users may. */
FILE *blitref_tmpfile(void) {
    char folder[MAX_PATH], path[MAX_PATH];
    const bool named = GetTempPathA(sizeof folder, folder) && GetTempFileNameA(folder, "blt", 0, path);
    return named ? create(path, O_TEMPORARY) : NULL;
}

int blitref_rename(const char *from, const char *to) {
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : fail();
}

char *blitref_full_path(const char *path) {
    char *full = _fullpath(NULL, path, 0);
    for (char *slash = full; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return full;
}

static bool append(struct dirent ***entries, int *count, const struct dirent *entry) {
    struct dirent **grown = realloc(*entries, ((size_t)*count + 1) * sizeof(struct dirent *));
    if (!grown)
        return false;
    *entries = grown;
    grown[*count] = malloc(sizeof *entry);
    if (!grown[*count])
        return false;
    *grown[(*count)++] = *entry;
    return true;
}

int blitref_scandir(const char *path, struct dirent ***entries, int (*wanted)(const struct dirent *),
                    int (*order)(const struct dirent **, const struct dirent **)) {
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    *entries = NULL;
    int count = 0;
    bool whole = true;
    for (const struct dirent *entry; whole && (entry = readdir(folder));)
        whole = !wanted(entry) || append(entries, &count, entry);
    closedir(folder);
    if (!whole) {
        while (count > 0)
            free((*entries)[--count]);
        free(*entries);
        return -1;
    }
    if (count > 0)
        qsort(*entries, (size_t)count, sizeof(struct dirent *), (int (*)(const void *, const void *))order);
    return count;
}
