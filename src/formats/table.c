/* The table of formats. A new game is one folder beside this file, and one row here. */
#include "formats/files/walk.h"
#include "formats/font/bmfont.h"
#include "formats/format.h"
#include "formats/picture/picture.h"
#include "formats/scene_file/format.h"
#include "formats/sylpheed/format.h"
#include "formats/trace/trace.h"

/* The first that recognises a file has it. */
static const blitref_format_row *const formats[] = {
    &blitref_sylpheed_format, &blitref_bmfont_format,     &blitref_picture_format,
    &blitref_trace_format,    &blitref_scene_file_format,
};

const blitref_format_row *blitref_format_at(size_t index) {
    return index < BLITREF_COUNT(formats) ? formats[index] : NULL;
}

const blitref_format_row *blitref_format_of(const blitref_content *content, blitref_item_kind *kind) {
    blitref_item_kind found = BLITREF_ITEM_OTHER;
    size_t index = 0;
    while (index < BLITREF_COUNT(formats) &&
           (found = formats[index]->recognise(content)) == BLITREF_ITEM_OTHER)
        index++;
    if (kind)
        *kind = found;
    return blitref_format_at(index);
}

const blitref_format_row *blitref_format_of_file(const char *path, blitref_item_kind *kind) {
    uint8_t head[BLITREF_HEAD_BYTES];
    return blitref_format_of(&(blitref_content){head, blitref_file_head(path, head, sizeof head), path},
                             kind);
}

/* The formats' assumptions follow the core's, in the order of the table. */
const blitref_assumption_row *blitref_assumption_of_formats(size_t index) {
    for (size_t i = 0; i < BLITREF_COUNT(formats); index -= formats[i++]->assumption_count)
        if (index < formats[i]->assumption_count)
            return &formats[i]->assumptions[index];
    return NULL;
}

const blitref_game_rules *blitref_rules_of_formats(void) {
    const blitref_game_rules *rules = NULL;
    for (size_t i = 0; !rules && i < BLITREF_COUNT(formats); i++)
        rules = formats[i]->rules;
    return rules;
}

blitref_assumption_id blitref_format_assumption(const blitref_format_row *format, size_t index) {
    for (size_t i = 0; i < BLITREF_COUNT(formats) && formats[i] != format; i++)
        index += formats[i]->assumption_count;
    return (blitref_assumption_id)(BLITREF_CORE_ASSUMPTIONS + index);
}

void blitref_content_assumes(const blitref_content *content, blitref_assumption_id id) {
    if (content->assumed)
        content->assumed->chosen[id] =
            (uint8_t)(1 + (content->assume ? blitref_reading_index(content->assume, id) : 0));
}
