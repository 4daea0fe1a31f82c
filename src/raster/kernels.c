#include "raster/kernels.h"

#include "base/image.h"

static void fill(const blitref_image *image, blitref_color color) {
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++)
            blitref_pixel_write(blitref_image_at(image, x, y), image->format, color);
}

static const blitref_kernels scalar = {.fill = fill, .convert = blitref_image_convert};

const blitref_kernels *blitref_kernels_for(blitref_cpu cpu) {
    switch (cpu) {
#if defined(__aarch64__)
    case BLITREF_CPU_NEON:
        return &blitref_kernels_neon;
#elif defined(__x86_64__)
    case BLITREF_CPU_SSE2:
        return &blitref_kernels_sse2;
    case BLITREF_CPU_AVX2:
        return &blitref_kernels_avx2;
    case BLITREF_CPU_AVX512:
        return &blitref_kernels_avx512;
#endif
    default:
        return &scalar;
    }
}
