/* The text and XML forms of a BMFont file. Both are records of a tag and its NAME=VALUE pairs: in one a
 * record is a line, and in the other it stands between < and >. */
#include "base/array.h"
#include "base/utf8.h"
#include "formats/font/bmfont.h"
#include "formats/text/number.h"

#include <stdlib.h>

enum { MOST_PAIRS = 32 };

#define SPACES " \t\r\n"

typedef struct span {
    const char *start;
    size_t size;
} span;

typedef struct record {
    span tag, names[MOST_PAIRS], values[MOST_PAIRS];
    size_t count;
} record;

typedef struct scanner {
    const char *at; /* in a text that ends with a NUL */
    bool xml;
} scanner;

static bool is(span word, const char *text) {
    return word.size == strlen(text) && memcmp(word.start, text, word.size) == 0;
}

static span take_until(scanner *s, const char *ends) {
    const span word = {s->at, strcspn(s->at, ends)};
    s->at += word.size;
    return word;
}

/* Some writers put a quote between quotes, as in letter=""". So in a line, one ends a value only before a
 * space. */
static span take_value(scanner *s) {
    const char quote = *s->at;
    if (quote != '"' && !(s->xml && quote == '\''))
        return take_until(s, s->xml ? SPACES "/>" : SPACES);
    const char *start = ++s->at;
    while (*s->at && (s->xml ? *s->at != quote
                             : !strchr("\r\n", *s->at) && !(*s->at == quote && strchr(SPACES, s->at[1]))))
        s->at++;
    const span value = {start, (size_t)(s->at - start)};
    s->at += *s->at == quote;
    return value;
}

/* False at the end of the text. */
static bool find_record(scanner *s) {
    s->at += s->xml ? strcspn(s->at, "<") : strspn(s->at, SPACES);
    while (s->xml && strncmp(s->at, "<!--", 4) == 0) {
        const char *end = strstr(s->at, "-->");
        s->at = end ? end + strcspn(end, "<") : s->at + strlen(s->at);
    }
    const bool found = *s->at;
    s->at += s->xml && found;
    return found;
}

static void take_record(scanner *s, record *r) {
    const char *gaps = s->xml ? SPACES "/" : " \t", *ends = s->xml ? ">" : "\r\n";
    r->tag = take_until(s, s->xml ? SPACES "/>" : SPACES);
    r->count = 0;
    while (!strchr(ends, *(s->at += strspn(s->at, gaps)))) {
        const span name = take_until(s, s->xml ? SPACES "=>" : SPACES "=");
        s->at += strspn(s->at, gaps);
        if (*s->at != '=')
            continue;
        s->at += 1 + strspn(s->at + 1, gaps);
        const span value = take_value(s);
        if (r->count < MOST_PAIRS) {
            r->names[r->count] = name;
            r->values[r->count++] = value;
        }
    }
}

static const span *value_of(const record *r, const char *name) {
    for (size_t i = 0; i < r->count; i++)
        if (is(r->names[i], name))
            return &r->values[i];
    return NULL;
}

/* The first `required` of the names must be there. The others' numbers are left alone if they are not. */
static blitref_status read_numbers(const record *r, const char *const *names, size_t required,
                                   double *numbers, blitref_error *err) {
    for (size_t i = 0; names[i]; i++) {
        const span *value = value_of(r, names[i]);
        if (!value && i < required)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "\"%.*s\" lacks its \"%s\"", (int)r->tag.size,
                                r->tag.start, names[i]);
        if (value && (blitref_read_number(value->start, &numbers[i]) != value->start + value->size))
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s: expected a number, found \"%.*s\"", names[i],
                                (int)(value->size < 40 ? value->size : 40), value->start);
    }
    return BLITREF_OK;
}

/* Appends what the XML entity at `at` stands for, and gives its length; 0 if there is none. */
static size_t append_entity(blitref_buffer *text, const char *at) {
    static const char *const named[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < BLITREF_COUNT(named); i++) {
        if (strncmp(at, named[i], strlen(named[i])) == 0) {
            blitref_append(text, &"&<>\"'"[i], 1);
            return strlen(named[i]);
        }
    }
    if (strncmp(at, "&#", 2) != 0)
        return 0;
    char *end;
    const unsigned long code = strtoul(at + 2 + (at[2] == 'x'), &end, at[2] == 'x' ? 16 : 10);
    if (*end != ';' || code >= BLITREF_CHARACTER_END || !blitref_is_character((uint32_t)code))
        return 0;
    blitref_appendf(text, "%s", blitref_utf8_of((uint32_t)code).bytes);
    return (size_t)(end + 1 - at);
}

static blitref_status read_page(const record *r, bool xml, blitref_font_file *font, blitref_error *err) {
    double id = 0;
    BLITREF_TRY(read_numbers(r, (const char *const[]){"id", NULL}, 0, &id, err));
    const span *file = value_of(r, "file");
    if (!file || !file->size || id < 0 || id >= BLITREF_FONT_PAGES || font->pages[(size_t)id])
        return blitref_fail(err, BLITREF_ERR_FORMAT, "a page needs a file, and an id of its own from 0 to %d",
                            BLITREF_FONT_PAGES - 1);
    blitref_buffer name = {0};
    for (size_t at = 0; at < file->size;) {
        const size_t entity = xml ? append_entity(&name, file->start + at) : 0;
        blitref_append(&name, file->start + at, !entity);
        at += entity ? entity : 1;
    }
    font->pages[(size_t)id] = name.data;
    return name.failed ? blitref_fail_memory(err) : BLITREF_OK;
}

static blitref_status read_record(const record *r, bool xml, blitref_font_file *font, blitref_error *err) {
    static const char *const char_names[] = {"id",      "x",        "y",    "width", "height", "xoffset",
                                             "yoffset", "xadvance", "page", "chnl",  NULL};
    double numbers[BLITREF_BMFONT_FIELDS] = {0};
    if (is(r->tag, "char")) {
        BLITREF_TRY(read_numbers(r, char_names, BLITREF_BMFONT_PAGE, numbers, err));
        return blitref_bmfont_add_char(font, numbers, err);
    }
    if (is(r->tag, "kerning")) {
        BLITREF_TRY(
            read_numbers(r, (const char *const[]){"first", "second", "amount", NULL}, 3, numbers, err));
        return blitref_bmfont_add_pair(font, numbers[0], numbers[1], numbers[2], err);
    }
    if (is(r->tag, "common")) {
        numbers[1] = -1;
        BLITREF_TRY(read_numbers(r, (const char *const[]){"lineHeight", "alphaChnl", NULL}, 1, numbers, err));
        blitref_bmfont_set_common(font, numbers[0], numbers[1]);
    }
    if (is(r->tag, "distanceField"))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "the pages hold distance fields, whose look depends on the engine's shader");
    return is(r->tag, "page") ? read_page(r, xml, font, err) : BLITREF_OK;
}

static size_t line_of(const char *text, const char *at) {
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static size_t leading_bytes(const char *text, size_t size) {
    size_t start = blitref_mark_bytes(text, size);
    while (start < size && text[start] && strchr(SPACES, text[start]))
        start++;
    return start;
}

static bool starts_with(const char *text, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

bool blitref_is_bmfont_text(const char *text, size_t size) {
    const size_t start = leading_bytes(text, size);
    if (start == size)
        return false;
    return starts_with(text + start, size - start, "info ") ||
           starts_with(text + start, size - start, "common ") ||
           (starts_with(text + start, size - start, "<") && memmem(text, size, "<font", strlen("<font")) &&
            memmem(text, size, "<common", strlen("<common")));
}

blitref_status blitref_bmfont_read_text(const char *text, size_t size, blitref_font_file *font,
                                        blitref_error *err) {
    blitref_buffer copy = {0};
    blitref_append(&copy, text, size);
    if (copy.failed || !copy.data)
        return copy.failed ? blitref_fail_memory(err) : BLITREF_OK;
    /* Some writers give the character 0 as letter="\0", with the byte itself. */
    for (size_t i = 0; i < size; i++)
        copy.data[i] = (char)(copy.data[i] ? copy.data[i] : ' ');
    scanner s = {copy.data + leading_bytes(text, size)};
    s.xml = *s.at == '<';
    blitref_status status = BLITREF_OK;
    for (record r; status == BLITREF_OK && find_record(&s);) {
        take_record(&s, &r);
        status = read_record(&r, s.xml, font, err);
        status = blitref_locate(err, status, "line %zu", line_of(copy.data, r.tag.start));
    }
    free(copy.data);
    return status;
}
