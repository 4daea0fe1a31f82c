#include "formats/files/file.h"

#include "formats/files/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16, NAME_ATTEMPTS = 1000 };

blitref_status blitref_fail_errno(blitref_error *err, const char *path, const char *action) {
    return blitref_fail(err, BLITREF_ERR_IO, "%s: cannot %s: %s", path, action, strerror(errno));
}

static blitref_status read_stream(FILE *stream, const char *path, size_t limit, blitref_buffer *content,
                                  blitref_error *err) {
    struct stat info;
    uint64_t expected =
        fstat(fileno(stream), &info) == 0 && S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;
    while (expected <= limit) {
        if (feof(stream)) {
            content->data[content->size] =
                '\0'; /* NOLINT(clang-analyzer-core.NullDereference): read at least once */
            return BLITREF_OK;
        }
        BLITREF_TRY(BLITREF_RESERVE(content->data, content->capacity, (size_t)expected + READ_STEP, err));
        content->size +=
            fread(content->data + content->size, 1, (size_t)expected + READ_STEP - 1 - content->size, stream);
        if (ferror(stream))
            return blitref_fail_errno(err, path, "read");
        expected = content->size;
    }
    return blitref_fail(err, BLITREF_ERR_LIMIT, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

blitref_status blitref_file_read(const char *path, size_t limit, blitref_buffer *content,
                                 blitref_error *err) {
    *content = (blitref_buffer){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return blitref_fail_errno(err, path, "open");
    const blitref_status status = read_stream(stream, path, limit, content, err);
    fclose(stream);
    if (status != BLITREF_OK) {
        free(content->data);
        *content = (blitref_buffer){0};
    }
    return status;
}

FILE *blitref_spool_open(blitref_buffer *content) {
    *content = (blitref_buffer){0};
#ifdef _WIN32
    return tmpfile();
#else
    return open_memstream(&content->data, &content->size);
#endif
}

bool blitref_spool_close(FILE *stream, blitref_buffer *content) {
    bool whole = fflush(stream) == 0 && !ferror(stream);
#ifdef _WIN32
    rewind(stream);
    whole = whole && read_stream(stream, "", SIZE_MAX, content, NULL) == BLITREF_OK;
#endif
    return fclose(stream) == 0 && whole && content->data;
}

/* A failure here shows when the file itself is opened. */
static void make_folders_of(char *path) {
    for (char *slash = path; (slash = strpbrk(slash + 1, BLITREF_SLASHES));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* Not mkstemp: its file is private, where an output should follow the umask. */
static void open_temporary(blitref_output *output) {
    const int folder = (int)(blitref_path_name(output->path) - output->path);
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        free(output->temporary);
        output->temporary =
            blitref_format("%.*s.blitref-%ld-%d.part", folder, output->path, (long)getpid(), attempt);
        if (!output->temporary)
            return;
        output->stream = fopen(output->temporary, "w+bx");
        if (!output->stream && errno == ENOENT && attempt == 0)
            make_folders_of(output->path);
        else if (output->stream || errno != EEXIST)
            return;
    }
}

static void release(blitref_output *output) {
    free(output->path);
    free(output->temporary);
    *output = (blitref_output){0};
}

blitref_status blitref_output_open(const char *path, blitref_output *output, blitref_error *err) {
    *output = (blitref_output){0};
    if (!*path)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the output's name is empty");
    struct stat info;
    const bool exists = stat(path, &info) == 0, replaces = exists && S_ISREG(info.st_mode);
    /* A symbolic link keeps leading to the file, and the file keeps its permissions. */
    output->path = replaces ? realpath(path, NULL) : strdup(path);
    if (output->path && exists && !replaces)
        output->stream = fopen(path, "wb");
    else if (output->path)
        open_temporary(output);
    if (!output->stream) {
        blitref_fail_errno(err, path, "write");
        release(output);
        return BLITREF_ERR_IO;
    }
    if (replaces)
        fchmod(fileno(output->stream), info.st_mode & 0777);
    return BLITREF_OK;
}

blitref_status blitref_output_close(blitref_output *output, blitref_status status, blitref_error *err) {
    const bool written = !ferror(output->stream), closed = fclose(output->stream) == 0;
    if (status == BLITREF_OK &&
        (!written || !closed || (output->temporary && rename(output->temporary, output->path) != 0)))
        status = blitref_fail_errno(err, output->path, "write");
    if (status != BLITREF_OK && output->temporary)
        remove(output->temporary);
    release(output);
    return status;
}

blitref_status blitref_file_write(const char *path, const void *data, size_t size, blitref_error *err) {
    blitref_output output;
    BLITREF_TRY(blitref_output_open(path, &output, err));
    fwrite(data, 1, size, output.stream);
    return blitref_output_close(&output, BLITREF_OK, err);
}

blitref_status blitref_output_check(const char *output, const char *input, blitref_error *err) {
    struct stat out, in;
    if (stat(output, &out) == 0 && S_ISREG(out.st_mode) && stat(input, &in) == 0 && out.st_dev == in.st_dev &&
        out.st_ino == in.st_ino)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%s: this is an input; choose another name for the output", output);
    return BLITREF_OK;
}
