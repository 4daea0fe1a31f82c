/* Picture files: each format is known by its first bytes. */
#include "formats/picture/picture.h"

#include "base/image.h"
#include "formats/direct3d/dds.h"
#include "formats/files/walk.h"
#include "formats/picture/bmp.h"
#include "formats/picture/jpeg.h"
#include "formats/picture/png.h"
#include "formats/picture/png_chunks.h"
#include "formats/sylpheed/address.h"
#include "formats/sylpheed/magic.h"

#include <stdlib.h>
#include <string.h>

typedef struct picture_format {
    const char *magic;
    blitref_status (*decode)(const uint8_t *data, size_t size, blitref_picture *picture, blitref_error *err);
    int64_t (*pixels)(const uint8_t *data, size_t size);
} picture_format;

static const picture_format formats[] = {
    {"\x89PNG", blitref_png_decode, blitref_png_pixels},
    {"DDS ", blitref_dds_decode, blitref_dds_pixels},
    {"BM", blitref_bmp_decode, blitref_bmp_pixels},
    {"\xff\xd8\xff", blitref_jpeg_decode, blitref_jpeg_pixels},
};

static const picture_format *format_of(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++) {
        const size_t length = strlen(formats[i].magic);
        if (size >= length && memcmp(data, formats[i].magic, length) == 0)
            return &formats[i];
    }
    return NULL;
}

bool blitref_is_picture_file(const char *path) {
    uint8_t start[16];
    const size_t size = blitref_file_head(path, start, sizeof start);
    return format_of(start, size) || blitref_is_bitmap(start, size);
}

int64_t blitref_picture_pixels(const uint8_t *data, size_t size) {
    blitref_bitmap bitmap;
    if (blitref_is_bitmap(data, size) &&
        blitref_bitmap_read(data, size, NULL, &bitmap, NULL, NULL) == BLITREF_OK)
        return (int64_t)bitmap.width * bitmap.height;
    const picture_format *format = format_of(data, size);
    return format ? format->pixels(data, size) : 0;
}

blitref_status blitref_picture_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                      blitref_error *err) {
    *picture = (blitref_picture){0};
    if (blitref_is_bitmap(data, size))
        return blitref_bitmap_read(data, size, NULL, &(blitref_bitmap){.width = 0}, picture, err);
    const picture_format *format = format_of(data, size);
    if (!format)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            size ? "byte 0: not a picture in a known format, such as PNG or BMP"
                                 : "the file is empty");
    const blitref_status status = format->decode(data, size, picture, err);
    if (status != BLITREF_OK)
        blitref_picture_free(picture);
    return status;
}

blitref_status blitref_picture_load(const char *path, blitref_picture *picture, blitref_error *err) {
    *picture = (blitref_picture){0};
    blitref_address at;
    blitref_entry content;
    blitref_status status = blitref_address_fetch(path, &at, &content, err);
    if (status == BLITREF_OK)
        status = blitref_address_locate(&at, blitref_picture_decode(content.data, content.size, picture, err),
                                        err);
    blitref_entry_free(&content);
    blitref_address_free(&at);
    return status;
}

blitref_status blitref_picture_put(const char *path, const blitref_picture *picture, blitref_put_mode mode,
                                   blitref_error *err) {
    blitref_buffer png = {0};
    const blitref_status status = blitref_png_encode(picture, &png, err);
    if (status == BLITREF_OK)
        return blitref_file_put(path, &png, mode, err);
    free(png.data);
    return status;
}

blitref_status blitref_picture_save(const char *path, const blitref_picture *picture, blitref_error *err) {
    BLITREF_TRY(blitref_output_check_kind(path, BLITREF_OUTPUT_PICTURE, err));
    return blitref_picture_put(path, picture, BLITREF_PUT_WRITE, err);
}
