#include "formats/trace/shader/memo.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef enum subject { UNIFORM, TEXTURE_SIZE, ONLY_TEXEL } subject;

typedef struct blitref_memo_fact {
    subject subject;
    uint32_t index;
    double unit, value;
} fact;

/* Stands between the specialiser and the knowledge, and notes what is asked. */
typedef struct recorder {
    const blitref_knowledge *known;
    struct blitref_memo_entry *entry;
    blitref_heap *heap;
} recorder;

static double look_up(const blitref_knowledge *known, const fact *f) {
    if (f->subject != UNIFORM)
        return (f->subject == ONLY_TEXEL ? known->only_texel : known->texture_size)(known->context, f->unit,
                                                                                    f->index);
    const double value = known->uniform(known->context, f->index);
    return blitref_keeps_uniform(known, value) ? -1 : value;
}

static double note(const recorder *r, fact f) {
    struct blitref_memo_entry *entry = r->entry;
    f.value = look_up(r->known, &f);
    if (blitref_block_own(r->heap, &entry->facts, (entry->fact_count + 1) * sizeof f))
        entry->facts[entry->fact_count++] = f;
    return f.value;
}

static double note_uniform(const void *context, uint32_t index) {
    return note(context, (fact){UNIFORM, index});
}

static double note_size(const void *context, double unit, uint32_t axis) {
    return note(context, (fact){TEXTURE_SIZE, axis, unit});
}

static double note_texel(const void *context, double unit, uint32_t channel) {
    return note(context, (fact){ONLY_TEXEL, channel, unit});
}

static bool still_holds(const struct blitref_memo_entry *entry, const blitref_knowledge *known) {
    for (size_t i = 0; i < entry->fact_count; i++)
        if (look_up(known, &entry->facts[i]) != entry->facts[i].value)
            return false;
    return true;
}

static struct blitref_memo_entry *find(blitref_tape_memo *memo, const blitref_tape *from,
                                       const blitref_knowledge *known) {
    uint64_t key = (from->digest ? from->digest : blitref_tape_digest(from)) + known->keeps_uniforms;
    if (known->reader)
        key = XXH3_64bits_withSeed(known->reader->inputs, known->reader->input_count, key);
    for (struct blitref_memo_entry *entry = memo->entries; entry < memo->entries + BLITREF_MEMO_ENTRIES;
         entry++)
        if (entry->key == key && entry->tape.heap && still_holds(entry, known))
            return entry;
    struct blitref_memo_entry *entry = &memo->entries[memo->oldest++ % BLITREF_MEMO_ENTRIES];
    const recorder r = {known, entry, from->heap};
    entry->key = key;
    entry->fact_count = 0;
    blitref_tape_specialize(from,
                            &(blitref_knowledge){note_uniform, note_size, note_texel, &r,
                                                 .reader = known->reader,
                                                 .keeps_uniforms = known->keeps_uniforms},
                            &entry->tape);
    return entry;
}

const blitref_tape *blitref_tape_recall(blitref_tape_memo *memo, const blitref_tape *from,
                                        const blitref_knowledge *known) {
    blitref_tape *tape = &find(memo, from, known)->tape;
    for (blitref_node node = 0; known->keeps_uniforms && node < tape->count; node++)
        if (tape->code[node].operation == BLITREF_DO_UNIFORM)
            tape->code[node].value = known->uniform(known->context, tape->code[node].index);
    return tape;
}

void blitref_tape_memo_free(blitref_tape_memo *memo) {
    for (size_t i = 0; i < BLITREF_MEMO_ENTRIES; i++) {
        blitref_tape_free(&memo->entries[i].tape);
        blitref_drop(memo->entries[i].facts);
    }
    memset(memo, 0, sizeof *memo);
}
