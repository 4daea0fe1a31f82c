#include "fuzz/fuzz.h"

#include "formats/font/bmfont.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_font_file font = {0};
    if (blitref_is_bmfont(data, size))
        blitref_bmfont_read(data, size, &font, &(blitref_error){0});
    blitref_font_file_free(&font);
    return 0;
}
