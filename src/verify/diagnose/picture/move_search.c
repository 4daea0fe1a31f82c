/* Proposing moves. Edges that one picture has lost are paired with like edges that the other has gained, and
 * for each scale the pairs vote on a shift, as in a Hough transform. The best are then improved in steps. */
#include "base/array.h"
#include "verify/diagnose/picture/region.h"

enum {
    VOTERS = 96,
    PARTNERS = 24,
    MOST_CANDIDATES = 3000,
    BINS = 1 << 13,
    PEAKS = 4,
    NEARBY = 3,
    QUICK_SAMPLES = 24,
    SAMPLES = 128,
    MOST_STEPS = 6,
};

static const float smallest_scale = 0.3F, largest_scale = 3.3F;
/* A scale is not looked for beside an offset or a flip of this merit. */
static const double enough = 0.9;

typedef struct edge_pair {
    float at[BLITREF_SIDES][2];
    float unlikeness;
} edge_pair;

typedef struct bin {
    int32_t key[2], round, voter, votes;
    float sums[2];
} bin;

typedef struct scored_move {
    blitref_region_move move;
    double merit;
} scored_move;

typedef struct search {
    const blitref_region_evidence *evidence;
    edge_pair pairs[VOTERS][PARTNERS];
    size_t counts[VOTERS];
    bin bins[BINS];
    int32_t round;
} search;

static void find_partners(search *s, const blitref_region_evidence *regions, size_t count, size_t voter,
                          const float mirror[2]) {
    const blitref_changed_edge *own = &s->evidence->edges[voter];
    const blitref_side side = own->stronger;
    const blitref_color_gradient sought = {own->in[side].x * mirror[0], own->in[side].y * mirror[1]};
    const float limit = 0.5F * blitref_gradient_energy(sought);
    const blitref_lanes color =
        blitref_color_at(&s->evidence->pair->compared[side], (int32_t)own->at[0], (int32_t)own->at[1]);
    for (const blitref_region_evidence *region = regions; region < regions + count; region++) {
        const int32_t taken = blitref_min(
            region->edge_count, region == s->evidence ? MOST_CANDIDATES : MOST_CANDIDATES / (int32_t)count);
        for (const blitref_changed_edge *other = region->edges; other < region->edges + taken; other++) {
            const float apart = blitref_gradient_energy(blitref_gradient_less(other->in[!side], sought));
            if (apart > limit || other == own || (mirror[0] < 0 && fabsf(other->at[1] - own->at[1]) > 1) ||
                (mirror[1] < 0 && fabsf(other->at[0] - own->at[0]) > 1))
                continue;
            const blitref_lanes off = blitref_color_at(&region->pair->compared[!side], (int32_t)other->at[0],
                                                       (int32_t)other->at[1]) -
                                      color;
            edge_pair pair = {.unlikeness = apart + blitref_color_dot(off, off)};
            memcpy(pair.at[side], own->at, sizeof own->at);
            memcpy(pair.at[!side], other->at, sizeof other->at);
            BLITREF_RANK(s->pairs[voter], s->counts[voter], PARTNERS, pair, unlikeness, <);
        }
    }
}

static void pair_edges(search *s, const blitref_region_evidence *regions, size_t count, float mirror_x,
                       float mirror_y) {
    memset(s->counts, 0, sizeof s->counts);
    for (size_t voter = 0; voter < (size_t)blitref_min(VOTERS, s->evidence->edge_count); voter++)
        find_partners(s, regions, count, voter, (const float[]){mirror_x, mirror_y});
}

static bin *bin_of(search *s, const int32_t key[2]) {
    for (uint32_t at = (uint32_t)key[0] * 2654435761U + (uint32_t)key[1] * 2246822519U;; at += 1U << 19) {
        bin *own = &s->bins[at >> 19];
        if (own->round != s->round)
            *own = (bin){{key[0], key[1]}, s->round, -1};
        if (own->key[0] == key[0] && own->key[1] == key[1])
            return own;
    }
}

typedef struct peaks {
    scored_move items[PEAKS]; /* by their votes */
    size_t count;
} peaks;

/* Each edge votes once for a bin of shifts that is `side` pixels wide. */
static void vote(search *s, blitref_region_move like, float side, peaks *best) {
    const blitref_box box = s->evidence->box;
    const float origin[2] = {(float)box.x * (1 - like.scale[0]), (float)box.y * (1 - like.scale[1])};
    const bin *top = NULL;
    s->round++;
    for (int32_t voter = 0; voter < VOTERS; voter++)
        for (const edge_pair *pair = s->pairs[voter]; pair < s->pairs[voter] + s->counts[voter]; pair++) {
            float shift[2];
            int32_t key[2];
            for (int32_t axis = 0; axis < 2; axis++) {
                shift[axis] =
                    pair->at[BLITREF_PORT][axis] - like.scale[axis] * pair->at[BLITREF_ORIGINAL][axis];
                key[axis] = (int32_t)((shift[axis] - origin[axis]) / side + 262144.5F);
            }
            bin *own = bin_of(s, key);
            if (own->voter == voter)
                continue;
            *own = (bin){{key[0], key[1]},
                         s->round,
                         voter,
                         own->votes + 1,
                         {own->sums[0] + shift[0], own->sums[1] + shift[1]}};
            top = !top || own->votes > top->votes ? own : top;
        }
    if (!top)
        return;
    for (int32_t axis = 0; axis < 2; axis++) {
        const float mean = top->sums[axis] / (float)top->votes;
        like.shift[axis] = like.kind == BLITREF_CAUSE_SCALE ? mean : roundf(mean);
    }
    const scored_move peak = {like, top->votes};
    BLITREF_RANK(best->items, best->count, PEAKS, peak, merit, >);
}

static double merit_of(const search *s, const blitref_region_move *move, int32_t samples) {
    const blitref_move_fit fit = blitref_fit_move(s->evidence, move, samples);
    return blitref_move_merit(&fit);
}

/* It must be better by `margin`, since along a straight edge any shift agrees. */
static bool offer(const search *s, scored_move *best, const blitref_region_move *move, double margin) {
    if (merit_of(s, move, QUICK_SAMPLES) < best->merit - 0.2)
        return false;
    const double merit = merit_of(s, move, SAMPLES);
    if (merit <= best->merit + margin)
        return false;
    *best = (scored_move){*move, merit};
    return true;
}

/* Step `kind` shifts it along either axis, or scales it along either or both, about the region's centre. */
static blitref_region_move stepped(blitref_region_move move, blitref_box box, int32_t kind, float by) {
    const float half[2] = {(float)box.width / 2, (float)box.height / 2};
    const float centre[2] = {(float)box.x + half[0], (float)box.y + half[1]};
    for (int32_t axis = 0; axis < 2; axis++) {
        const float growth = kind == 2          ? move.scale[axis] * by / fmaxf(half[0], half[1])
                             : kind == 3 + axis ? move.scale[axis] * by / half[axis]
                                                : 0;
        move.scale[axis] += growth;
        move.shift[axis] += kind == axis ? by : -growth * centre[axis];
    }
    return move;
}

static scored_move climb(const search *s, blitref_region_move start, float longest) {
    scored_move best = {start, merit_of(s, &start, SAMPLES)};
    const bool scales = start.kind == BLITREF_CAUSE_SCALE;
    for (int32_t quarters = (int32_t)(4 * longest); quarters > 0; quarters /= 2)
        for (int32_t round = 0, improved = 1; improved && round < MOST_STEPS; round++) {
            improved = 0;
            for (int32_t i = 0; i < (scales ? 10 : 4); i++) {
                const blitref_region_move move =
                    stepped(best.move, s->evidence->box, i / 2, (i % 2 ? -0.25F : 0.25F) * (float)quarters);
                const bool allowed = start.kind == BLITREF_CAUSE_FLIP
                                         ? start.scale[i / 2] < 0
                                         : fminf(move.scale[0], move.scale[1]) >= smallest_scale &&
                                               fmaxf(move.scale[0], move.scale[1]) <= largest_scale;
                if (allowed && offer(s, &best, &move, quarters < 4 && !scales ? 0.02 : 0.003))
                    improved = 1;
            }
        }
    return best;
}

static void take_better(scored_move *best, scored_move other) {
    *best = other.merit > best->merit + 0.01 ? other : *best;
}

static scored_move best_offset(search *s) {
    const blitref_region_move none = {BLITREF_CAUSE_OFFSET, {1, 1}};
    scored_move best = {none};
    for (int32_t ring = 1; ring <= NEARBY; ring++)
        for (int32_t far = 0; far <= ring; far++)
            for (int32_t i = 0; i < 8; i++) {
                blitref_region_move move = none;
                move.shift[i / 4] = (float)(i % 2 ? ring : -ring);
                move.shift[1 - i / 4] = (float)(i / 2 % 2 ? far : -far);
                offer(s, &best, &move, 0.01);
            }
    best = climb(s, best.move, 1);
    peaks found = {0};
    for (int32_t side = 1; side <= 9; side *= 3)
        vote(s, none, (float)side, &found);
    for (size_t i = 0; i < found.count && best.merit < 0.99; i++)
        take_better(&best, climb(s, found.items[i].move, 2));
    return best;
}

/* The move that takes the cloud of the edges that were lost to that of the new ones. */
static blitref_region_move by_moments(const blitref_region_evidence *e) {
    double count[2] = {1e-9, 1e-9}, sum[2][2] = {{0}}, squares[2][2] = {{0}};
    for (const blitref_changed_edge *edge = e->edges; edge < e->edges + e->edge_count; edge++) {
        count[edge->stronger]++;
        for (int32_t axis = 0; axis < 2; axis++) {
            sum[edge->stronger][axis] += edge->at[axis];
            squares[edge->stronger][axis] += (double)edge->at[axis] * edge->at[axis];
        }
    }
    blitref_region_move move = {BLITREF_CAUSE_SCALE};
    for (int32_t axis = 0; axis < 2; axis++) {
        const double from = sum[0][axis] / count[0], to = sum[1][axis] / count[1];
        const double spread_from = fabs(squares[0][axis] / count[0] - from * from) + 1,
                     spread_to = fabs(squares[1][axis] / count[1] - to * to) + 1;
        move.scale[axis] = fminf(fmaxf((float)sqrt(spread_to / spread_from), smallest_scale), largest_scale);
        move.shift[axis] = (float)(to - move.scale[axis] * from);
    }
    return move;
}

/* On both axes, across only, or down only. Besides the vote, each is tried about the region's centre and its
 * corner, since the edges of something smooth all look alike. */
static void try_scales(search *s, int32_t axes, scored_move *best) {
    const blitref_box box = s->evidence->box;
    const float size = (float)blitref_max(axes & 1 ? box.width : 0, axes & 2 ? box.height : 0);
    const float side = fmaxf(2, size / 40), factor = 1 + fminf(1.5F * side / size, 0.12F);
    peaks found = {0};
    scored_move anchored = {{BLITREF_CAUSE_SCALE, {1, 1}}};
    float scale = smallest_scale / factor;
    while ((scale *= factor) <= largest_scale) {
        blitref_region_move move = {BLITREF_CAUSE_SCALE, {axes & 1 ? scale : 1, axes & 2 ? scale : 1}};
        vote(s, move, side, &found);
        for (int32_t halves = 0; halves < 2; halves++) {
            move.shift[0] = ((float)(2 * box.x + halves * box.width) - 1) / 2 * (1 - move.scale[0]);
            move.shift[1] = ((float)(2 * box.y + halves * box.height) - 1) / 2 * (1 - move.scale[1]);
            offer(s, &anchored, &move, 0);
        }
    }
    scored_move voted = {anchored.move};
    for (size_t i = 0; i < found.count; i++)
        offer(s, &voted, &found.items[i].move, 0);
    take_better(best, climb(s, voted.move, 2));
    if (anchored.merit > 0.5 * best->merit)
        take_better(best, climb(s, anchored.move, 2));
}

static scored_move best_scale(search *s) {
    scored_move best = {{BLITREF_CAUSE_SCALE, {1, 1}}};
    for (int32_t axes = 3; axes > 0 && best.merit < enough; axes--)
        try_scales(s, axes, &best);
    if (best.merit < enough)
        take_better(&best, climb(s, by_moments(s->evidence), 4));
    return best;
}

/* Left to right, upside down, or both: about the region's centre, the screen's, or the line that is voted
 * for. */
static scored_move best_flip(search *s, const blitref_region_evidence *regions, size_t count) {
    const blitref_box abouts[] = {s->evidence->box, blitref_image_box(&s->evidence->pair->expected)};
    scored_move best = {{BLITREF_CAUSE_FLIP, {-1, 1}}};
    for (int32_t axes = 1; axes <= 3 && best.merit < 0.99; axes++) {
        blitref_region_move move = {BLITREF_CAUSE_FLIP, {axes & 1 ? -1 : 1, axes & 2 ? -1 : 1}};
        scored_move own = {move};
        for (size_t i = 0; i < BLITREF_COUNT(abouts); i++) {
            move.shift[0] = axes & 1 ? (float)(2 * abouts[i].x + abouts[i].width - 1) : 0;
            move.shift[1] = axes & 2 ? (float)(2 * abouts[i].y + abouts[i].height - 1) : 0;
            offer(s, &own, &move, 0);
        }
        peaks found = {0};
        if (axes < 3 && own.merit < enough) {
            pair_edges(s, regions, count, move.scale[0], move.scale[1]);
            vote(s, move, 3, &found);
        }
        found.items[0].move.shift[axes == 1] = 0;
        if (found.count)
            offer(s, &own, &found.items[0].move, 0.02);
        take_better(&best, climb(s, own.move, 2));
    }
    return best;
}

static float centre_of(blitref_box box, int32_t axis) {
    return (float)(axis ? 2 * box.y + box.height - 1 : 2 * box.x + box.width - 1) / 2;
}

static blitref_region_move shift_at_centre(blitref_region_move move, blitref_box box) {

    blitref_region_move shift = {BLITREF_CAUSE_OFFSET, {1, 1}};
    for (int32_t axis = 0; axis < 2; axis++)
        shift.shift[axis] = roundf((move.scale[axis] - 1) * centre_of(box, axis) + move.shift[axis]);
    return shift;
}

blitref_status blitref_search_moves(const blitref_region_evidence *regions, size_t count, size_t index,
                                    blitref_region_move moves[BLITREF_MOVE_KINDS], blitref_error *err) {
    search *s = calloc(1, sizeof *s);
    if (!s)
        return blitref_fail_memory(err);
    s->evidence = &regions[index];
    const scored_move flip = best_flip(s, regions, count);
    pair_edges(s, regions, count, 1, 1);
    scored_move offset = best_offset(s);
    const scored_move scale = fmax(offset.merit, flip.merit) < enough
                                  ? best_scale(s)
                                  : (scored_move){{BLITREF_CAUSE_SCALE, {1, 1}}};
    /* The search of scales takes other steps, and may have come upon a shift. */
    if (scale.merit > offset.merit + 0.1)
        take_better(&offset, climb(s, shift_at_centre(scale.move, s->evidence->box), 1));
    moves[0] = offset.move;
    moves[1] = flip.move;
    moves[2] = scale.move;
    free(s);
    return BLITREF_OK;
}
