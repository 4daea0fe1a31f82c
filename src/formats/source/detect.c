/* Telling a recording from a still, by its name or its first bytes. */
#include "base/reader.h"
#include "formats/files/file.h"
#include "formats/files/kind.h"
#include "formats/files/numbered.h"
#include "formats/files/walk.h"
#include "formats/picture/other.h"
#include "formats/source/reader.h"
#include "formats/source/source.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_GIF_EXTRAS = 1 << 24 }; /* bytes of comments and metadata */

/* A GIF of one picture takes under 2 bytes a pixel. */
static bool gif_moves(const char *path, const uint8_t *head) {
    const size_t pixels = (size_t)(head[6] | head[7] << 8) * (size_t)(head[8] | head[9] << 8);
    blitref_buffer file;
    const bool still = blitref_file_read(path, 2 * pixels + MAX_GIF_EXTRAS, &file, NULL) == BLITREF_OK &&
                       blitref_is_still_gif((const uint8_t *)file.data, file.size);
    free(file.data);
    return !still;
}

/* The chunk that counts an animation's frames comes before the pixels. */
bool blitref_is_animated_png(const char *path) {
    char signature[4];
    if (blitref_file_head(path, signature, 4) != 4 || memcmp(signature, "\x89PNG", 4) != 0)
        return false;
    FILE *stream = fopen(path, "rb");
    uint8_t chunk[12];
    uint32_t frames = 0;
    for (int64_t at = 8; stream && !frames && fseeko(stream, at, SEEK_SET) == 0 &&
                         fread(chunk, sizeof chunk, 1, stream) == 1 && memcmp(chunk + 4, "IDAT", 4) != 0;) {
        blitref_reader r = {.data = chunk, .size = sizeof chunk, .big_endian = true};
        at += (int64_t)sizeof chunk + blitref_read_u32(&r);
        blitref_take(&r, 4);
        frames = memcmp(chunk + 4, "acTL", 4) == 0 ? blitref_read_u32(&r) : 0;
    }
    if (stream)
        fclose(stream);
    return frames > 1;
}

static bool has_video_header(const uint8_t *head) {
    static const struct {
        size_t at;
        const char *bytes;
    } marks[] = {{0, "\x1a\x45\xdf\xa3"}, {4, "ftyp"}, {8, "AVI "}, {0, "FLV\x01"},
                 {0, "YUV4MPEG2"},        {0, "OggS"}, {0, "DKIF"}, {0, "nut/multimedia"},
                 {0, "\x30\x26\xb2\x75"}};
    for (size_t i = 0; i < BLITREF_COUNT(marks); i++)
        if (memcmp(head + marks[i].at, marks[i].bytes, strlen(marks[i].bytes)) == 0)
            return true;
    return false;
}

bool blitref_path_moves(const char *path) {
    const blitref_named_kind kind = blitref_kind_by_name(path);
    if (strcmp(path, "-") == 0 || kind == BLITREF_NAMED_VIDEO || kind == BLITREF_NAMED_VIDEO_OR_TEXT)
        return true;
    if (access(path, F_OK) != 0)
        return blitref_is_pattern(path);
    if (blitref_is_folder(path) || kind == BLITREF_NAMED_RAW_FRAMES)
        return true;
    uint8_t head[32] = {0};
    blitref_file_head(path, head, sizeof head);
    return memcmp(head, "GIF8", 4) == 0 ? gif_moves(path, head)
                                        : has_video_header(head) || blitref_is_animated_png(path);
}

bool blitref_pair_moves(const char *a, const char *b, bool folders_move) {
    return (folders_move || !blitref_is_folder(a) || !blitref_is_folder(b)) && blitref_path_moves(a) &&
           blitref_path_moves(b);
}
