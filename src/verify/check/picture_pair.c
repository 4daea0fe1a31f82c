#include "verify/check/picture_pair.h"

#include "base/array.h"
#include "base/wide.h"
#include "verify/framing/screen.h"

#include <stdlib.h>
#include <string.h>

enum {
    EXPECTED_BUFFER = 2 * BLITREF_SIDES,
    MOST_TIES = 6,
    MOST_TIED_LINES = 2,
    TIE_REACH = 2,
    FAINT_LINE = 16,
    THIN_PIECE = 3,
    SHORTEST_SIDES = 16,
    PIECE_GAP = 16,
    WORD_GAP = 48
};

/* A piece is a fault if it has more than 5 wrong pixels that are no ties, or 60 that may be. */
enum { FAULT_WEIGHT = 12, MOST_WEIGHT = 60 };
/* More slighter pieces than this, as in a field of stars, are a fault together. */
enum { MOST_SPECKS = 48 };

void blitref_tone_map_apply(const blitref_tone_map *map, const blitref_image *from, const blitref_image *to) {
    for (int32_t y = 0; y < from->height; y++) {
        const uint8_t *in = blitref_image_at(from, 0, y);
        uint8_t *out = blitref_image_at(to, 0, y);
        for (int32_t x = 0; x < from->width; x++, in += 4, out += 4) {
            const uint8_t mapped[4] = {map->levels[0][in[map->sources[0]]],
                                       map->levels[1][in[map->sources[1]]],
                                       map->levels[2][in[map->sources[2]]], 255};
            memcpy(out, mapped, sizeof mapped);
        }
    }
}

blitref_status blitref_picture_pair_create(blitref_picture_pair *pair, const blitref_pair_framing *framing,
                                           const blitref_compare_options *compare, bool exact,
                                           blitref_error *err) {
    *pair = (blitref_picture_pair){*framing, .exact = exact};
    pair->framing.terms.lossy &= !exact;
    if (compare->alpha)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "verify never reads a capture's alpha; diff compares it");
    const blitref_box screen = framing->terms.screen;
    BLITREF_TRY(blitref_scope_create(compare, screen.width, screen.height, &pair->scope, err));
    if (!(pair->errors = malloc(2 * (size_t)screen.width * (size_t)screen.height)))
        return blitref_fail_memory(err);
    pair->allowances = pair->errors + blitref_box_area(screen);
    return BLITREF_OK;
}

void blitref_picture_pair_free(blitref_picture_pair *pair) {
    for (size_t i = 0; i < BLITREF_COUNT(pair->buffers); i++)
        blitref_image_free(&pair->buffers[i]);
    free(pair->errors);
    blitref_scope_free(&pair->scope);
}

blitref_status blitref_picture_pair_buffer(blitref_picture_pair *pair, size_t index, blitref_image *image,
                                           blitref_error *err) {
    blitref_image *buffer = &pair->buffers[index];
    if (!buffer->pixels)
        BLITREF_TRY(blitref_image_create(pair->scope.width, pair->scope.height, BLITREF_RGBA, buffer, err));
    *image = *buffer;
    return BLITREF_OK;
}

blitref_status blitref_picture_pair_set(blitref_picture_pair *pair, blitref_side side,
                                        const blitref_image *picture, blitref_box viewport,
                                        blitref_error *err) {
    const int32_t width = pair->scope.width;
    if (picture->format == BLITREF_RGBA && blitref_image_stride(picture) == 4 * (ptrdiff_t)width &&
        viewport.width == width && viewport.height == pair->scope.height) {
        pair->screens[side] = blitref_image_part(picture, viewport);
        return BLITREF_OK;
    }
    BLITREF_TRY(blitref_picture_pair_buffer(pair, side, &pair->screens[side], err));
    return blitref_screen_of_image(picture, viewport, &pair->screens[side], err);
}

BLITREF_WIDE uint8_t measure_gaps(const uint8_t *a, const uint8_t *b, uint8_t *restrict gaps, size_t count) {
    uint8_t worst = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t gap = 0;
        for (size_t c = 4 * i; c < 4 * i + 3; c++) {
            const uint8_t apart = (uint8_t)(a[c] > b[c] ? a[c] - b[c] : b[c] - a[c]);
            gap = apart > gap ? apart : gap;
        }
        gaps[i] = gap;
        worst = gap > worst ? gap : worst;
    }
    return worst;
}

/* Leaves the gaps of all pixels in `errors`, and gives the greatest. */
static uint8_t compare_pixels(const blitref_picture_pair *pair) {
    return measure_gaps(pair->compared[BLITREF_ORIGINAL].pixels, pair->compared[BLITREF_PORT].pixels,
                        pair->errors, blitref_pair_index(pair, 0, pair->scope.height));
}

static void allow_rounding(const blitref_picture_pair *pair) {
    const int32_t levels = pair->framing.terms.allowance + pair->scope.tolerance;
    const size_t count = blitref_pair_index(pair, 0, pair->scope.height);
    const uint8_t *slack = pair->tones.slack, *pixel = pair->expected.pixels;
    memset(pair->allowances, blitref_min(levels, 255), count);
    for (size_t i = 0; pair->tones.changes && i < count; i++, pixel += 4)
        pair->allowances[i] = (uint8_t)blitref_min(
            levels + blitref_max(slack[pixel[0]], blitref_max(slack[pixel[1]], slack[pixel[2]])), 255);
}

BLITREF_WIDE void clear_allowed(uint8_t *restrict errors, const uint8_t *restrict allowances, size_t count) {
    for (size_t i = 0; i < count; i++)
        errors[i] = errors[i] > allowances[i] ? errors[i] : 0;
}

static bool is_like_a_neighbour(const blitref_picture_pair *pair, int32_t x, int32_t y, blitref_side side) {
    const blitref_box around =
        blitref_box_intersect((blitref_box){x - 1, y - 1, 3, 3}, blitref_image_box(&pair->expected));
    const uint8_t *own = blitref_image_at(&pair->compared[side], x, y);
    bool like = false;
    for (int32_t v = around.y; v < around.y + around.height; v++)
        for (int32_t u = around.x; u < around.x + around.width; u++)
            like |= 2 * blitref_rgb_distance(own, blitref_image_at(&pair->compared[!side], u, v)) <=
                    pair->errors[blitref_pair_index(pair, x, y)];
    return like;
}

/* Two GPUs may break a tie on an edge, or between two texels, either way. Such a pixel stands alone or in a
 * thin line, and in each picture has about the colour of a neighbour in the other. Where that holds for one
 * picture only, a filter may have reached past a sprite's edge. */
static int32_t weight_of(const blitref_picture_pair *pair, int32_t x, int32_t y) {
    const blitref_box around = blitref_box_intersect(
        (blitref_box){x - TIE_REACH, y - TIE_REACH, 2 * TIE_REACH + 1, 2 * TIE_REACH + 1},
        blitref_image_box(&pair->expected));
    int32_t off = 0;
    for (int32_t v = around.y; v < around.y + around.height && off <= MOST_TIES; v++)
        for (int32_t u = around.x; u < around.x + around.width; u++)
            off += pair->errors[blitref_pair_index(pair, u, v)] > 0;
    if (off > MOST_TIES)
        return FAULT_WEIGHT;
    if (off > 1 && pair->errors[blitref_pair_index(pair, x, y)] < FAINT_LINE)
        return 0;
    const int32_t alike =
        is_like_a_neighbour(pair, x, y, BLITREF_ORIGINAL) + is_like_a_neighbour(pair, x, y, BLITREF_PORT);
    return alike == 0 && off > 1 ? FAULT_WEIGHT : alike < 2;
}

/* Ties fall along one axis at a time. Lines both ways are the outline of something that has moved. */
static bool has_lines_both_ways(const blitref_picture_pair *pair, blitref_box box) {
    const ptrdiff_t steps[] = {1, pair->scope.width};
    int32_t in_line[2] = {0};
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const uint8_t *error = pair->errors + blitref_pair_index(pair, x, y);
            const bool room[] = {x + 2 < box.x + box.width, y + 2 < box.y + box.height};
            for (size_t axis = 0; *error >= FAINT_LINE && axis < 2; axis++)
                in_line[axis] += room[axis] && error[steps[axis]] && error[2 * steps[axis]];
        }
    return blitref_min(in_line[0], in_line[1]) >= SHORTEST_SIDES;
}

/* Ties move a few edges, or some of those between texels. Where a shift by a pixel accounts for many lines
 * and leaves none, something such as a word has moved. */
static bool is_shifted_whole(const blitref_picture_pair *pair, blitref_box box) {
    for (int32_t way = 0; way < 4; way++) {
        const int32_t dx = (way == 0) - (way == 1), dy = (way == 2) - (way == 3);
        const blitref_box both =
            blitref_box_intersect(box, (blitref_box){dx, dy, pair->scope.width, pair->scope.height});
        int64_t wrong = 0, left = 0;
        for (int32_t y = both.y; y < both.y + both.height; y++)
            for (int32_t x = both.x; x < both.x + both.width; x++) {
                const size_t at = blitref_pair_index(pair, x, y);
                wrong += pair->errors[at] >= FAINT_LINE;
                left +=
                    blitref_rgb_distance(blitref_image_at(&pair->compared[BLITREF_ORIGINAL], x - dx, y - dy),
                                         blitref_image_at(&pair->compared[BLITREF_PORT], x, y)) >= FAINT_LINE;
            }
        if (wrong > (int64_t)MOST_TIED_LINES * blitref_max(dx ? box.height : box.width, SHORTEST_SIDES) &&
            10 * left < wrong)
            return true;
    }
    return false;
}

/* It stops counting above MOST_WEIGHT. */
static int32_t weigh_piece(const blitref_picture_pair *pair, blitref_box box) {
    if (pair->exact || pair->framing.terms.lossy)
        return pair->exact || blitref_pair_is_beyond_loss(pair, box) ? MOST_WEIGHT + 1 : 0;
    int32_t weight = 0;
    for (int32_t y = box.y; y < box.y + box.height && weight <= MOST_WEIGHT; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            weight += pair->errors[blitref_pair_index(pair, x, y)] ? weight_of(pair, x, y) : 0;
    return weight <= MOST_WEIGHT && (has_lines_both_ways(pair, box) || is_shifted_whole(pair, box))
               ? MOST_WEIGHT + 1
               : weight;
}

static void fill_cells(const blitref_picture_pair *pair, const blitref_error_cells *cells) {
    for (int32_t y = 0; y < pair->scope.height; y++) {
        uint8_t *errors = pair->errors + blitref_pair_index(pair, 0, y);
        for (int32_t x = 0; x < pair->scope.width; x++) {
            if (!errors[x])
                continue;
            errors[x] = blitref_scope_sees(&pair->scope, x, y) ? errors[x] : 0;
            if (!errors[x])
                continue;
            blitref_error_cell *cell =
                &cells->items[y / BLITREF_CELL_SIDE * cells->across + x / BLITREF_CELL_SIDE];
            cell->pixels++;
            cell->squared_error += (uint32_t)errors[x] * errors[x];
            cell->max_error = errors[x] > cell->max_error ? errors[x] : cell->max_error;
            cell->columns |= (uint8_t)(1U << x % BLITREF_CELL_SIDE);
            cell->rows |= (uint8_t)(1U << y % BLITREF_CELL_SIDE);
        }
    }
}

/* As the words of a line are. */
static bool are_in_a_row(blitref_box a, blitref_box b) {
    const int32_t height = blitref_box_union(a, b).height;
    return height < a.height + b.height &&
           height <= blitref_min(blitref_max(a.height, b.height) * 5 / 4, WORD_GAP);
}

static bool are_one_thing(blitref_box a, blitref_box b) {
    const blitref_box both = blitref_box_union(a, b);
    return both.height - a.height - b.height <= PIECE_GAP &&
           both.width - a.width - b.width <= (are_in_a_row(a, b) ? WORD_GAP : PIECE_GAP);
}

static blitref_region joined(blitref_region a, blitref_region b) {
    return (blitref_region){blitref_box_union(a.box, b.box), a.pixels + b.pixels,
                            blitref_max(a.max_error, b.max_error), a.squared_error + b.squared_error};
}

/* A piece that is no fault by itself counts as part of one beside it, unless it is a mere line or far
 * fainter. It leads on to further pieces only along a row. */
static void join_pieces(blitref_picture_pair *pair, size_t count) {
    blitref_region *pieces = pair->regions;
    bool faults[BLITREF_PAIR_REGIONS];
    blitref_region scattered = {0};
    int32_t specks = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t weight = weigh_piece(pair, pieces[i].box);
        faults[i] = weight > MOST_WEIGHT;
        scattered = weight > 0 ? joined(scattered, pieces[i]) : scattered;
        specks += weight > 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (!faults[i] || !pieces[i].pixels)
            continue;
        blitref_region whole = {0};
        blitref_box core = pieces[i].box;
        const int32_t worst = pieces[i].max_error;
        for (size_t k = 0; k < count;) {
            const blitref_region piece = pieces[k++];
            const bool slight =
                !faults[k - 1] && !are_in_a_row(core, piece.box) &&
                (blitref_min(piece.box.width, piece.box.height) <= THIN_PIECE || 4 * piece.max_error < worst);
            if (!piece.pixels || slight || !are_one_thing(core, piece.box))
                continue;
            whole = joined(whole, piece);
            pieces[k - 1].pixels = 0;
            if (faults[k - 1] || are_in_a_row(core, piece.box)) {
                core = blitref_box_union(core, piece.box);
                k = 0;
            }
        }
        pieces[i] = whole;
    }
    for (size_t i = 0; i < count; i++) {
        blitref_region region = pieces[i];
        if (!faults[i] || !region.pixels)
            continue;
        region.box = pair->framing.terms.lossy ? blitref_pair_trim_noise(pair, region.box) : region.box;
        BLITREF_RANK(pieces, pair->region_count, BLITREF_PAIR_REGIONS, region, squared_error, >);
        pair->wrong_pixels += region.pixels;
    }
    if (pair->region_count == 0 && specks > MOST_SPECKS) {
        pieces[pair->region_count++] = scattered;
        pair->wrong_pixels = scattered.pixels;
    }
}

static blitref_status find_regions(blitref_picture_pair *pair, blitref_error *err) {
    clear_allowed(pair->errors, pair->allowances, blitref_pair_index(pair, 0, pair->scope.height));
    blitref_error_cells cells;
    BLITREF_TRY(blitref_error_cells_create(blitref_image_box(&pair->expected), &cells, err));
    fill_cells(pair, &cells);
    blitref_region_list pieces = {pair->regions, BLITREF_PAIR_REGIONS};
    const blitref_status status = blitref_regions_list(&cells, &pieces, err);
    free(cells.items);
    join_pieces(pair, pieces.count);
    return status;
}

blitref_status blitref_picture_pair_check(blitref_picture_pair *pair, blitref_error *err) {
    blitref_pair_terms *terms = &pair->framing.terms;
    pair->region_count = 0;
    pair->wrong_pixels = 0;
    pair->expected = pair->screens[BLITREF_ORIGINAL];
    if (pair->tones.changes) {
        BLITREF_TRY(blitref_picture_pair_buffer(pair, EXPECTED_BUFFER, &pair->expected, err));
        blitref_tone_map_apply(&pair->tones, &pair->screens[BLITREF_ORIGINAL], &pair->expected);
    }
    pair->compared[BLITREF_ORIGINAL] = pair->expected;
    pair->compared[BLITREF_PORT] = pair->screens[BLITREF_PORT];
    terms->allowance = pair->exact ? 0 : BLITREF_TWO_GPUS;
    const uint8_t worst = compare_pixels(pair);
    pair->equal = worst == 0;
    if (worst <= terms->allowance + pair->scope.tolerance)
        return BLITREF_OK;
    allow_rounding(pair);
    if (!pair->exact && !terms->lossy)
        terms->lossy = terms->loss_assumed = blitref_pair_has_hidden_loss(pair);
    if (terms->lossy) {
        BLITREF_TRY(blitref_pair_smooth(pair, err));
        compare_pixels(pair);
        BLITREF_TRY(blitref_pair_allow_loss(pair, err));
    }
    return find_regions(pair, err);
}
