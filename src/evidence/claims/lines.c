/* A note's lines, made ready for md4c. */
#include "evidence/claims/passage.h"

#include <stdlib.h>

typedef struct line {
    const char *text;
    size_t size; /* without its line break */
} line;

static bool has(line l, const char *part) {
    return memmem(l.text, l.size, part, strlen(part)) != NULL;
}

static bool is(line l, const char *text) {
    return l.size == strlen(text) && has(l, text);
}

static line take_line(const char **at, const char *end) {
    line l = {*at, 0};
    for (; *at < end && **at != '\n' && **at != '\r'; ++*at)
        l.size++;
    *at += *at < end && **at == '\r';
    *at += *at < end && **at == '\n';
    return l;
}

static bool is_table_rule(line l) {
    for (size_t i = 0; i < l.size; i++)
        if (!strchr(" \t>|:-", l.text[i]))
            return false;
    return has(l, "|") && has(l, "-");
}

/* Word processors put a bullet where Markdown has a hyphen. */
static void append_line(blitref_buffer *lines, line l) {
    static const char *const bullets[] = {"•", "◦", "‣", "▪", "●"};
    size_t indent = 0;
    while (indent < l.size && strchr(" \t>", l.text[indent]))
        indent++;
    for (size_t i = 0; i < BLITREF_COUNT(bullets); i++) {
        size_t end = indent + strlen(bullets[i]);
        if (end > l.size || memcmp(l.text + indent, bullets[i], end - indent) != 0)
            continue;
        while (end < l.size && strchr(" \t", l.text[end]))
            end++;
        blitref_append(lines, l.text, indent);
        blitref_append(lines, "- ", 2);
        l = (line){l.text + end, l.size - end};
        break;
    }
    blitref_append(lines, l.text, l.size);
    blitref_append(lines, "\n", 1);
}

/* People leave out blank lines that md4c needs. Without one, it takes a table for the rest of the paragraph
 * above, the items of a folded section for HTML, and front matter for a heading. */
blitref_status blitref_note_lines(const blitref_note *note, blitref_buffer *lines, blitref_error *err) {
    const char *at = note->text, *end = at + note->size;
    at += blitref_mark_bytes(at, note->size);
    line before = {"", 0}, own = take_line(&at, end);
    bool in_front_matter = false;
    for (bool first = true; own.text < end; first = false) {
        const line next = take_line(&at, end);
        const bool fence = is(own, "---");
        const bool starts_table = has(own, "|") && is_table_rule(next) && !has(before, "|");
        if (starts_table || has(before, "</summary>") || (fence && in_front_matter))
            blitref_append(lines, "\r", 1);
        in_front_matter = fence ? first && has(next, ":") : in_front_matter;
        append_line(lines, own);
        before = own;
        own = next;
    }
    blitref_append(lines, "\n", 1); /* md4c 0.4.8 reads past a text that ends inside a link */
    if (!lines->failed)
        return BLITREF_OK;
    free(lines->data);
    return blitref_fail_memory(err);
}
