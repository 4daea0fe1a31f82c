/* From the passages of one note to its claims: which are claims, what they inherit, what names them. */
#include "evidence/claims/ledger.h"

#include <stdlib.h>

/* What is learnt about a passage. References to other passages are 1 + the index, or 0. */
typedef struct reading {
    blitref_marks marks;
    blitref_buffer tags;
    bool is_status;       /* a `Status:` paragraph or item */
    size_t heading;       /* the heading above it; for a heading, the one above it in rank */
    size_t status;        /* for a heading, the Status paragraph of its section */
    size_t section_end;   /* for a heading, the index of the first passage past its section */
    size_t claims_before; /* which is its own number in the ledger, if it is a claim */
    size_t owner;         /* the claim that its tags and links count for: itself, or the one it is part of */
} reading;

typedef struct page {
    blitref_ledger *ledger;
    const char *path;
    blitref_passages passages;
    reading *readings; /* one for each passage, and one more for the end */
    size_t title, status;
    blitref_buffer tags; /* those of an `Instrument:` line under the title that belongs to no claim */
} page;

static void outline(page *p) {
    size_t heading = 0;
    for (size_t i = 0; i < p->passages.count; i++) {
        const blitref_passage *passage = &p->passages.items[i];
        const bool is_heading = passage->kind == BLITREF_PASSAGE_HEADING;
        while (is_heading && heading && p->passages.items[heading - 1].level >= passage->level) {
            p->readings[heading - 1].section_end = i;
            heading = p->readings[heading - 1].heading;
        }
        p->readings[i].heading = heading;
        p->readings[i].section_end = p->passages.count;
        heading = is_heading ? i + 1 : heading;
        if (is_heading && (!p->title || (passage->level == 1 && p->passages.items[p->title - 1].level > 1)))
            p->title = i + 1;
    }
}

/* Elsewhere the word is part of a finding, as in "- The clock stops. Status: open". */
static bool has_status_label(const page *p, size_t i) {
    const blitref_passage *passage = &p->passages.items[i];
    const blitref_label_place place = blitref_label_find(passage->text.data, "Status");
    if (passage->kind == BLITREF_PASSAGE_ITEM)
        return !passage->parent && place == BLITREF_LABEL_FIRST;
    return passage->kind == BLITREF_PASSAGE_PARAGRAPH &&
           place >= (i && i == p->title ? BLITREF_LABEL_IN_LINE : BLITREF_LABEL_STARTS_LINE);
}

static bool has_instrument_label(const page *p, size_t i) {
    return blitref_label_find(p->passages.items[i].text.data, "Instrument") != BLITREF_LABEL_NOWHERE;
}

/* An unmarked item inside a claim is part of it, as is an `Instrument:` line after a status or a marked
 * heading. */
static size_t owner_of(const page *p, size_t i) {
    const blitref_passage *passage = &p->passages.items[i];
    if (p->readings[i].marks.all)
        return i + 1;
    if (passage->parent)
        return p->readings[passage->parent - 1].owner;
    const bool after_heading = i && p->passages.items[i - 1].kind == BLITREF_PASSAGE_HEADING;
    return i && (after_heading || p->readings[i - 1].is_status) && has_instrument_label(p, i)
               ? p->readings[i - 1].owner
               : 0;
}

static blitref_status read_marks(page *p, blitref_error *err) {
    size_t claims = p->ledger->claim_count;
    for (size_t i = 0; i < p->passages.count; i++) {
        const blitref_passage *passage = &p->passages.items[i];
        reading *r = &p->readings[i];
        r->marks = blitref_marks_find(passage->text.data);
        r->is_status = r->marks.all && has_status_label(p, i);
        r->claims_before = claims;
        claims += r->marks.all != 0;
        r->owner = owner_of(p, i);
        if (!r->marks.all && (!r->owner || r->owner == p->title) && (!r->heading || r->heading == p->title) &&
            has_instrument_label(p, i))
            blitref_tags_find(passage->text.data, &p->tags);
        if (!r->owner)
            continue;
        blitref_buffer *tags = &p->readings[r->owner - 1].tags;
        blitref_buffer *links = &p->passages.items[r->owner - 1].links;
        blitref_tags_find(passage->text.data, tags);
        if (r->owner != i + 1)
            blitref_append(links, passage->links.data, passage->links.size);
        if (tags->failed || links->failed)
            return blitref_fail_memory(err);
    }
    p->readings[p->passages.count].claims_before = claims;
    return p->tags.failed ? blitref_fail_memory(err) : BLITREF_OK;
}

/* A Status paragraph speaks for the page if it is the only one or stands right under the title. Otherwise it
 * speaks for its section. */
static void place_statuses(page *p) {
    size_t count = 0;
    for (size_t i = 0; i < p->passages.count; i++)
        count += p->readings[i].is_status;
    for (size_t i = 0; i < p->passages.count; i++) {
        reading *r = &p->readings[i];
        if (!r->is_status)
            continue;
        size_t *slot = count == 1 || !r->heading || r->heading == p->title
                           ? &p->status
                           : &p->readings[r->heading - 1].status;
        r->is_status = !*slot;
        *slot = *slot ? *slot : i + 1;
    }
}

static const blitref_buffer *tags_of(const page *p, size_t i) {
    if (p->readings[i].tags.size)
        return &p->readings[i].tags;
    size_t heading = p->passages.items[i].kind == BLITREF_PASSAGE_HEADING ? i + 1 : p->readings[i].heading;
    for (; heading; heading = p->readings[heading - 1].heading) {
        const size_t status = p->readings[heading - 1].status;
        if (status && p->readings[status - 1].tags.size)
            return &p->readings[status - 1].tags;
    }
    return p->status && p->readings[p->status - 1].tags.size ? &p->readings[p->status - 1].tags : &p->tags;
}

static const char *text_of(const page *p, size_t i) {
    const size_t heading = p->status == i + 1 ? p->title : p->readings[i].heading;
    return p->passages.items[p->readings[i].is_status && heading ? heading - 1 : i].text.data;
}

static blitref_status add_claim(const page *p, size_t i, blitref_error *err) {
    const reading *r = &p->readings[i];
    const blitref_buffer *tags = tags_of(p, i);
    const blitref_claim claim = {.file = p->path,
                                 .line = p->passages.items[i].line,
                                 .text = text_of(p, i),
                                 .status = r->marks.status,
                                 .marks = r->marks.all,
                                 .inherited = tags->size && tags != &r->tags};
    BLITREF_TRY(blitref_ledger_add(p->ledger, &claim, tags, r->marks.about_renderer, err));
    blitref_ledger_index *index = p->ledger->index;
    BLITREF_EACH_STRING (target, p->passages.items[i].links) {
        BLITREF_TRY(BLITREF_RESERVE(index->links, index->link_capacity, index->link_count + 1, err));
        const char *kept = blitref_ledger_own(p->ledger, strdup(target));
        if (!kept)
            return blitref_fail_memory(err);
        index->links[index->link_count++] = (blitref_claim_link){r->claims_before, kept};
    }
    return BLITREF_OK;
}

static blitref_status add_unmarked(const page *p, size_t i, blitref_error *err) {
    const blitref_passage *passage = &p->passages.items[i];
    blitref_buffer *tags = &p->readings[i].tags;
    blitref_tags_find(passage->text.data, tags);
    if (tags->failed)
        return blitref_fail_memory(err);
    const blitref_claim paragraph = {p->path, passage->line, passage->text.data};
    return tags->size ? blitref_ledger_add_unmarked(p->ledger, &paragraph, tags, err) : BLITREF_OK;
}

static blitref_claim_span between(const page *p, size_t first, size_t end) {
    return (blitref_claim_span){p->readings[first].claims_before,
                                p->readings[end].claims_before - p->readings[first].claims_before};
}

/* What a link to passage `i` rests on: the one claim that speaks for it, or else all those under it. */
static blitref_claim_span span_of(const page *p, size_t i) {
    const reading *r = &p->readings[i];
    const size_t speaker = r->owner ? r->owner : i + 1 == p->title && p->status ? p->status : r->status;
    if (speaker)
        return between(p, speaker - 1, speaker);
    return between(p, i, p->passages.items[i].kind == BLITREF_PASSAGE_HEADING ? r->section_end : i);
}

static blitref_status add_anchors(const page *p, json_t *anchors, blitref_error *err) {
    const size_t count = p->passages.count;
    const size_t speaker = p->status ? p->status : p->title ? p->readings[p->title - 1].owner : 0;
    const blitref_claim_span all = between(p, 0, count);
    if (json_object_set_new(anchors, "#claims",
                            json_pack("[II]", (json_int_t)all.first, (json_int_t)all.count)))
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_anchor_add(anchors, "", speaker ? between(p, speaker - 1, speaker) : all, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_passage *passage = &p->passages.items[i];
        if (passage->kind == BLITREF_PASSAGE_HEADING)
            BLITREF_TRY(blitref_anchor_add(anchors, passage->text.data, span_of(p, i), err));
        /* An anchor on a line of its own names what follows. */
        const size_t named = !passage->text.size && i + 1 < count ? i + 1 : i;
        BLITREF_EACH_STRING (name, passage->anchors)
            BLITREF_TRY(blitref_anchor_add(anchors, name, span_of(p, named), err));
    }
    return BLITREF_OK;
}

static blitref_status read_page(page *p, const blitref_note *note, json_t *anchors, blitref_error *err) {
    BLITREF_TRY(blitref_passages_read(note, &p->passages, err));
    p->readings = calloc(p->passages.count + 1, sizeof *p->readings);
    if (!p->readings)
        return blitref_fail_memory(err);
    outline(p);
    BLITREF_TRY(read_marks(p, err));
    place_statuses(p);
    /* On a page with claims, an `Instrument:` line speaks for them. */
    const bool claims = p->readings[p->passages.count].claims_before > p->ledger->claim_count;
    for (size_t i = 0; i < p->passages.count; i++)
        if (p->readings[i].marks.all)
            BLITREF_TRY(add_claim(p, i, err));
        else if (!p->readings[i].owner && !(claims && has_instrument_label(p, i)))
            BLITREF_TRY(add_unmarked(p, i, err));
    return add_anchors(p, anchors, err);
}

blitref_status blitref_page_read(blitref_ledger *ledger, const blitref_note *note, json_t *anchors,
                                 blitref_error *err) {
    page p = {.ledger = ledger, .path = note->path};
    const blitref_status status = read_page(&p, note, anchors, err);
    for (size_t i = 0; p.readings && i < p.passages.count; i++)
        free(p.readings[i].tags.data);
    free(p.readings);
    free(p.tags.data);
    blitref_passages_free(&p.passages);
    return status;
}
