#include "formats/sylpheed/fields.h"
#include "fuzz.h"

#include <blitref.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_font font;
    if (blitref_font_read(data, size, &font, &(blitref_error){0}) == BLITREF_OK)
        blitref_font_free(&font);
    return 0;
}
