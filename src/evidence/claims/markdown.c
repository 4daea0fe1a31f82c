/* Turns md4c's events into passages. */
#include "evidence/claims/passage.h"

#include <md4c.h>
#include <stdlib.h>
#include <strings.h>

typedef struct reader {
    blitref_passages *passages;
    const char *end;
    const char *counted; /* `line` is the line of this byte */
    int32_t line;
    size_t open;            /* 1 + the index of the passage that text goes to, or 0 */
    int32_t muted;          /* blocks around this point that hold no claims */
    bool paragraph_in_item; /* the open paragraph is part of its list item */
    blitref_buffer anchors; /* met between passages: they name the next one */
    blitref_status status;
    blitref_error *err;
} reader;

static blitref_passage *current(const reader *r) {
    return r->open && !r->muted ? &r->passages->items[r->open - 1] : NULL;
}

/* md4c gives no places, but most text that it passes points into the source. */
static void note_line(reader *r, blitref_passage *passage, const char *text) {
    if ((uintptr_t)text < (uintptr_t)r->counted || (uintptr_t)text >= (uintptr_t)r->end)
        return;
    for (; r->counted < text; r->counted++)
        r->line += *r->counted == '\n';
    passage->line = passage->line ? passage->line : r->line;
}

/* Runs of white space become one byte: a line break if there was one. */
static void write_text(blitref_buffer *out, const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        size_t word = at;
        while (word < size &&
               ((uint8_t)text[word] > ' ' || (text[word] == ' ' && word > at && text[word - 1] != ' ')))
            word++;
        blitref_append(out, text + at, word - at);
        if (word < size && out->size && (uint8_t)out->data[out->size - 1] > ' ')
            blitref_append(out, " ", 1);
        if (word < size && out->size && text[word] == '\n')
            out->data[out->size - 1] = '\n';
        at = word + 1;
    }
}

static void write_string(const reader *r, const char *text) {
    if (current(r))
        write_text(&current(r)->text, text, strlen(text));
}

static void write_entity(blitref_buffer *out, const char *text, size_t size) {
    static const char *const known[][2] = {{"&amp;", "&"},  {"&lt;", "<"},   {"&gt;", ">"},  {"&quot;", "\""},
                                           {"&nbsp;", " "}, {"&lang;", "⟨"}, {"&rang;", "⟩"}};
    for (size_t i = 0; i < BLITREF_COUNT(known); i++) {
        if (size == strlen(known[i][0]) && memcmp(text, known[i][0], size) == 0) {
            write_text(out, known[i][1], strlen(known[i][1]));
            return;
        }
    }
    write_text(out, text, size);
}

static void find_attribute(const char *html, size_t size, const char *name, blitref_buffer *values) {
    const char *quote = memmem(html, size, name, strlen(name));
    if (!quote || (quote += strlen(name)) == html + size || (*quote != '"' && *quote != '\''))
        return;
    const char *close = memchr(quote + 1, *quote, (size_t)(html + size - quote - 1));
    if (close && close > quote + 1)
        blitref_appendf(values, "%.*s%c", (int)(close - quote - 1), quote + 1, '\0');
}

static void read_html(reader *r, const char *html, size_t size) {
    blitref_passage *passage = current(r);
    find_attribute(html, size, " id=", passage ? &passage->anchors : &r->anchors);
    find_attribute(html, size, " name=", passage ? &passage->anchors : &r->anchors);
    if (passage && size > 3 && strncasecmp(html, "<a ", 3) == 0)
        find_attribute(html, size, " href=", &passage->links);
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *context) {
    reader *r = context;
    blitref_passage *passage = current(r);
    if (type == MD_TEXT_HTML)
        read_html(r, text, size);
    if (!passage)
        return 0;
    note_line(r, passage, text);
    if (type == MD_TEXT_ENTITY)
        write_entity(&passage->text, text, size);
    else if (type != MD_TEXT_HTML)
        write_text(&passage->text, text, size);
    else if (size > 3 && strncasecmp(text, "<br", 3) == 0)
        write_string(r, "\n");
    return 0;
}

static int open_passage(reader *r, blitref_passage_kind kind, int32_t level) {
    blitref_passages *all = r->passages;
    r->status = all->count < BLITREF_MAX_NOTE_BLOCKS
                    ? BLITREF_RESERVE(all->items, all->capacity, all->count + 1, r->err)
                    : blitref_fail(r->err, BLITREF_ERR_LIMIT, "more than %d paragraphs, items and rows",
                                   BLITREF_MAX_NOTE_BLOCKS);
    if (r->status != BLITREF_OK)
        return -1;
    all->items[all->count++] =
        (blitref_passage){.kind = kind, .level = level, .parent = r->open, .anchors = r->anchors};
    r->anchors = (blitref_buffer){0};
    r->open = all->count;
    return 0;
}

static bool mutes(MD_BLOCKTYPE type) {
    return type == MD_BLOCK_CODE || type == MD_BLOCK_HTML || type == MD_BLOCK_THEAD;
}

static int on_enter_block(MD_BLOCKTYPE type, void *detail, void *context) {
    reader *r = context;
    write_string(r, type == MD_BLOCK_TD ? " | " : "\n");
    r->muted += mutes(type);
    if (type == MD_BLOCK_P)
        r->paragraph_in_item = r->open != 0;
    if (type == MD_BLOCK_P && !r->paragraph_in_item)
        return open_passage(r, BLITREF_PASSAGE_PARAGRAPH, 0);
    if (type == MD_BLOCK_H)
        return open_passage(r, BLITREF_PASSAGE_HEADING, (int32_t)((MD_BLOCK_H_DETAIL *)detail)->level);
    if (type == MD_BLOCK_LI || type == MD_BLOCK_TR)
        return open_passage(r, type == MD_BLOCK_LI ? BLITREF_PASSAGE_ITEM : BLITREF_PASSAGE_ROW, 0);
    return 0;
}

static int on_leave_block(MD_BLOCKTYPE type, void *detail, void *context) {
    (void)detail;
    reader *r = context;
    r->muted -= mutes(type);
    if (type == MD_BLOCK_H || type == MD_BLOCK_LI || type == MD_BLOCK_TR ||
        (type == MD_BLOCK_P && !r->paragraph_in_item))
        r->open = r->passages->items[r->open - 1].parent;
    return 0;
}

static int on_leave_span(MD_SPANTYPE type, void *detail, void *context) {
    (void)detail;
    if (type == MD_SPAN_DEL)
        write_string(context, "~~");
    return 0;
}

static int on_enter_span(MD_SPANTYPE type, void *detail, void *context) {
    blitref_passage *passage = current(context);
    const MD_ATTRIBUTE *target = type == MD_SPAN_A ? &((MD_SPAN_A_DETAIL *)detail)->href : NULL;
    if (passage && target && target->size)
        blitref_appendf(&passage->links, "%.*s%c", (int)target->size, target->text, '\0');
    return on_leave_span(type, detail, context);
}

/* Drops the bar before a row's first cell and the space at the end, and makes empty text a string. */
static bool tidy(blitref_passage *passage) {
    blitref_buffer *text = &passage->text;
    blitref_append(text, "", 0);
    if (text->failed || passage->links.failed || passage->anchors.failed)
        return false;
    if (passage->kind == BLITREF_PASSAGE_ROW && text->size >= 2)
        memmove(text->data, text->data + 2, (text->size -= 2) + 1);
    if (text->size && (uint8_t)text->data[text->size - 1] <= ' ')
        text->data[--text->size] = '\0';
    return true;
}

blitref_status blitref_passages_read(const blitref_note *note, blitref_passages *passages,
                                     blitref_error *err) {
    *passages = (blitref_passages){0};
    if (note->size > BLITREF_MAX_NOTE_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "larger than the limit of %d MiB",
                            BLITREF_MAX_NOTE_BYTES >> 20);
    if (note->size == 0)
        return BLITREF_OK;
    if (memchr(note->text, '\0', note->size))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "holds a zero byte, so it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    blitref_buffer text = {0};
    BLITREF_TRY(blitref_note_lines(note, &text, err));
    reader r = {passages, text.data + text.size, text.data, .line = 1, .err = err};
    const MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS,
                              .enter_block = on_enter_block,
                              .leave_block = on_leave_block,
                              .enter_span = on_enter_span,
                              .leave_span = on_leave_span,
                              .text = on_text};
    bool whole = md_parse(text.data, (MD_SIZE)text.size, &parser, &r) == 0;
    free(text.data);
    free(r.anchors.data);
    BLITREF_TRY(r.status);
    for (size_t i = 0; whole && i < passages->count; i++)
        whole = tidy(&passages->items[i]);
    return whole ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_passages_free(blitref_passages *passages) {
    for (size_t i = 0; i < passages->count; i++) {
        free(passages->items[i].text.data);
        free(passages->items[i].links.data);
        free(passages->items[i].anchors.data);
    }
    free(passages->items);
    *passages = (blitref_passages){0};
}
