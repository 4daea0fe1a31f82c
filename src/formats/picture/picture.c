/* Picture files: each format is known by its first bytes. */
#include "formats/picture/picture.h"

#include "base/image.h"
#include "formats/address.h"
#include "formats/direct3d/dds.h"
#include "formats/picture/bmp.h"
#include "formats/picture/jpeg.h"
#include "formats/picture/other.h"
#include "formats/picture/png.h"
#include "formats/picture/png_chunks.h"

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
    static const picture_format other = {NULL, blitref_other_decode, blitref_other_pixels};
    return blitref_is_other_picture(data, size) ? &other : NULL;
}

static blitref_item_kind recognise(const blitref_content *content) {
    return format_of(content->data, content->size) ? BLITREF_ITEM_PICTURE : BLITREF_ITEM_OTHER;
}

static int64_t count_pixels(const uint8_t *data, size_t size) {
    return format_of(data, size)->pixels(data, size);
}

static blitref_status decode(const blitref_content *content, blitref_picture *picture, blitref_error *err) {
    const blitref_status status =
        format_of(content->data, content->size)->decode(content->data, content->size, picture, err);
    if (status != BLITREF_OK)
        blitref_picture_free(picture);
    return status;
}

const blitref_format_row blitref_picture_format = {recognise, count_pixels, decode};

static bool is_picture(blitref_item_kind kind) {
    return kind == BLITREF_ITEM_PICTURE || kind == BLITREF_ITEM_SPRITE;
}

bool blitref_is_picture_file(const char *path) {
    blitref_item_kind kind;
    return blitref_format_of_file(path, &kind) && is_picture(kind);
}

int64_t blitref_picture_pixels(const uint8_t *data, size_t size) {
    blitref_item_kind kind;
    const blitref_format_row *format = blitref_format_of(&(blitref_content){data, size}, &kind);
    return is_picture(kind) ? format->pixels(data, size) : 0;
}

blitref_status blitref_content_decode(const blitref_content *content, blitref_picture *picture,
                                      blitref_error *err) {
    *picture = (blitref_picture){0};
    blitref_item_kind kind;
    const blitref_format_row *format = blitref_format_of(content, &kind);
    if (!is_picture(kind))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            content->size ? "byte 0: not a picture in a known format, such as PNG or BMP"
                                          : "the file is empty");
    return format->decode(content, picture, err);
}

blitref_status blitref_picture_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                      blitref_error *err) {
    return blitref_content_decode(&(blitref_content){data, size}, picture, err);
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
