#include "formats/sylpheed/text.h"

#include "formats/sylpheed/magic.h"

enum { MOST_GROWTH = 3 }; /* a half-width kana is one byte in the game and three in UTF-8 */

blitref_status blitref_converter_open(const char *to, const char *from, iconv_t *converter,
                                      blitref_error *err) {
    *converter = iconv_open(to, from);
    if ((intptr_t)*converter == -1)
        return blitref_fail(err, BLITREF_ERR_IO, "this system's iconv cannot convert %s to %s", from, to);
    return BLITREF_OK;
}

blitref_status blitref_convert(iconv_t converter, const void *text, size_t size, size_t offset,
                               blitref_buffer *converted, blitref_error *err) {
    size_t room = MOST_GROWTH * size, left = size;
    BLITREF_TRY(BLITREF_RESERVE(converted->data, converted->capacity, converted->size + room + 1, err));
    char *in, *out = converted->data + converted->size;
    memcpy(&in, &text, sizeof in); /* iconv only reads it, but its parameter has no const */
    if (iconv(converter, &in, &left, &out, &room) == SIZE_MAX)
        return blitref_fail_at(err, offset + size - left, "%s", "not a character of the game's encoding");
    *out++ = '\0';
    converted->size = (size_t)(out - converted->data);
    return BLITREF_OK;
}
