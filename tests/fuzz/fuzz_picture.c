/* Any picture file; BMP is the parser that is ours. What decodes must survive a round trip through PNG. */
#include "formats/picture/png.h"
#include "fuzz/fuzz.h"

#include <blitref.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_picture picture, again = {0};
    if (blitref_picture_decode(data, size, &picture, NULL) != BLITREF_OK)
        return 0;
    const size_t bytes = (size_t)(picture.image.stride * picture.image.height);
    blitref_buffer png = {0};
    if (bytes < 1 << 16 && !picture.indices && blitref_png_encode(&picture, &png, NULL) == BLITREF_OK &&
        (blitref_picture_decode((const uint8_t *)png.data, png.size, &again, NULL) != BLITREF_OK ||
         memcmp(picture.image.pixels, again.image.pixels, bytes) != 0))
        abort();
    free(png.data);
    blitref_picture_free(&again);
    blitref_picture_free(&picture);
    return 0;
}
