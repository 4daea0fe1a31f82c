#include "formats/trace/calls/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct header {
    _Alignas(max_align_t) atomic_size_t references;
    size_t size, charged;
    void *account; /* an atomic_size_t */
    void (*destroy)(void *);
} header;

static header *header_of(void *block) {
    return (header *)block - 1;
}

static void *allocate(size_t size, void (*destroy)(void *)) {
    header *made = calloc(1, sizeof *made + size);
    if (!made)
        return NULL;
    atomic_init(&made->references, 1);
    made->size = size;
    made->destroy = destroy;
    return made + 1;
}

blitref_status blitref_heap_create(blitref_heap *heap, blitref_error *err) {
    *heap = (blitref_heap){allocate(sizeof(atomic_size_t), NULL)};
    return heap->account ? BLITREF_OK : blitref_fail_memory(err);
}

size_t blitref_heap_bytes(const blitref_heap *heap) {
    return atomic_load((atomic_size_t *)heap->account);
}

static bool has_room(blitref_heap *heap, uint64_t size) {
    const uint64_t limit = (uint64_t)BLITREF_MAX_TRACE_MEBIBYTES << 20;
    if (size <= limit && blitref_heap_bytes(heap) + size <= limit)
        return true;
    blitref_error_set(blitref_heap_error(heap), BLITREF_ERR_LIMIT,
                      "its textures, buffers and draws need more than the limit of %d MiB",
                      BLITREF_MAX_TRACE_MEBIBYTES);
    return false;
}

static void charge(header *block, size_t size) {
    block->charged += size;
    atomic_fetch_add((atomic_size_t *)block->account, size);
}

bool blitref_block_charge(blitref_heap *heap, void *block, uint64_t size) {
    if (!has_room(heap, size))
        return false;
    charge(header_of(block), (size_t)size);
    return true;
}

void *blitref_block(blitref_heap *heap, uint64_t size, void (*destroy)(void *)) {
    void *block = has_room(heap, size) ? allocate((size_t)size, destroy) : NULL;
    if (!block) {
        (void)blitref_fail_memory(blitref_heap_error(heap));
        return NULL;
    }
    header_of(block)->account = blitref_hold(heap->account);
    charge(header_of(block), sizeof(header) + (size_t)size);
    return block;
}

size_t blitref_block_size(const void *block) {
    return block ? ((const header *)block - 1)->size : 0;
}

bool blitref_block_is_shared(const void *block) {
    return block && ((const header *)block - 1)->references > 1;
}

void *blitref_hold(void *block) {
    if (block)
        atomic_fetch_add(&header_of(block)->references, 1);
    return block;
}

void blitref_drop(void *block) {
    if (!block || atomic_fetch_sub(&header_of(block)->references, 1) > 1)
        return;
    header *gone = header_of(block);
    if (gone->destroy)
        gone->destroy(block);
    if (gone->account)
        atomic_fetch_sub((atomic_size_t *)gone->account, gone->charged);
    blitref_drop(gone->account);
    free(gone);
}

void blitref_replace(void *slot, void *block) {
    void *old;
    memcpy(&old, slot, sizeof old);
    memcpy(slot, &block, sizeof block);
    blitref_drop(old);
}

bool blitref_block_own(blitref_heap *heap, void *slot, uint64_t size) {
    void *old;
    memcpy(&old, slot, sizeof old);
    const uint64_t held = blitref_block_size(old);
    if (old && held >= size && !blitref_block_is_shared(old))
        return true;
    void *made = blitref_block(heap, size <= held ? held : size < 2 * held ? 2 * held : size, NULL);
    if (!made)
        return false;
    if (old)
        memcpy(made, old, (size_t)held);
    blitref_replace(slot, made);
    return true;
}

static struct blitref_handle *find(const blitref_handles *handles, uint64_t key) {
    size_t at = (size_t)(key * 0x9e3779b97f4a7c15U >> 32);
    for (;; at++) {
        struct blitref_handle *slot = &handles->slots[at & (handles->capacity - 1)];
        if (!slot->used || slot->key == key)
            return slot;
    }
}

void *blitref_handles_get(const blitref_handles *handles, uint64_t key) {
    return handles->capacity ? find(handles, key)->block : NULL;
}

/* Removed keys are left out, so a program that makes and deletes for ever needs no more room. */
static bool rehash(blitref_heap *heap, blitref_handles *handles) {
    blitref_handles made = {.capacity = 16};
    for (size_t i = 0; i < handles->capacity; i++)
        made.used += handles->slots[i].block != NULL;
    while (made.capacity < 4 * made.used)
        made.capacity *= 2;
    made.slots = blitref_block(heap, made.capacity * sizeof *made.slots, NULL);
    if (!made.slots)
        return false;
    for (size_t i = 0; i < handles->capacity; i++)
        if (handles->slots[i].block)
            *find(&made, handles->slots[i].key) = handles->slots[i];
    blitref_drop(handles->slots);
    *handles = made;
    return true;
}

void *blitref_handles_put(blitref_heap *heap, blitref_handles *handles, uint64_t key, void *block) {
    if (2 * handles->used >= handles->capacity && !rehash(heap, handles)) {
        blitref_drop(block);
        return NULL;
    }
    struct blitref_handle *slot = find(handles, key);
    handles->used += !slot->used;
    slot->used = true;
    slot->key = key;
    blitref_replace(&slot->block, block);
    return block;
}

void *blitref_handles_make(blitref_heap *heap, blitref_handles *handles, uint64_t key, size_t size,
                           void (*destroy)(void *)) {
    void *block = blitref_handles_get(handles, key);
    return block ? block : blitref_handles_put(heap, handles, key, blitref_block(heap, size, destroy));
}

void blitref_handles_free(blitref_handles *handles) {
    for (size_t i = 0; i < handles->capacity; i++)
        blitref_drop(handles->slots[i].block);
    blitref_drop(handles->slots);
    *handles = (blitref_handles){0};
}
