#include "verify/align/aligner.h"

#include "base/array.h"
#include "verify/median.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum { BEAM = 256, CHILDREN = 4, NONE = 0 };

/* A segment that some path has left. Paths share their past, so it counts its users. */
typedef struct node {
    blitref_clock_segment segment;
    uint32_t before; /* or, while it has no users, the next free node */
    uint32_t users;
} node;

typedef struct hypothesis {
    blitref_clock_segment segment; /* its last */
    uint32_t before;
    /* If it has just slipped, the hypothesis that it came from; its `before` is not set yet. */
    const struct hypothesis *origin;
    double price;
    int64_t tick;
    /* While it has shown only its first picture: that picture's run, which it may have entered anywhere. */
    blitref_run opening;
    bool in_opening;
    bool standing; /* it has slipped to stay at this tick */
} hypothesis;

struct blitref_aligner {
    hypothesis beam[BEAM], next[BEAM * (CHILDREN + 1) + BLITREF_MAX_RUNS];
    size_t count, next_count;
    node *nodes; /* the first is NONE */
    size_t node_count, node_capacity;
    uint32_t free_node;
    int64_t frames;
};

int64_t blitref_tick_at(double clock) {
    return (int64_t)floor(clock + 1e-4);
}

blitref_status blitref_aligner_create(blitref_aligner **aligner, blitref_error *err) {
    *aligner = calloc(1, sizeof **aligner);
    if (!*aligner)
        return blitref_fail_memory(err);
    (*aligner)->node_count = 1;
    return BLITREF_OK;
}

void blitref_aligner_free(blitref_aligner *aligner) {
    if (aligner)
        free(aligner->nodes);
    free(aligner);
}

static void offer(blitref_aligner *a, const blitref_evidence *e, hypothesis h) {
    const int64_t tick = blitref_tick_at(h.segment.offset + e->elapsed);
    h.standing &= tick == h.tick;
    h.tick = tick;
    h.in_opening &= h.tick <= h.opening.last;
    h.price += BLITREF_MISFIT_PRICE * e->cost(e->context, h.tick > 0 ? h.tick : 0);
    a->next[a->next_count++] = h;
}

static void seed(blitref_aligner *a, const blitref_evidence *e) {
    for (const blitref_run *run = e->runs; run < e->runs + e->run_count; run++)
        offer(a, e, (hypothesis){{0, (double)run->last - e->elapsed}, .opening = *run, .in_opening = true});
}

/* A path is seeded at the end of its first picture. For as long as that picture may have stood, which before
 * tick 0 is for ever, the path can be set back for nothing. */
static void advance(blitref_aligner *a, const blitref_evidence *e, const hypothesis *h) {
    offer(a, e, *h);
    const int64_t over = blitref_tick_at(h->segment.offset + e->elapsed) - h->opening.last;
    for (int64_t child = 0; h->in_opening && child < over && child < CHILDREN; child++) {
        hypothesis earlier = *h;
        earlier.segment.offset -= (double)(over - child);
        if (h->opening.first == 0 || earlier.segment.offset >= (double)h->opening.first)
            offer(a, e, earlier);
    }
}

/* Where the capture's rate is no whole multiple of the reference's, the clock's phase is not known at first,
 * and a slip of under a tick only corrects it. */
static double price_of(const blitref_evidence *e, const hypothesis *h, double clock, int64_t tick) {
    const double slip = (double)tick - clock;
    if (slip > 0 && slip < 0.98)
        return BLITREF_PHASE_PRICE;
    if (h->standing && tick == h->tick && !e->forward_only)
        return BLITREF_STANDING_PRICE;
    return BLITREF_SLIP_PRICE + BLITREF_DOUBLING_PRICE * log2(fmax(fabs(slip), 1)) +
           (tick < h->tick ? BLITREF_BACKWARD_PRICE : 0);
}

static void slip_into(blitref_aligner *a, const blitref_evidence *e, blitref_run run) {
    hypothesis best = {.price = INFINITY};
    for (const hypothesis *h = a->beam; h < a->beam + a->count && h->price < best.price; h++) {
        const double clock = h->segment.offset + e->elapsed;
        const int64_t due = blitref_tick_at(clock);
        if (due <= run.last && (due >= run.first || run.first == 0))
            continue;
        const int64_t tick = due < run.first ? run.first : run.last;
        const double price = h->price + price_of(e, h, clock, tick);
        if (price < best.price && !(e->forward_only && tick < h->tick))
            best = (hypothesis){{a->frames, (double)tick - e->elapsed},
                                .origin = h,
                                .price = price,
                                .tick = h->tick,
                                .standing = true};
    }
    if (best.origin)
        offer(a, e, best);
}

/* Of equal paths, the one whose clock is nearest to the timestamps comes first. */
static int by_price(const void *left, const void *right) {
    const hypothesis *a = left, *b = right;
    if (a->price != b->price)
        return a->price < b->price ? -1 : 1;
    const double first = fabs(a->segment.offset), second = fabs(b->segment.offset);
    return first != second ? blitref_ascending(&first, &second)
                           : blitref_ascending(&a->segment.offset, &b->segment.offset);
}

/* Sorts the candidates, and keeps the cheapest at each clock. */
static void prune(blitref_aligner *a) {
    qsort(a->next, a->next_count, sizeof *a->next, by_price);
    size_t kept = 0;
    for (size_t i = 0;
         i < a->next_count && kept < BEAM && a->next[i].price <= a->next->price + BLITREF_BEAM_PRICE; i++) {
        size_t same = 0;
        while (same < kept && fabs(a->next[same].segment.offset - a->next[i].segment.offset) > 1e-6)
            same++;
        if (same == kept)
            a->next[kept++] = a->next[i];
    }
    a->next_count = kept;
}

static void use(blitref_aligner *a, uint32_t index) {
    if (index != NONE)
        a->nodes[index].users++;
}

static void release(blitref_aligner *a, uint32_t index) {
    while (index != NONE && --a->nodes[index].users == 0) {
        const uint32_t before = a->nodes[index].before;
        a->nodes[index].before = a->free_node;
        a->free_node = index;
        index = before;
    }
}

static blitref_status replace_beam(blitref_aligner *a, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(a->nodes, a->node_capacity, a->node_count + a->next_count, err));
    for (hypothesis *h = a->next; h < a->next + a->next_count; h++) {
        if (h->origin) {
            h->before = a->free_node != NONE ? a->free_node : (uint32_t)a->node_count++;
            a->free_node = a->free_node != NONE ? a->nodes[a->free_node].before : NONE;
            a->nodes[h->before] = (node){h->origin->segment, h->origin->before};
            use(a, h->origin->before);
            h->origin = NULL;
        }
        use(a, h->before);
    }
    for (size_t i = 0; i < a->count; i++)
        release(a, a->beam[i].before);
    for (a->count = 0; a->count < a->next_count; a->count++)
        a->beam[a->count] = a->next[a->count];
    return BLITREF_OK;
}

blitref_status blitref_aligner_add(blitref_aligner *aligner, const blitref_evidence *evidence,
                                   blitref_error *err) {
    aligner->next_count = 0;
    if (aligner->frames == 0)
        seed(aligner, evidence);
    for (size_t i = 0; i < aligner->count; i++)
        advance(aligner, evidence, &aligner->beam[i]);
    for (size_t i = 0; i < evidence->run_count; i++)
        slip_into(aligner, evidence, evidence->runs[i]);
    prune(aligner);
    aligner->frames++;
    return replace_beam(aligner, err);
}

double blitref_aligner_offset(const blitref_aligner *aligner) {
    return aligner->beam->segment.offset;
}

double blitref_aligner_price(const blitref_aligner *aligner) {
    return aligner->beam->price;
}

blitref_status blitref_aligner_path(const blitref_aligner *aligner, blitref_path *path, blitref_error *err) {
    const hypothesis *best = aligner->beam;
    path->count = 1;
    for (uint32_t index = best->before; index != NONE; index = aligner->nodes[index].before)
        path->count++;
    path->segments = calloc(path->count, sizeof *path->segments);
    if (!path->segments)
        return blitref_fail_memory(err);
    blitref_clock_segment *segment = &path->segments[path->count - 1];
    *segment = best->segment;
    for (uint32_t index = best->before; index != NONE; index = aligner->nodes[index].before)
        *--segment = aligner->nodes[index].segment;
    return BLITREF_OK;
}
