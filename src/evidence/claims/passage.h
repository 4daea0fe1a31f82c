/* A Markdown note as a list of passages, and the marks and tags in their text. */
#ifndef BLITREF_EVIDENCE_CLAIMS_PASSAGE_H
#define BLITREF_EVIDENCE_CLAIMS_PASSAGE_H

#include "base/array.h"
#include "blitref/claims.h"
#include "evidence/claims/notes.h"

#include <string.h>

/* Several strings in one buffer, each ended by a NUL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `string` is declared */
#define BLITREF_EACH_STRING(string, buffer)                                                        \
    for (const char *string = (buffer).data; (string) && (string) < (buffer).data + (buffer).size; \
         (string) += strlen(string) + 1)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum blitref_passage_kind {
    BLITREF_PASSAGE_PARAGRAPH,
    BLITREF_PASSAGE_ITEM, /* with its paragraphs, without the items inside it */
    BLITREF_PASSAGE_ROW,
    BLITREF_PASSAGE_HEADING,
} blitref_passage_kind;

typedef struct blitref_passage {
    blitref_passage_kind kind;
    int32_t level;                 /* of a heading */
    int32_t line;                  /* 0 if it has no text */
    size_t parent;                 /* 1 + the index of the passage that it lies in, or 0 */
    blitref_buffer text;           /* plain, but for line breaks and the ~~ around struck text */
    blitref_buffer links, anchors; /* strings */
} blitref_passage;

typedef struct blitref_passages {
    blitref_passage *items; /* in the order that they start */
    size_t count, capacity;
} blitref_passages;

/* lines.c. Each of the note's lines ends with '\n'. A '\r' is a blank line that was put in, and does not
 * count. */
blitref_status blitref_note_lines(const blitref_note *note, blitref_buffer *lines, blitref_error *err);

/* markdown.c. Code blocks, HTML blocks and the head of a table give no text. Release after a failure too. */
blitref_status blitref_passages_read(const blitref_note *note, blitref_passages *passages,
                                     blitref_error *err);
void blitref_passages_free(blitref_passages *passages);

/* marks.c */
typedef struct blitref_marks {
    uint32_t all; /* as in blitref_claim; 0: the text is no claim */
    blitref_claim_status status;
    bool about_renderer;
} blitref_marks;

blitref_marks blitref_marks_find(const char *text);

/* Appends each instrument that `text` names to `tags`, as a string in lower case. */
void blitref_tags_find(const char *text, blitref_buffer *tags);

/* The same for a bare list, such as "capture, disc". */
void blitref_tags_split(const char *list, size_t size, blitref_buffer *tags);

typedef enum blitref_label_place {
    BLITREF_LABEL_NOWHERE,
    BLITREF_LABEL_IN_LINE, /* after punctuation, not after a word */
    BLITREF_LABEL_STARTS_LINE,
    BLITREF_LABEL_FIRST,
} blitref_label_place;

/* The most telling place at which `text` has `label` and a colon, in any letter case. A mark may stand before
 * it. */
blitref_label_place blitref_label_find(const char *text, const char *label);

#endif
