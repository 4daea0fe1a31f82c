/* A picture file, from its bytes to the comparison with a screen. */
#include "base/image.h"
#include "fuzz/fuzz.h"
#include "verify/framing/capture.h"

#include <blitref.h>

enum { WIDTH = 12, HEIGHT = 7, MOST_PIXELS = 1 << 18 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_picture picture;
    if (blitref_picture_decode(data, size, &picture, NULL) != BLITREF_OK)
        return 0;
    uint8_t pixels[2][WIDTH * HEIGHT * 4] = {{200, 100, 50}};
    const blitref_image expected = {pixels[0], WIDTH, HEIGHT}, nearest = {pixels[1], WIDTH, HEIGHT};
    const blitref_capture_desc desc = {&picture, WIDTH, HEIGHT, &expected, {.resize = size % 2}};
    blitref_capture *capture = NULL;
    if (blitref_box_area(blitref_image_box(&picture.image)) <= MOST_PIXELS &&
        blitref_capture_open(&desc, &capture, NULL) == BLITREF_OK)
        blitref_capture_nearest(capture, &expected, blitref_image_box(&expected), &nearest, NULL);
    blitref_capture_free(capture);
    blitref_picture_free(&picture);
    return 0;
}
