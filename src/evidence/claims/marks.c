/* The spellings of status marks and instrument tags. */
#include "base/text.h"
#include "evidence/claims/passage.h"

#include <strings.h>

static const struct {
    const char *name, *mark, *ascii;
} statuses[BLITREF_CLAIM_STATUS_COUNT] = {
    [BLITREF_CLAIM_SETTLED] = {"settled", "✅", "[settled]"},
    [BLITREF_CLAIM_OPEN] = {"open", "🟡", "[open]"},
    [BLITREF_CLAIM_UNKNOWN] = {"unknown", "❔", "[unknown]"},
    [BLITREF_CLAIM_FLAGGED] = {"flagged", "🔴", "[flagged]"},
    [BLITREF_CLAIM_REFUTED] = {"refuted", "REFUTED", "[refuted]"},
};

/* The second and third pairs look like the first, and are what some keyboards give. */
static const struct {
    const char *open, *close;
    bool ascii_only; /* elsewhere these brackets are Chinese and Japanese quotation marks */
} brackets[] = {
    {"⟨", "⟩", false},
    {"\u2329", "\u232A", true},
    {"\u3008", "\u3009", true},
    {"[via:", "]", false},
};

const char *blitref_claim_status_name(blitref_claim_status status) {
    return status < BLITREF_CLAIM_STATUS_COUNT ? statuses[status].name : NULL;
}

static bool in_word(char c) {
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || c == '_';
}

static bool starts(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

/* A word must stand alone: UNREFUTED, REFUTED.md and flags[open] are no marks. */
static bool is_mark(const char *at, bool after_word, blitref_claim_status status) {
    const char *mark = statuses[status].mark;
    if (*at == '[')
        return !after_word && starts(at, statuses[status].ascii);
    if (*at != *mark || strncmp(at, mark, strlen(mark)) != 0)
        return false;
    const char *next = at + strlen(mark);
    return !in_word(*mark) || (!after_word && !in_word(next[0]) && !(next[0] == '.' && in_word(next[1])));
}

/* The first mark counts. But a refutation is often called settled or important, and is still a refutation. */
static void add_mark(blitref_marks *marks, blitref_claim_status status) {
    const bool yields = marks->status == BLITREF_CLAIM_SETTLED || marks->status == BLITREF_CLAIM_FLAGGED;
    if (!marks->all || (status == BLITREF_CLAIM_REFUTED && yields))
        marks->status = status;
    marks->all |= 1U << status;
}

blitref_marks blitref_marks_find(const char *text) {
    blitref_marks standing = {0}, struck = {0};
    bool striking = false;
    for (const char *at = text; *at; at++) {
        striking ^= at[0] == '~' && at[1] == '~';
        if (*at != '[' && *at != 'R' && (uint8_t)*at < 0xE0)
            continue;
        for (blitref_claim_status status = 0; status < BLITREF_CLAIM_STATUS_COUNT; status++)
            if (is_mark(at, at > text && in_word(at[-1]), status))
                add_mark(striking ? &struck : &standing, status);
    }
    blitref_marks marks = standing.all ? standing : struck;
    marks.about_renderer = marks.all && strcasestr(text, "[about: renderer]");
    return marks;
}

/* A plus or a slash parts two names only between spaces, since a name may hold one. */
static const char *next_separator(const char *list, const char *end) {
    for (const char *at = list; at < end; at++) {
        const bool spaced = at > list && at + 1 < end && at[-1] == ' ' && at[1] == ' ';
        if (strchr(spaced ? ",;+/&" : ",;", *at))
            return at;
    }
    return end;
}

void blitref_tags_split(const char *list, size_t size, blitref_buffer *tags) {
    for (const char *end = list + size, *next; list < end; list = next + 1) {
        const char *last = next = next_separator(list, end);
        while (list < last && (uint8_t)*list <= ' ')
            list++;
        while (list < last && (uint8_t)last[-1] <= ' ')
            last--;
        if (list == last || last - list > BLITREF_MAX_INSTRUMENT_BYTES)
            continue;
        for (; list < last; list++) {
            const char lower = blitref_ascii_lower(*list);
            blitref_append(tags, lower == '\n' ? " " : &lower, 1);
        }
        blitref_append(tags, "", 1);
    }
}

static bool is_ascii(const char *text, const char *end) {
    while (text < end && (uint8_t)*text < 0x80)
        text++;
    return text == end;
}

void blitref_tags_find(const char *text, blitref_buffer *tags) {
    for (const char *at = text; (at = strpbrk(at, "[\xE2\xE3")); at++) {
        for (size_t i = 0; i < BLITREF_COUNT(brackets); i++) {
            if (!starts(at, brackets[i].open))
                continue;
            const char *list = at + strlen(brackets[i].open);
            const char *close = memmem(list, strnlen(list, 4 * (size_t)BLITREF_MAX_INSTRUMENT_BYTES),
                                       brackets[i].close, strlen(brackets[i].close));
            const bool reopened =
                close && memmem(list, (size_t)(close - list), brackets[i].open, strlen(brackets[i].open));
            if (close && !reopened && (!brackets[i].ascii_only || is_ascii(list, close)))
                blitref_tags_split(list, (size_t)(close - list), tags);
        }
    }
}

blitref_label_place blitref_label_find(const char *text, const char *label) {
    blitref_label_place best = BLITREF_LABEL_NOWHERE, place = BLITREF_LABEL_FIRST;
    for (const char *at = text; *at; at++) {
        if (*at == '\n' && place != BLITREF_LABEL_FIRST)
            place = BLITREF_LABEL_STARTS_LINE;
        if (!in_word(*at))
            continue;
        if (place > best && starts(at, label) && at[strlen(label) + strspn(at + strlen(label), " s")] == ':')
            best = place;
        while (in_word(at[1]) || at[1] == ' ')
            at++;
        place = BLITREF_LABEL_IN_LINE;
    }
    return best;
}
