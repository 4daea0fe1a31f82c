#include "formats/files/kind.h"

#include "formats/files/path.h"

static const char *const extensions[][24] = {
    [BLITREF_NAMED_PICTURE] = {".png",  ".bmp", ".dib", ".dds", ".jpg",  ".jpeg", ".jpe",
                               ".jfif", ".tga", ".gif", ".tif", ".tiff", ".webp", ".ppm",
                               ".pgm",  ".pbm", ".pnm", ".pam", ".pcx",  ".qoi"},
    [BLITREF_NAMED_VIDEO] = {".mkv",  ".mp4", ".m4v",  ".mov",  ".webm", ".avi",   ".flv", ".wmv",
                             ".ogv",  ".nut", ".ivf",  ".apng", ".y4m",  ".m2ts",  ".mpg", ".mpeg",
                             ".h264", ".264", ".hevc", ".h265", ".265",  ".mjpeg", ".mjpg"},
    [BLITREF_NAMED_VIDEO_OR_TEXT] = {".ts", ".mts"},
    [BLITREF_NAMED_RAW_FRAMES] = {".rgb", ".raw"},
};

blitref_named_kind blitref_kind_by_name(const char *path) {
    for (size_t kind = 0; kind < BLITREF_COUNT(extensions); kind++)
        for (size_t i = 0; i < BLITREF_COUNT(extensions[kind]) && extensions[kind][i]; i++)
            if (blitref_path_has_extension(path, extensions[kind][i]))
                return (blitref_named_kind)kind;
    return BLITREF_NAMED_NOTHING;
}
