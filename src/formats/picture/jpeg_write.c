#include "formats/picture/jpeg.h"

#include "base/image.h"
#include "formats/files/file.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

typedef struct jpeg_writer {
    struct jpeg_compress_struct info;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
} jpeg_writer;

static void jump_out(j_common_ptr info) {
    longjmp(((jpeg_writer *)info->client_data)->on_error, 1);
}

static bool write_guarded(jpeg_writer *writer, const blitref_image *image, int32_t quality, FILE *stream) {
    static const J_COLOR_SPACE spaces[] = {
        [BLITREF_RGBA] = JCS_EXT_RGBX, [BLITREF_BGRA] = JCS_EXT_BGRX, [BLITREF_RGB] = JCS_RGB};
    struct jpeg_compress_struct *info = &writer->info;
    if (setjmp(writer->on_error))
        return false;
    jpeg_create_compress(info);
    jpeg_stdio_dest(info, stream);
    info->image_width = (JDIMENSION)image->width;
    info->image_height = (JDIMENSION)image->height;
    info->input_components = (int)blitref_pixel_bytes(image->format);
    info->in_color_space = spaces[image->format];
    jpeg_set_defaults(info);
    jpeg_set_quality(info, quality, TRUE);
    info->optimize_coding = TRUE;
    jpeg_start_compress(info, TRUE);
    for (int32_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(info, (JSAMPROW[]){blitref_image_at(image, 0, y)}, 1);
    jpeg_finish_compress(info);
    return true;
}

blitref_status blitref_jpeg_encode(const blitref_image *image, int32_t quality, blitref_buffer *jpeg,
                                   blitref_error *err) {
    FILE *stream = blitref_spool_open(jpeg);
    if (!stream)
        return blitref_fail_memory(err);
    jpeg_writer writer = {.info.client_data = &writer};
    writer.info.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = jump_out;
    const bool written = write_guarded(&writer, image, quality, stream);
    jpeg_destroy_compress(&writer.info);
    return blitref_spool_close(stream, jpeg) && written ? BLITREF_OK : blitref_fail_memory(err);
}
