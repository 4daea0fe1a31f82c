#include "verify/check/recorded_regions.h"

#include "base/array.h"
#include "verify/thresholds.h"

#include <math.h>
#include <string.h>

enum {
    QUARTERS = 4,
    LEAST_MISS = 5,   /* that joins a region */
    NEIGHBOURS = 2,   /* ticks each way that a thumbnail may not tell from the right one */
    MOVING_REACH = 2, /* blocks around what moves, where it may be between two frames */
    LOSS_VOTES = 6,
    PIECES = 64,
    PIECE_GAP = 16,
};

/* A frame is between two others from these shares of the way on. */
static const double least_progress = 0.1, least_neither = 0.0025;

typedef struct checking {
    blitref_recorded_pair *pair;
    blitref_recorded_regions *regions;
    int32_t lossy_votes, lossless_votes;
} checking;

static uint8_t *misses_of(const blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                          int64_t frame) {
    return regions->misses + (size_t)frame * pair->model.layout.blocks;
}

static bool thumbnail_fits(const blitref_recorded_pair *pair, double tick) {
    const blitref_measured_frame *seen = &pair->observation.measured;
    const int64_t strays = blitref_strays_allowed(seen);
    return blitref_misfit_of(seen, blitref_original_thumbnail(pair, tick), strays).beyond <= strays;
}

static void mark_thumbnail(const blitref_recorded_pair *pair, double tick, uint8_t *misses) {
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    const blitref_measured_frame *seen = &pair->observation.measured;
    const uint8_t *original = blitref_original_thumbnail(pair, tick);
    for (int32_t block = 0; block < (int32_t)layout->blocks; block++) {
        size_t samples[BLITREF_BLOCK_SAMPLES];
        blitref_block_samples(layout, block % layout->block_columns, block / layout->block_columns, samples);
        for (size_t i = 0; i < BLITREF_BLOCK_SAMPLES; i++) {
            const int32_t gap = abs(seen->thumbnail[samples[i]] - original[samples[i]]),
                          allowance = seen->allowance[samples[i]];
            if (gap > allowance)
                misses[block] = (uint8_t)blitref_clamp(QUARTERS * gap / blitref_max(allowance, 1),
                                                       misses[block], UINT8_MAX);
        }
    }
}

static blitref_status check_pixels(checking *c, double tick, int64_t frame, bool *passes) {
    blitref_picture_pair *pictures = &c->pair->pictures;
    BLITREF_TRY(blitref_recorded_pair_show(c->pair, tick, frame));
    BLITREF_TRY(blitref_picture_pair_check(pictures, c->pair->err));
    *passes = pictures->wrong_pixels <= pictures->scope.outliers;
    return BLITREF_OK;
}

static void mark_pixels(const blitref_recorded_pair *pair, uint8_t *misses) {
    const blitref_picture_pair *pictures = &pair->pictures;
    for (const blitref_region *region = pictures->regions;
         region < pictures->regions + pictures->region_count; region++)
        for (int32_t y = region->box.y; y < region->box.y + region->box.height; y++)
            for (int32_t x = region->box.x; x < region->box.x + region->box.width; x++) {
                const int32_t error = pictures->errors[blitref_pair_index(pictures, x, y)];
                uint8_t *miss =
                    &misses[y / BLITREF_BLOCK * pair->model.layout.block_columns + x / BLITREF_BLOCK];
                *miss = error ? (uint8_t)blitref_clamp(LEAST_MISS + error, *miss, UINT8_MAX) : *miss;
            }
}

/* A frame is right if it is any frame of the original, and is otherwise held against the one that is due. */
static blitref_status check_lossless(checking *c, int64_t frame, uint8_t *misses) {
    blitref_recorded_pair *pair = c->pair;
    const blitref_picture_pair *pictures = &pair->pictures;
    const double due = pair->track.frames[frame].t, nearest = pair->paired[frame].nearest;
    bool passes;
    BLITREF_TRY(check_pixels(c, due, frame, &passes));
    c->lossy_votes += pictures->framing.terms.lossy;
    c->lossless_votes += !pictures->framing.terms.lossy && !pair->track.frames[frame].blank;
    mark_pixels(pair, misses);
    int32_t tried = blitref_original_frame_at(pair, due);
    for (int32_t i = 0; i <= 2 * NEIGHBOURS && (!passes || (c->regions->exact && !pictures->equal)); i++) {
        const double tick = nearest + (i % 2 ? -1 : 1) * (double)((i + 1) >> 1);
        const int32_t other = blitref_original_frame_at(pair, tick);
        if (other == tried || other == blitref_original_frame_at(pair, due) || !thumbnail_fits(pair, tick))
            continue;
        bool also = false;
        BLITREF_TRY(check_pixels(c, tick, frame, &also));
        passes |= also;
        tried = other;
    }
    c->regions->exact &= pictures->equal;
    if (passes)
        memset(misses, 0, pair->model.layout.blocks);
    return BLITREF_OK;
}

/* What moves between the original's frames cannot be checked in a frame that falls between them. */
static void excuse_what_moves(const blitref_recorded_pair *pair, double tick, uint8_t *misses) {
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    const blitref_box all = {0, 0, layout->block_columns, layout->block_rows};
    const uint8_t *now = blitref_original_thumbnail(pair, tick);
    for (int32_t by = -NEIGHBOURS; by <= NEIGHBOURS; by++) {
        const uint8_t *other = blitref_original_thumbnail(pair, tick + by);
        for (int32_t block = 0; other != now && block < (int32_t)layout->blocks; block++) {
            const int32_t column = block % all.width, row = block / all.width;
            size_t samples[BLITREF_BLOCK_SAMPLES];
            blitref_block_samples(layout, column, row, samples);
            bool moves = false;
            for (size_t i = 0; i < BLITREF_BLOCK_SAMPLES; i++)
                moves |= abs(now[samples[i]] - other[samples[i]]) >
                         (pair->lossy ? 2 * BLITREF_ROUNDING_LEVELS : 0);
            const blitref_box around =
                blitref_box_intersect((blitref_box){column - MOVING_REACH, row - MOVING_REACH,
                                                    2 * MOVING_REACH + 1, 2 * MOVING_REACH + 1},
                                      all);
            for (int32_t y = around.y; moves && y < around.y + around.height; y++)
                memset(misses + (ptrdiff_t)y * all.width + around.x, 0, (size_t)around.width);
        }
    }
}

static blitref_status check_frame(checking *c, int64_t frame) {
    blitref_recorded_pair *pair = c->pair;
    const blitref_recorded_frame *own = &pair->track.frames[frame];
    const blitref_paired_frame *paired = &pair->paired[frame];
    uint8_t *misses = misses_of(pair, c->regions, frame);
    if (frame > pair->reading.judged.first && pair->stores[BLITREF_PORT]->frames[frame].picture != frame &&
        blitref_original_frame_at(pair, own->t) == blitref_original_frame_at(pair, own[-1].t)) {
        memcpy(misses, misses_of(pair, c->regions, frame - 1), pair->model.layout.blocks);
        return BLITREF_OK;
    }
    BLITREF_TRY(blitref_recorded_pair_observe(pair, frame));
    if (!pair->lossy)
        BLITREF_TRY(check_lossless(c, frame, misses));
    else if (!thumbnail_fits(pair, own->t) && !thumbnail_fits(pair, paired->nearest))
        mark_thumbnail(pair, own->t, misses);
    if (paired->between)
        excuse_what_moves(pair, own->t, misses);
    return BLITREF_OK;
}

typedef struct box_misses {
    int64_t sum;
    int32_t count, worst;
} box_misses;

static box_misses misses_in(const blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                            blitref_box box, int64_t frame) {
    const blitref_box blocks = blitref_blocks_of(box);
    box_misses found = {0};
    for (int32_t y = blocks.y; y < blocks.y + blocks.height; y++) {
        const uint8_t *row =
            misses_of(pair, regions, frame) + (ptrdiff_t)y * pair->model.layout.block_columns;
        for (int32_t x = blocks.x; x < blocks.x + blocks.width; x++)
            if (row[x] >= LEAST_MISS)
                found = (box_misses){found.sum + row[x], found.count + 1, blitref_max(found.worst, row[x])};
    }
    return found;
}

int64_t blitref_region_miss(const blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                            blitref_box box, int64_t frame) {
    return misses_in(pair, regions, box, frame).sum;
}

/* An encoder that is short of bits may be far off for less than a hiccup, but not glaringly. */
static bool is_a_fault(const blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                       blitref_box box) {
    const blitref_frame_span judged = pair->reading.judged;
    const double hiccup = fmin(BLITREF_HICCUP_SECONDS * pair->stores[BLITREF_PORT]->info.rate,
                               (double)(judged.last - judged.first + 1) / 2);
    int32_t decisive = 0;
    for (int64_t frame = judged.first; pair->lossy && frame <= judged.last && decisive < hiccup; frame++) {
        const box_misses found = misses_in(pair, regions, box, frame);
        if (found.worst >= QUARTERS * BLITREF_GLARING_RATIO)
            return true;
        decisive +=
            found.worst >= QUARTERS * BLITREF_DECISIVE_RATIO || found.count >= BLITREF_DECISIVE_STRAYS;
    }
    return !pair->lossy || decisive >= hiccup;
}

static void add_piece(blitref_recorded_regions *regions, blitref_region piece) {
    for (size_t i = 0; i < regions->count;) {
        const blitref_region other = regions->items[i];
        const blitref_box both = blitref_box_union(other.box, piece.box);
        const bool near = both.width - other.box.width - piece.box.width <= PIECE_GAP &&
                          both.height - other.box.height - piece.box.height <= PIECE_GAP;
        if (!near && i + 1 < BLITREF_MAX_REGIONS) {
            i++;
            continue;
        }
        piece = (blitref_region){both, .squared_error = piece.squared_error + other.squared_error};
        memmove(&regions->items[i], &regions->items[i + 1], (--regions->count - i) * sizeof piece);
        i = 0;
    }
    BLITREF_RANK(regions->items, regions->count, BLITREF_MAX_REGIONS, piece, squared_error, >);
}

static blitref_status find_regions(const blitref_recorded_pair *pair, blitref_recorded_regions *regions) {
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    const blitref_box screen = {0, 0, layout->width, layout->height};
    blitref_error_cells cells;
    BLITREF_TRY(blitref_error_cells_create(screen, &cells, pair->err));
    for (int64_t frame = pair->reading.judged.first; frame <= pair->reading.judged.last; frame++) {
        const uint8_t *misses = misses_of(pair, regions, frame);
        for (size_t i = 0; i < layout->blocks; i++)
            if (misses[i] >= LEAST_MISS)
                cells.items[i] = (blitref_error_cell){cells.items[i].squared_error + misses[i], 1, 1,
                                                      UINT8_MAX, UINT8_MAX};
    }
    blitref_region pieces[PIECES];
    blitref_region_list list = {pieces, PIECES};
    const blitref_status status = blitref_regions_list(&cells, &list, pair->err);
    free(cells.items);
    for (size_t i = 0; i < list.count; i++) {
        pieces[i].box = blitref_box_intersect(pieces[i].box, screen);
        if (is_a_fault(pair, regions, pieces[i].box))
            add_piece(regions, pieces[i]);
        else if (pieces[i].squared_error > regions->suspect.squared_error)
            regions->suspect = pieces[i];
    }
    return status;
}

blitref_status blitref_check_recorded_pair(blitref_recorded_pair *pair, blitref_recorded_regions *regions) {
    const blitref_frame_span judged = pair->reading.judged;
    free(regions->misses);
    *regions = (blitref_recorded_regions){calloc((size_t)pair->track.count, pair->model.layout.blocks),
                                          .exact = !pair->lossy};
    if (!regions->misses)
        return blitref_fail_memory(pair->err);
    checking c = {pair, regions};
    for (int64_t frame = judged.first; frame <= judged.last; frame++) {
        BLITREF_TRY(check_frame(&c, frame));
        if ((regions->hidden_loss =
                 c.lossy_votes > c.lossless_votes && (c.lossy_votes >= LOSS_VOTES || frame == judged.last)))
            return BLITREF_OK;
    }
    BLITREF_TRY(find_regions(pair, regions));
    for (int64_t frame = judged.first; frame <= judged.last; frame++) {
        bool wrong = false;
        for (size_t i = 0; i < regions->count; i++)
            wrong |= blitref_region_miss(pair, regions, regions->items[i].box, frame) > 0;
        regions->doubtful_frames += pair->lossy && pair->track.frames[frame].wrong && !wrong;
        pair->track.frames[frame].wrong = wrong;
    }
    return BLITREF_OK;
}

/* Squared levels, summed over blocks that move between two neighbouring pictures of the original. */
typedef struct progress {
    int64_t way;     /* from the one to the other */
    int64_t covered; /* the part of that way which the port has gone, as a projection on it */
    int64_t neither; /* from the port to whichever of the two is nearer in each block */
} progress;

static progress progress_of(const blitref_recorded_pair *pair, const uint8_t *own, const uint8_t *from,
                            const uint8_t *to) {
    const blitref_thumbnail_layout *layout = &pair->model.layout;
    const int32_t noise = pair->lossy ? BLITREF_ROUNDING_LEVELS : 0;
    progress all = {0};
    for (int32_t block = 0; from != to && block < (int32_t)layout->blocks; block++) {
        size_t samples[BLITREF_BLOCK_SAMPLES];
        blitref_block_samples(layout, block % layout->block_columns, block / layout->block_columns, samples);
        int32_t way = 0, covered = 0, behind = 0, ahead = 0;
        for (size_t i = 0; i < BLITREF_BLOCK_SAMPLES; i++) {
            const size_t at = samples[i];
            const int32_t step = to[at] - from[at], gone = own[at] - from[at];
            if (abs(step) <= 2 * noise || pair->model.least[at] == UINT8_MAX)
                continue;
            const int32_t gaps[] = {blitref_max(abs(gone) - noise, 0),
                                    blitref_max(abs(step - gone) - noise, 0)};
            way += step * step;
            covered += step * gone;
            behind += gaps[0] * gaps[0];
            ahead += gaps[1] * gaps[1];
        }
        all = (progress){all.way + way, all.covered + covered, all.neither + blitref_min(behind, ahead)};
    }
    return all;
}

/* It is on the way to one neighbour of the picture that it fits best, and not to both, as a sprite that is
 * too faint is. A frame that has some parts from each of two pictures is not: those parts are early or late.
 */
static bool lies_between(const blitref_recorded_pair *pair, int64_t frame) {
    const int32_t tick = pair->paired[frame].nearest;
    progress ways[2];
    double shares[2];
    for (int32_t i = 0; i < 2; i++) {
        ways[i] = progress_of(pair, blitref_frame_thumbnail(pair, BLITREF_PORT, frame),
                              blitref_original_thumbnail(pair, tick),
                              blitref_original_thumbnail(pair, tick + 2 * i - 1));
        shares[i] = (double)ways[i].covered / ((double)ways[i].way + 1);
    }
    const progress *p = &ways[shares[1] > shares[0]];
    return fmax(shares[0], shares[1]) - fmax(fmin(shares[0], shares[1]), 0) > least_progress &&
           (double)p->neither > least_neither * (double)p->way && p->neither < p->way;
}

int64_t blitref_mark_frames_between(blitref_recorded_pair *pair) {
    int64_t count = 0;
    for (int64_t frame = pair->reading.judged.first; frame <= pair->reading.judged.last; frame++)
        count += pair->paired[frame].between = lies_between(pair, frame);
    return count;
}
