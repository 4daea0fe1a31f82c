/* bench-libpng PICTURE...: encodes the pictures with libpng, in memory, at level 1 and at its default, and
 * prints the seconds and the bytes for one picture as JSON. */
#include <blitref.h>
#include <omp.h>
#include <png.h>

enum { DEFAULT_LEVEL = -1 };

/* NOLINTNEXTLINE(readability-non-const-parameter): libpng gives the type */
static void count_bytes(png_structp png, png_bytep data, size_t size) {
    (void)data;
    *(size_t *)png_get_io_ptr(png) += size;
}

static void encode(const blitref_image *image, int level, size_t *bytes, double *seconds) {
    const double start = omp_get_wtime();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, bytes, count_bytes, NULL);
    png_set_compression_level(png, level);
    png_set_IHDR(png, info, (uint32_t)image->width, (uint32_t)image->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t y = 0; y < image->height; y++)
        png_write_row(png, image->pixels + y * image->stride);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    *seconds += omp_get_wtime() - start;
}

int main(int argc, char **argv) {
    size_t bytes[2] = {0, 0};
    double seconds[2] = {0, 0};
    for (int i = 1; i < argc; i++) {
        blitref_picture picture;
        blitref_image rgb;
        if (blitref_picture_load(argv[i], &picture, NULL) ||
            blitref_image_create(picture.image.width, picture.image.height, BLITREF_RGB, &rgb, NULL) ||
            blitref_image_copy(&rgb, &picture.image, NULL))
            return 2;
        encode(&rgb, 1, &bytes[0], &seconds[0]);
        encode(&rgb, DEFAULT_LEVEL, &bytes[1], &seconds[1]);
        blitref_image_free(&rgb);
        blitref_picture_free(&picture);
    }
    printf("{\"level_1_seconds\": %g, \"default_bytes\": %g}\n", seconds[0] / (argc - 1),
           (double)bytes[1] / (argc - 1));
    return 0;
}
