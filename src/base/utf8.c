#include "base/utf8.h"

/* By how many bytes follow the first. */
static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};

uint32_t blitref_utf8_next(const char **text) {
    const uint8_t first = (uint8_t) * *text;
    *text += first != 0;
    if (first < 0x80)
        return first;
    const int32_t more = (first >= leads[1]) + (first >= leads[2]) + (first >= leads[3]);
    uint32_t code = (uint32_t)(first - leads[more]);
    for (int32_t i = 0; i < more; i++, ++*text) {
        if (((uint8_t) * *text & 0xc0) != 0x80)
            return BLITREF_CHARACTER_END;
        code = code << 6 | ((uint8_t) * *text & 0x3f);
    }
    return more && code >= least[more] && blitref_is_character(code) ? code : BLITREF_CHARACTER_END;
}

blitref_utf8 blitref_utf8_of(uint32_t character) {
    const int32_t more = (character >= least[1]) + (character >= least[2]) + (character >= least[3]);
    blitref_utf8 text = {{(char)(leads[more] | character >> 6 * more)}};
    for (int32_t i = 1; i <= more; i++)
        text.bytes[i] = (char)(0x80 | (character >> 6 * (more - i) & 0x3f));
    return text;
}
