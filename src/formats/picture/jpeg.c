#include "formats/picture/jpeg.h"

#include "base/image.h"
#include "formats/picture/orientation.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

enum { MAX_SCANS = 256 }; /* encoders write about ten, and each is a pass over the whole picture */

typedef struct jpeg_reader {
    struct jpeg_decompress_struct info;
    struct jpeg_compress_struct tables; /* only to ask for each quality's table */
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
} jpeg_reader;

static void jump_out(j_common_ptr info) {
    longjmp(((jpeg_reader *)info->client_data)->on_error, 1);
}

/* libjpeg only warns of damage, and makes up the pixels that it lacks. */
static void refuse_damage(j_common_ptr info, int level) {
    const int code = info->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM && code != JWRN_EXTRANEOUS_DATA)
        jump_out(info);
}

static void find_quality(j_compress_ptr tables, blitref_spectrum *spectrum) {
    int32_t least = INT32_MAX;
    for (int32_t quality = 100; quality > 0 && least; quality--) {
        jpeg_set_quality(tables, quality, TRUE);
        int32_t distance = 0;
        for (size_t i = 0; i < BLITREF_BLOCK_SIZE; i++)
            distance += abs(tables->quant_tbl_ptrs[0]->quantval[i] - spectrum->planes[0].steps[i]);
        if (distance < least) {
            least = distance;
            spectrum->quality = quality;
        }
    }
    spectrum->standard_tables = least == 0;
}

static blitref_spectrum_plane plane_shape(const struct jpeg_decompress_struct *info, int32_t index) {
    const bool stored = index < info->num_components;
    const jpeg_component_info *component = &info->comp_info[stored ? index : 0];
    blitref_spectrum_plane plane = {.sample_width = info->max_h_samp_factor / component->h_samp_factor,
                                    .sample_height = info->max_v_samp_factor / component->v_samp_factor,
                                    .across = (int32_t)component->width_in_blocks,
                                    .down = (int32_t)component->height_in_blocks};
    plane.ragged =
        (int32_t)info->image_width % plane.sample_width || (int32_t)info->image_height % plane.sample_height;
    for (size_t i = 0; i < BLITREF_BLOCK_SIZE; i++)
        plane.steps[i] = stored ? component->quant_table->quantval[i] : 1;
    return plane;
}

static size_t row_length(const blitref_spectrum_plane *plane) {
    return (size_t)plane->across * BLITREF_BLOCK_SIZE;
}

static blitref_status read_spectrum(j_decompress_ptr info, blitref_picture *picture, blitref_error *err) {
    jvirt_barray_ptr *arrays = jpeg_read_coefficients(info);
    for (int32_t c = 0; c < info->num_components; c++)
        if (!info->comp_info[c].quant_table)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "jpeg: component %d is in no scan", c + 1);
    blitref_spectrum shape = {.ycbcr = info->jpeg_color_space != JCS_RGB,
                              .unit_width = info->max_h_samp_factor * BLITREF_BLOCK_SIDE,
                              .unit_height = info->max_v_samp_factor * BLITREF_BLOCK_SIDE};
    size_t count = 0;
    for (int32_t c = 0; c < 3; c++) {
        shape.planes[c] = plane_shape(info, c);
        count += row_length(&shape.planes[c]) * (size_t)shape.planes[c].down;
    }
    picture->lossy = calloc(1, sizeof shape + count * sizeof(int16_t));
    if (!picture->lossy)
        return blitref_fail_memory(err);
    *picture->lossy = shape;
    int16_t *next = (int16_t *)(picture->lossy + 1);
    for (int32_t c = 0; c < 3; c++) {
        blitref_spectrum_plane *plane = &picture->lossy->planes[c];
        plane->blocks = next;
        for (JDIMENSION row = 0; row < (JDIMENSION)plane->down; row++, next += row_length(plane))
            if (c < info->num_components)
                memcpy(next, info->mem->access_virt_barray((j_common_ptr)info, arrays[c], row, 1, FALSE)[0],
                       row_length(plane) * sizeof *next);
    }
    return BLITREF_OK;
}

static int32_t orientation_of(j_decompress_ptr info) {
    for (jpeg_saved_marker_ptr marker = info->marker_list; marker; marker = marker->next)
        if (marker->data_length >= 4 && memcmp(marker->data, "Exif", 4) == 0)
            return blitref_exif_orientation(marker->data, marker->data_length);
    return 0;
}

static blitref_status read_picture(j_decompress_ptr info, blitref_picture *picture, blitref_error *err) {
    jpeg_save_markers(info, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(info, TRUE);
    if (info->num_components != 1 && info->num_components != 3)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "jpeg: it has %d components, as CMYK does; save it as RGB or grey",
                            info->num_components);
    BLITREF_TRY(blitref_picture_create(info->image_width, info->image_height, false, picture, err));
    info->out_color_space = JCS_EXT_RGBA;
    info->buffered_image = TRUE; /* keeps the coefficients, so that one reading gives both */
    jpeg_start_decompress(info);
    while (jpeg_consume_input(info) != JPEG_REACHED_EOI)
        if (info->input_scan_number > MAX_SCANS)
            return blitref_fail(err, BLITREF_ERR_LIMIT, "jpeg: more than %d scans", MAX_SCANS);
    jpeg_start_output(info, info->input_scan_number);
    while (info->output_scanline < info->output_height)
        jpeg_read_scanlines(
            info, (JSAMPROW[]){blitref_image_at(&picture->image, 0, (int32_t)info->output_scanline)}, 1);
    jpeg_finish_output(info);
    return read_spectrum(info, picture, err);
}

static blitref_status read_guarded(jpeg_reader *reader, const uint8_t *data, size_t size,
                                   blitref_picture *picture, blitref_error *err) {
    if (setjmp(reader->on_error)) {
        if (reader->errors.msg_code == JERR_OUT_OF_MEMORY)
            return blitref_fail_memory(err);
        char message[JMSG_LENGTH_MAX];
        reader->errors.format_message((j_common_ptr)&reader->info, message);
        return blitref_fail(err, BLITREF_ERR_FORMAT, "jpeg: %s", message);
    }
    jpeg_create_decompress(&reader->info);
    jpeg_mem_src(&reader->info, data, (unsigned long)size);
    BLITREF_TRY(read_picture(&reader->info, picture, err));
    jpeg_create_compress(&reader->tables);
    find_quality(&reader->tables, picture->lossy);
    picture->storage = BLITREF_STORED_LOSSY;
    return blitref_picture_orient(picture, orientation_of(&reader->info), err);
}

static void start_reader(jpeg_reader *reader) {
    *reader = (jpeg_reader){0};
    reader->info.err = reader->tables.err = jpeg_std_error(&reader->errors);
    reader->info.client_data = reader->tables.client_data = reader;
    reader->errors.error_exit = jump_out;
    reader->errors.emit_message = refuse_damage;
}

static int64_t measure_guarded(jpeg_reader *reader, const uint8_t *data, size_t size) {
    if (setjmp(reader->on_error))
        return 0;
    jpeg_create_decompress(&reader->info);
    jpeg_mem_src(&reader->info, data, (unsigned long)size);
    jpeg_read_header(&reader->info, TRUE);
    return (int64_t)reader->info.image_width * reader->info.image_height;
}

int64_t blitref_jpeg_pixels(const uint8_t *data, size_t size) {
    jpeg_reader reader;
    start_reader(&reader);
    const int64_t pixels = measure_guarded(&reader, data, size);
    jpeg_destroy_decompress(&reader.info);
    return pixels;
}

blitref_status blitref_jpeg_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                   blitref_error *err) {
    *picture = (blitref_picture){0};
    jpeg_reader reader;
    start_reader(&reader);
    const blitref_status status = read_guarded(&reader, data, size, picture, err);
    jpeg_destroy_decompress(&reader.info);
    jpeg_destroy_compress(&reader.tables);
    if (status != BLITREF_OK)
        blitref_picture_free(picture);
    return status;
}
