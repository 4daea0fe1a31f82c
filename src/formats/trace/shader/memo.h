/* The last few tapes that were specialised. Most draws repeat a recent one's shader and uniforms. */
#ifndef BLITREF_FORMATS_TRACE_SHADER_MEMO_H
#define BLITREF_FORMATS_TRACE_SHADER_MEMO_H

#include "formats/trace/shader/tape.h"

enum { BLITREF_MEMO_ENTRIES = 16 };

/* It starts zeroed. */
typedef struct blitref_tape_memo {
    struct blitref_memo_entry {
        uint64_t key;
        blitref_tape tape;
        struct blitref_memo_fact *facts; /* all that the tape was made to depend on */
        size_t fact_count;
    } entries[BLITREF_MEMO_ENTRIES];
    size_t oldest;
} blitref_tape_memo;

/* What blitref_tape_specialize would make, until the next call. `known` has no ranges of inputs. */
const blitref_tape *blitref_tape_recall(blitref_tape_memo *memo, const blitref_tape *from,
                                        const blitref_knowledge *known);
void blitref_tape_memo_free(blitref_tape_memo *memo);

#endif
