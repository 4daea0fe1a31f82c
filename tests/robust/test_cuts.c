/* Each fixture, cut at each length, is an error or gives what the whole file gives. */
#include "formats/scene_file/read.h"
#include "formats/sylpheed/archive.h"
#include "formats/sylpheed/fields.h"
#include "support/check.h"
#include "support/scratch.h"

#include <glob.h>
#include <libdeflate.h>

/* A large file is cut at every length near its two ends, and at about MIDDLE_CUTS between them. */
enum { END_BYTES = 300, MIDDLE_CUTS = 200 };

/* `sum` stands for what was read. */
typedef blitref_status (*reader)(const uint8_t *data, size_t size, uint64_t *sum, blitref_error *err);

static blitref_status read_picture(const uint8_t *data, size_t size, uint64_t *sum, blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_decode(data, size, &picture, err));
    *sum = libdeflate_crc32(0, picture.image.pixels, (size_t)(picture.image.stride * picture.image.height));
    blitref_picture_free(&picture);
    return BLITREF_OK;
}

static blitref_status read_layout(const uint8_t *data, size_t size, uint64_t *sum, blitref_error *err) {
    blitref_layout layout;
    BLITREF_TRY(blitref_layout_read(data, size, &layout, err));
    *sum = layout.object_count; /* the list of resources may end with the file, as other tools allow */
    blitref_layout_free(&layout);
    return BLITREF_OK;
}

static blitref_status read_font(const uint8_t *data, size_t size, uint64_t *sum, blitref_error *err) {
    blitref_font font;
    BLITREF_TRY(blitref_font_read(data, size, &font, err));
    *sum = font.count;
    blitref_font_free(&font);
    return BLITREF_OK;
}

static blitref_status read_index(const uint8_t *data, size_t size, uint64_t *sum, blitref_error *err) {
    blitref_archive *archive = calloc(1, sizeof *archive);
    assert_non_null(archive);
    const blitref_status status = blitref_index_read(data, size, archive, err);
    *sum = blitref_archive_count(archive);
    blitref_archive_free(archive);
    return status;
}

static blitref_status read_json(const uint8_t *data, size_t size, uint64_t *sum, blitref_error *err) {
    json_t *root;
    BLITREF_TRY(blitref_json_parse((const char *)data, size, &root, err));
    *sum = json_object_size(root);
    json_decref(root);
    return BLITREF_OK;
}

static void cut_file(const char *path, reader read) {
    const blitref_buffer file = test_read(path);
    blitref_error err;
    uint64_t whole = 0, sum = 0;
    assert_ok(read((const uint8_t *)file.data, file.size, &whole, &err));
    const size_t stride = file.size / MIDDLE_CUTS | 1;
    for (size_t size = 0; size < file.size; size++) {
        if (size > END_BYTES && size + END_BYTES < file.size && size % stride)
            continue;
        /* A block of its own, so that a sanitizer sees a read past the cut. */
        uint8_t *cut = memcpy(malloc(size + !size), file.data, size);
        err = (blitref_error){0};
        const blitref_status status = read(cut, size, &sum, &err);
        free(cut);
        if (status == BLITREF_OK ? sum != whole : !*err.message)
            test_fail("%s, cut to %zu of %zu bytes, gives no error", path, size, file.size);
    }
    free(file.data);
}

static void cut_files(const char *pattern, reader read) {
    glob_t found;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        cut_file(found.gl_pathv[i], read);
    globfree(&found);
}

TEST(pictures) {
    cut_files(TEST_DATA "/small/*.{png,bmp,jpg,dds}", read_picture);
}

TEST(sylpheed_files) {
    cut_files(TEST_DATA "/sylpheed/*/*.{t32,tbm}", read_picture);
    cut_files(TEST_DATA "/sylpheed/*/*.{prt,rat}", read_layout);
    cut_files(TEST_DATA "/sylpheed/*/*.fnt", read_font);
    cut_files(TEST_DATA "/sylpheed/*/*.pak", read_index);
}

TEST(json_files) {
    cut_files(TEST_DATA "/small/*.json", read_json);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pictures), cmocka_unit_test(sylpheed_files),
                                       cmocka_unit_test(json_files)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
