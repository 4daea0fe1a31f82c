/* What a change opens again. */
#include "evidence/claims/ledger.h"

#include "base/names.h"

#include <stdlib.h>

/* Node n is claim n; past the claims there is a node for each different span that is linked to. Going through
 * those keeps the graph small when many claims link to one long page. */
typedef struct graph {
    struct edge {
        size_t to, next;
    } * edges; /* from 1; `next` is the same node's next edge, or 0 */
    size_t edge_count, edge_capacity;
    struct node {
        size_t first_edge, through;
    } * nodes;
    size_t node_count;
} graph;

static blitref_status connect(graph *g, size_t from, size_t to, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(g->edges, g->edge_capacity, g->edge_count + 2, err));
    g->edges[++g->edge_count] = (struct edge){to, g->nodes[from].first_edge};
    g->nodes[from].first_edge = g->edge_count;
    return BLITREF_OK;
}

static int by_span(const void *left, const void *right) {
    const blitref_claim_span a = ((const blitref_claim_link *)left)->span;
    const blitref_claim_span b = ((const blitref_claim_link *)right)->span;
    return a.first != b.first ? (a.first > b.first) - (a.first < b.first)
                              : (a.count > b.count) - (a.count < b.count);
}

static blitref_status build(graph *g, blitref_claim_link *links, size_t count, blitref_error *err) {
    qsort(links, count, sizeof *links, by_span);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || by_span(&links[i - 1], &links[i]) != 0) {
            g->nodes[g->node_count++].through = SIZE_MAX;
            for (size_t n = 0; n < links[i].span.count; n++)
                BLITREF_TRY(connect(g, links[i].span.first + n, g->node_count - 1, err));
        }
        BLITREF_TRY(connect(g, g->node_count - 1, links[i].claim, err));
    }
    return BLITREF_OK;
}

static void flood(const graph *g, size_t claims, size_t *queue) {
    size_t queued = 0;
    for (size_t n = 0; n < claims; n++)
        if (g->nodes[n].through == n)
            queue[queued++] = n;
    for (size_t done = 0; done < queued; done++) {
        const size_t from = queue[done];
        for (size_t e = g->nodes[from].first_edge; e; e = g->edges[e].next) {
            struct node *to = &g->nodes[g->edges[e].to];
            if (to->through != SIZE_MAX)
                continue;
            to->through = from < claims ? from : g->nodes[from].through;
            queue[queued++] = g->edges[e].to;
        }
    }
}

blitref_status blitref_links_spread(const blitref_ledger *ledger, size_t *through, blitref_error *err) {
    const size_t claims = ledger->claim_count, count = ledger->index->link_count;
    if (count == 0)
        return BLITREF_OK;
    graph g = {.nodes = calloc(claims + count, sizeof *g.nodes), .node_count = claims};
    size_t *queue = calloc(claims + count, sizeof *queue);
    blitref_claim_link *links = calloc(count, sizeof *links);
    const blitref_status status =
        g.nodes && queue && links
            ? build(&g, memcpy(links, ledger->index->links, count * sizeof *links), count, err)
            : blitref_fail_memory(err);
    if (status == BLITREF_OK) {
        for (size_t n = 0; n < claims; n++)
            g.nodes[n].through = through[n];
        flood(&g, claims, queue);
        for (size_t n = 0; n < claims; n++)
            through[n] = g.nodes[n].through;
    }
    free(g.nodes);
    free(g.edges);
    free(queue);
    free(links);
    return status;
}

static bool is_renderers(const blitref_ledger *ledger, const char *name) {
    BLITREF_EACH_STRING (renderer, ledger->index->renderer)
        if (strcmp(renderer, name) == 0)
            return true;
    return false;
}

static size_t legs_on(const blitref_ledger *ledger, const blitref_claim *claim, const char *changed) {
    const bool whole_renderer = strcmp(changed, "renderer") == 0 ||
                                (strcmp(changed, "our-renderer") == 0 && is_renderers(ledger, changed));
    size_t legs = 0;
    for (size_t n = 0; n < claim->instrument_count; n++)
        legs += strcmp(claim->instruments[n], changed) == 0 ||
                (whole_renderer && is_renderers(ledger, claim->instruments[n]));
    return legs;
}

/* The name may be pasted with its brackets. The caller frees names->data. */
static const char *plain_name(const char *instrument, blitref_buffer *names) {
    blitref_tags_find(instrument, names);
    if (!names->size)
        blitref_tags_split(instrument, strlen(instrument), names);
    return names->size && strlen(names->data) + 1 == names->size ? names->data : instrument;
}

bool blitref_unmarked_names(const blitref_ledger *ledger, const blitref_claim *paragraph,
                            const char *instrument) {
    blitref_buffer names = {0};
    const bool named = legs_on(ledger, paragraph, plain_name(instrument, &names)) > 0;
    free(names.data);
    return named;
}

static blitref_status mark_stale(const blitref_ledger *ledger, const char *changed,
                                 blitref_stale_claim *stale, size_t *through, blitref_error *err) {
    bool named = false;
    for (size_t i = 0; i < ledger->unmarked_count; i++)
        named |= legs_on(ledger, &ledger->unmarked[i], changed) > 0;
    for (size_t i = 0; i < ledger->claim_count; i++) {
        const blitref_claim *claim = &ledger->claims[i];
        const size_t legs = legs_on(ledger, claim, changed);
        const bool alone = legs == claim->instrument_count;
        stale[i].staleness = !legs   ? BLITREF_NOT_STALE
                             : alone ? BLITREF_STALE_ALONE
                                     : BLITREF_STALE_ANOTHER_LEG;
        through[i] = legs ? i : SIZE_MAX;
        named |= legs > 0;
    }
    if (!named) {
        blitref_nearest nearest = {.typed = changed};
        for (size_t i = 0; i < ledger->instrument_count; i++)
            blitref_nearest_offer(&nearest, ledger->instruments[i].name);
        return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, "instrument", &nearest);
    }
    BLITREF_TRY(blitref_links_spread(ledger, through, err));
    for (size_t i = 0; i < ledger->claim_count; i++) {
        stale[i].through = through[i];
        if (through[i] != SIZE_MAX && through[i] != i)
            stale[i].staleness = BLITREF_STALE_BY_LINK;
    }
    return BLITREF_OK;
}

blitref_status blitref_ledger_stale(const blitref_ledger *ledger, const char *instrument,
                                    blitref_stale_claim *stale, blitref_error *err) {
    blitref_buffer names = {0};
    const char *changed = plain_name(instrument, &names);
    size_t *through = calloc(ledger->claim_count + 1, sizeof *through);
    const blitref_status status = through && !names.failed ? mark_stale(ledger, changed, stale, through, err)
                                                           : blitref_fail_memory(err);
    free(through);
    free(names.data);
    return status;
}
