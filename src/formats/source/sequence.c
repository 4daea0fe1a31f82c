/* Numbered pictures: all of a folder, or those that a pattern such as dir/%04d.png names. */
#include "base/array.h"
#include "base/engine.h"
#include "base/text.h"
#include "formats/files/kind.h"
#include "formats/files/numbered.h"
#include "formats/files/path.h"
#include "formats/source/reader.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_BATCH = 8 };

#define DIGITS "0123456789"

typedef struct sequence {
    blitref_frame_reader reader;
    char *folder;
    char **names;
    size_t count, capacity;
    size_t batch_first, batch_count, batch_size; /* a batch is decoded in parallel */
    blitref_picture batch[MAX_BATCH];
    blitref_error errors[MAX_BATCH];
} sequence;

static bool is_numbered_picture(const char *name) {
    return name[0] != '.' && strpbrk(name, DIGITS) && blitref_kind_by_name(name) == BLITREF_NAMED_PICTURE;
}

/* Runs of digits compare by value, whatever their padding. With `shape_only` they all count as equal. */
static int compare_names(const char *a, const char *b, bool shape_only) {
    while (*a && *b) {
        if (!isdigit((uint8_t)*a) || !isdigit((uint8_t)*b)) {
            if (blitref_ascii_lower(*a) != blitref_ascii_lower(*b))
                break;
            a++, b++;
            continue;
        }
        a += strspn(a, "0");
        b += strspn(b, "0");
        const size_t a_digits = strspn(a, DIGITS), b_digits = strspn(b, DIGITS);
        const int order = a_digits != b_digits ? (a_digits < b_digits ? -1 : 1) : strncmp(a, b, a_digits);
        if (order && !shape_only)
            return order;
        a += a_digits;
        b += b_digits;
    }
    return (uint8_t)blitref_ascii_lower(*a) - (uint8_t)blitref_ascii_lower(*b);
}

static int by_number(const void *a, const void *b) {
    return compare_names(*(char *const *)a, *(char *const *)b, false);
}

static blitref_status list_folder(sequence *s, const char *pattern, blitref_error *err) {
    const blitref_numbered numbered = blitref_numbered_parse(pattern ? pattern : "");
    DIR *folder = opendir(*s->folder ? s->folder : ".");
    if (!folder)
        return blitref_fail(err, BLITREF_ERR_IO, "cannot open: %s", strerror(errno));
    blitref_status status = BLITREF_OK;
    for (const struct dirent *entry; status == BLITREF_OK && (entry = readdir(folder));) {
        if (!(numbered.number ? blitref_numbered_fits(&numbered, entry->d_name)
                              : is_numbered_picture(entry->d_name)))
            continue;
        status = BLITREF_RESERVE(s->names, s->capacity, s->count + 1, err);
        if (status == BLITREF_OK && !(s->names[s->count++] = strdup(entry->d_name)))
            status = blitref_fail_memory(err);
    }
    closedir(folder);
    return status;
}

static blitref_status put_in_order(sequence *s, blitref_error *err) {
    if (s->count == 0)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "holds no numbered pictures");
    qsort(s->names, s->count, sizeof *s->names, by_number);
    for (size_t i = 1; i < s->count; i++)
        if (compare_names(s->names[i - 1], s->names[i], true) || !by_number(s->names + i - 1, s->names + i))
            return blitref_fail(
                err, BLITREF_ERR_FORMAT,
                "%s and %s are not of one sequence; name it with a pattern such as frame%%d.png",
                s->names[i - 1], s->names[i]);
    s->reader.info.expected_frames = (int64_t)s->count;
    return BLITREF_OK;
}

/* A picture's error waits until its frame is asked for. */
static blitref_status load_picture(void *context, size_t slot, int32_t thread, blitref_error *err) {
    (void)thread;
    sequence *s = context;
    char *path = blitref_format("%s%s", s->folder, s->names[s->batch_first + slot]);
    if (!path)
        return blitref_fail_memory(err);
    blitref_picture_free(&s->batch[slot]);
    s->errors[slot].status = blitref_picture_load(path, &s->batch[slot], &s->errors[slot]);
    free(path);
    return BLITREF_OK;
}

static void take_picture(const blitref_picture *picture, blitref_source_info *info, blitref_image *image) {
    *image = picture->image;
    if (info->width) /* the first frame speaks for all */
        return;
    info->noisy = picture->storage == BLITREF_STORED_LOSSY;
    info->paletted = picture->storage == BLITREF_STORED_PALETTE;
    info->lossy = info->noisy || info->paletted;
}

static blitref_status next_frame(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                 blitref_error *err) {
    sequence *s = (sequence *)reader;
    const size_t index = (size_t)stored->frame.index;
    if (index >= s->count)
        return BLITREF_OK;
    if (index >= s->batch_first + s->batch_count) {
        s->batch_first = index;
        s->batch_count = s->count - index < s->batch_size ? s->count - index : s->batch_size;
        BLITREF_TRY(
            blitref_parallel_for(s->batch_count, (int32_t)s->batch_count, load_picture, s, NULL, err));
    }
    const blitref_error *failure = &s->errors[index - s->batch_first];
    /* A recorder that was stopped leaves its last file half written. */
    if (failure->status == BLITREF_ERR_FORMAT && index > 0 && index + 1 == s->count)
        reader->info.cut_off = true;
    else if (failure->status != BLITREF_OK)
        return blitref_fail(err, failure->status, "%s", failure->message);
    else
        take_picture(&s->batch[index - s->batch_first], &reader->info, &stored->frame.image);
    return BLITREF_OK;
}

static void close_sequence(blitref_frame_reader *reader) {
    sequence *s = (sequence *)reader;
    for (size_t i = 0; i < MAX_BATCH; i++)
        blitref_picture_free(&s->batch[i]);
    for (size_t i = 0; i < s->count; i++)
        free(s->names[i]);
    free(s->names);
    free(s->folder);
    free(s);
}

blitref_status blitref_sequence_open(const char *path, bool is_folder, int32_t threads,
                                     blitref_frame_reader **reader, blitref_error *err) {
    sequence *s = calloc(1, sizeof *s);
    if (!s)
        return blitref_fail_memory(err);
    s->reader = (blitref_frame_reader){
        {.kind = BLITREF_SOURCE_SEQUENCE}, .next = next_frame, .close = close_sequence, .seeks = true};
    *reader = &s->reader;
    s->batch_size = threads < MAX_BATCH ? (size_t)threads : MAX_BATCH;
    const char *pattern = is_folder ? NULL : blitref_path_name(path);
    s->folder = pattern ? strndup(path, (size_t)(pattern - path))
                        : blitref_format("%s%s", path, *blitref_path_name(path) ? "/" : "");
    if (!s->folder)
        return blitref_fail_memory(err);
    BLITREF_TRY(list_folder(s, pattern, err));
    return put_in_order(s, err);
}
