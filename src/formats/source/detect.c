/* Telling a recording from a still, by its name or its first bytes. */
#include "blitref/source.h"
#include "formats/files/kind.h"
#include "formats/files/numbered.h"
#include "formats/files/walk.h"

#include <string.h>
#include <unistd.h>

static bool has_video_header(const char *head, size_t size) {
    static const struct {
        size_t at;
        const char *bytes;
    } marks[] = {
        {0, "\x1a\x45\xdf\xa3"}, {4, "ftyp"}, {8, "AVI "}, {0, "GIF8"},           {0, "FLV\x01"},
        {0, "YUV4MPEG2"},        {0, "OggS"}, {0, "DKIF"}, {0, "nut/multimedia"}, {0, "\x30\x26\xb2\x75"}};
    for (size_t i = 0; i < BLITREF_COUNT(marks); i++)
        if (memcmp(head + marks[i].at, marks[i].bytes, strlen(marks[i].bytes)) == 0)
            return true;
    const char *pixels = memmem(head, size, "IDAT", 4);
    return memcmp(head, "\x89PNG", 4) == 0 &&
           memmem(head, pixels ? (size_t)(pixels - head) : size, "acTL", 4);
}

bool blitref_path_moves(const char *path) {
    const blitref_named_kind kind = blitref_kind_by_name(path);
    if (strcmp(path, "-") == 0 || kind == BLITREF_NAMED_VIDEO || kind == BLITREF_NAMED_VIDEO_OR_TEXT)
        return true;
    if (access(path, F_OK) != 0)
        return blitref_is_pattern(path);
    if (blitref_is_folder(path) || kind == BLITREF_NAMED_RAW_FRAMES)
        return true;
    char head[4096] = {0};
    return has_video_header(head, blitref_file_head(path, head, sizeof head));
}

bool blitref_pair_moves(const char *a, const char *b, bool folders_move) {
    return (folders_move || !blitref_is_folder(a) || !blitref_is_folder(b)) && blitref_path_moves(a) &&
           blitref_path_moves(b);
}
