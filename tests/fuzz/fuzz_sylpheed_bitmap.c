#include "formats/sylpheed/fields.h"
#include "fuzz.h"

#include <blitref.h>

enum { MOST_PIXELS = 1 << 20 }; /* a header may rightly ask for far more, which only slows the search */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_bitmap bitmap;
    blitref_picture picture;
    blitref_error err;
    if (blitref_bitmap_read(data, size, NULL, &bitmap, NULL, &err) == BLITREF_OK &&
        bitmap.width * bitmap.height <= MOST_PIXELS &&
        blitref_bitmap_read(data, size, NULL, &bitmap, &picture, &err) == BLITREF_OK)
        blitref_picture_free(&picture);
    return 0;
}
