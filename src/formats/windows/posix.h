/* What blitref uses of POSIX that mingw-w64 lacks, or has with another meaning.
 * The build includes this before every file above the renderer core. */
#ifndef BLITREF_FORMATS_WINDOWS_POSIX_H
#define BLITREF_FORMATS_WINDOWS_POSIX_H

/* First, so that the names below do not change these declarations. */
#include <dirent.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The C library's own has no room for a file's identity, by which an output is told from an input. */
struct blitref_stat {
    uint64_t st_dev, st_ino;
    int64_t st_size;
    unsigned st_mode;
};

/* files.c */
int blitref_stat(const char *path, struct blitref_stat *info);
int blitref_lstat(const char *path, struct blitref_stat *info);
int blitref_fstat(int descriptor, struct blitref_stat *info);
FILE *blitref_fopen(const char *path, const char *mode);
FILE *blitref_tmpfile(void);
int blitref_rename(const char *from, const char *to);
/* With forward slashes. The file need not exist, and links are not followed. */
char *blitref_full_path(const char *path);
int blitref_scandir(const char *path, struct dirent ***entries, int (*wanted)(const struct dirent *),
                    int (*order)(const struct dirent **, const struct dirent **));

/* text.c */
void *blitref_memmem(const void *bytes, size_t size, const void *sought, size_t length);
char *blitref_strcasestr(const char *text, const char *sought);
char *blitref_strndup(const char *text, size_t most);
double blitref_strtod_plain(const char *text, char **end);

#undef stat
#undef fstat
#define stat blitref_stat
#define lstat blitref_lstat
#define fstat blitref_fstat
#define fopen blitref_fopen
#define tmpfile blitref_tmpfile
#define rename blitref_rename
#define realpath(path, into) blitref_full_path(path)
#define scandir blitref_scandir
#define mkdir(path, mode) mkdir(path)
#define fchmod(descriptor, mode) ((void)0) /* a new file takes its folder's permissions */

#define memmem blitref_memmem
#define strcasestr blitref_strcasestr
#define strndup blitref_strndup

/* The only locale that is asked for is "C". */
#define locale_t int
#define newlocale(mask, name, base) 1
#define freelocale(locale) ((void)0)
#define strtod_l(text, end, locale) blitref_strtod_plain(text, end)

#endif
