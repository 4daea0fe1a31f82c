/* The memory of a trace's reader. Blocks are counted references, since frames share textures with the state
 * that is still being replayed, and all of them are charged to one account, which has a limit. */
#ifndef BLITREF_FORMATS_TRACE_CALLS_MEMORY_H
#define BLITREF_FORMATS_TRACE_CALLS_MEMORY_H

#include "base/error.h"

enum { BLITREF_MAX_TRACE_MEBIBYTES = 3072 }; /* held at once */

/* The first failure sticks, so that a replay checks once for each call. */
typedef struct blitref_heap {
    void *account; /* a block; it lives as long as any that is charged to it */
    blitref_error error;
} blitref_heap;

blitref_status blitref_heap_create(blitref_heap *heap, blitref_error *err);
size_t blitref_heap_bytes(const blitref_heap *heap);

static inline bool blitref_heap_failed(const blitref_heap *heap) {
    return heap->error.status != BLITREF_OK;
}

/* Where a failure is to be written: NULL once there has been one. */
static inline blitref_error *blitref_heap_error(blitref_heap *heap) {
    return blitref_heap_failed(heap) ? NULL : &heap->error;
}

/* A zeroed block with one reference, or NULL. `destroy` (may be NULL) releases what the block holds. */
void *blitref_block(blitref_heap *heap, uint64_t size, void (*destroy)(void *));
size_t blitref_block_size(const void *block);
bool blitref_block_is_shared(const void *block);

/* Counts memory that the block owns and that was allocated elsewhere. False past the limit. */
bool blitref_block_charge(blitref_heap *heap, void *block, uint64_t size);

/* Both take NULL, and may be called from any thread. */
void *blitref_hold(void *block);
void blitref_drop(void *block);

/* Stores `block`, with its reference, in the pointer at `slot`, and drops what that held. */
void blitref_replace(void *slot, void *block);

/* Makes the plain block in the pointer at `slot` (or none) unshared and at least `size` bytes long. */
bool blitref_block_own(blitref_heap *heap, void *slot, uint64_t size);

/* Blocks by number: the names and addresses that a traced program used. It starts zeroed. */
typedef struct blitref_handles {
    struct blitref_handle {
        uint64_t key;
        void *block;
        bool used;
    } * slots;
    size_t used, capacity;
} blitref_handles;

void *blitref_handles_get(const blitref_handles *handles, uint64_t key);

/* Takes the reference, and gives `block` back, or NULL on failure. A NULL block removes the key. */
void *blitref_handles_put(blitref_heap *heap, blitref_handles *handles, uint64_t key, void *block);

/* The block of that key; a new one if there is none. */
void *blitref_handles_make(blitref_heap *heap, blitref_handles *handles, uint64_t key, size_t size,
                           void (*destroy)(void *));
void blitref_handles_free(blitref_handles *handles);

#endif
