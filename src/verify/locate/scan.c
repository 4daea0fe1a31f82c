/* Trying a sprite at every position: a sum of rows of signs, one for each of its points. */
#include "base/array.h"
#include "base/wide.h"
#include "verify/locate/sign_map.h"

#include <math.h>

enum {
    RUN = BLITREF_SCAN_RUN,
    QUICK_POINTS = 60,
    FEWEST_POINTS = 6,
    TERMS_IN_A_BYTE = 127,
    FEWEST_WRONG_PIXELS = 6,
    MOST_RUNS = 2 * BLITREF_MAX_SIDE / RUN,
};

/* A scan keeps what is this many standard deviations above chance, and this share of the best so far. */
static const double least_merit = 3, share_of_best = 0.7;

/* A quick scan passes over places where less than this share of the sprite's area is wrong. It
 * takes more to find a sprite's scale as well. */
static const double least_showing = 0.04, least_showing_for_a_scale = 0.15;

/* One sign that the sprite expects, in cells of the map from its top-left corner. */
typedef struct term {
    int32_t column, row;
    ptrdiff_t offset; /* of that cell, in the plane of its axis */
} term;

typedef struct pattern {
    term terms[2][2 * BLITREF_MAX_POINTS]; /* those that expect 1, and those that expect -1 */
    int32_t counts[2], count;
    int32_t width, height; /* in pixels */
    int32_t columns, rows; /* in cells, at most */
} pattern;

int32_t blitref_match_level(const blitref_sprite_points *points, blitref_signal signal, double scale,
                            bool finest) {
    const blitref_point_list *lists = points->lists[signal];
    int32_t level = finest ? 0 : points->coarsest;
    while (finest && level < points->coarsest && 2 * lists[level].count < lists[level + 1].count)
        level++;
    while (!finest && level > 0 && lists[level].count < QUICK_POINTS / 2 &&
           lists[level - 1].count > lists[level].count)
        level--;
    while (level < points->coarsest + 2 && scale * (1 << level) < 0.7)
        level++;
    return scale * (1 << level) >= 0.7 && lists[level].count >= FEWEST_POINTS ? level : -1;
}

static void make_pattern(const blitref_sign_map *map, const blitref_sprite_points *points,
                         const blitref_match *like, int32_t wanted, pattern *made) {
    const blitref_point_list *list = &points->lists[like->signal][like->level];
    const double width = like->extent.last[0] - like->extent.first[0],
                 height = like->extent.last[1] - like->extent.first[1];
    made->count = made->counts[0] = made->counts[1] = 0;
    made->width = (int32_t)ceil(fabs(width));
    made->height = (int32_t)ceil(fabs(height));
    made->columns = made->width / map->step + 1;
    made->rows = made->height / map->step + 1;
    /* Evenly from the stronger half, so that one bright part does not take them all. */
    const int32_t among = blitref_min(list->count, blitref_max(wanted, list->count / 2));
    const int32_t taken = blitref_min(among, wanted);
    for (int32_t i = 0; i < taken; i++) {
        const blitref_sprite_point *point = &list->items[i * among / taken];
        const int32_t column =
                          (int32_t)lround((point->u * width / points->width - fmin(width, 0)) / map->step),
                      row =
                          (int32_t)lround((point->v * height / points->height - fmin(height, 0)) / map->step);
        const double along[2] = {width < 0 ? -point->x : point->x, height < 0 ? -point->y : point->y};
        for (int32_t axis = 0; axis < 2; axis++)
            if (fabs(along[axis]) > 0.4) {
                const ptrdiff_t plane = (ptrdiff_t)blitref_sign_plane(map) * axis;
                const bool falls = along[axis] < 0;
                made->count++;
                made->terms[falls][made->counts[falls]++] =
                    (term){column, row, plane + (ptrdiff_t)row * (map->across + 2 * RUN) + column};
            }
    }
}

typedef int8_t half_run __attribute__((vector_size(RUN / 2)));

/* Adds the signs under those terms to the scores, or takes them away. There are at most TERMS_IN_A_BYTE. */
static inline void add_terms(const blitref_sign_map *map, const term *terms, int32_t count, int32_t column,
                             int32_t row, bool inside, bool falls, int16_t *restrict scores) {
    const ptrdiff_t corner = (ptrdiff_t)row * (map->across + 2 * RUN) + RUN + column;
    const uint32_t rows = (uint32_t)map->down, columns = (uint32_t)(map->across + RUN);
    half_run left = {0}, right = {0}, signs;
    for (const term *t = terms; t < terms + count; t++) {
        if (!inside && ((uint32_t)(row + t->row) >= rows || (uint32_t)(column + t->column + RUN) >= columns))
            continue;
        memcpy(&signs, map->signs + (corner + t->offset), sizeof signs);
        left += signs;
        memcpy(&signs, map->signs + (corner + t->offset) + sizeof signs, sizeof signs);
        right += signs;
    }
    left = falls ? -left : left;
    right = falls ? -right : right;
    int8_t sums[RUN];
    memcpy(sums, &left, sizeof left);
    memcpy(sums + sizeof left, &right, sizeof right);
    for (int32_t i = 0; i < RUN; i++)
        scores[i] = (int16_t)(scores[i] + sums[i]);
}

/* Adds the scores of RUN positions from (column, row) on. Returns the highest. */
BLITREF_WIDE int16_t score_run(const blitref_sign_map *map, const pattern *sought, int32_t column,
                               int32_t row, int16_t scores[RUN]) {
    const bool inside = row >= 0 && column >= -RUN && row + sought->rows < map->down &&
                        column + sought->columns < map->across;
    for (int32_t falls = 0; falls < 2; falls++)
        for (int32_t first = 0; first < sought->counts[falls]; first += TERMS_IN_A_BYTE)
            add_terms(map, sought->terms[falls] + first,
                      blitref_min(sought->counts[falls] - first, TERMS_IN_A_BYTE), column, row, inside, falls,
                      scores);
    int16_t highest = 0;
    for (int32_t i = 0; i < RUN; i++)
        highest = (int16_t)(scores[i] > highest ? scores[i] : highest);
    return highest;
}

bool blitref_sprite_extents_near(const blitref_sprite_extent *a, const blitref_sprite_extent *b,
                                 double distance) {
    return fabs(a->first[0] - b->first[0]) <= distance && fabs(a->first[1] - b->first[1]) <= distance &&
           fabs(a->last[0] - b->last[0]) <= distance && fabs(a->last[1] - b->last[1]) <= distance;
}

/* Of two matches in nearly one place only the better is kept. */
static void rank(blitref_matches *matches, const blitref_match *match, double near) {
    for (size_t i = 0; i < matches->count; i++) {
        const blitref_match *other = &matches->items[i];
        if (other->signal != match->signal ||
            !blitref_sprite_extents_near(&other->extent, &match->extent, near))
            continue;
        if (other->merit >= match->merit)
            return;
        memmove(&matches->items[i], &matches->items[i + 1], (--matches->count - i) * sizeof *other);
        break;
    }
    BLITREF_RANK(matches->items, matches->count, BLITREF_MAX_MATCHES, *match, merit, >);
}

static double merit_needed(const blitref_matches *matches) {
    if (matches->count == 0)
        return least_merit;
    const double last = matches->count == BLITREF_MAX_MATCHES ? matches->items[matches->count - 1].merit : 0;
    return fmax(fmax(least_merit, last), share_of_best * matches->items[0].merit);
}

static blitref_match placed_at(const blitref_match *like, const int32_t corner[2], double merit) {
    blitref_match match = *like;
    for (int32_t axis = 0; axis < 2; axis++) {
        const double shift = corner[axis] - fmin(like->extent.first[axis], like->extent.last[axis]);
        match.extent.first[axis] += shift;
        match.extent.last[axis] += shift;
    }
    match.merit = merit;
    return match;
}

/* The cells of a grid that a box touches. */
static inline blitref_box cells_of(blitref_box box, int32_t side) {
    return blitref_box_between(box.x / side, box.y / side, (box.x + box.width - 1) / side + 1,
                               (box.y + box.height - 1) / side + 1);
}

static inline double wrong_in(const blitref_remainder *remainder, blitref_box box) {
    return blitref_box_sum(&remainder->wrong_cells, cells_of(box, BLITREF_SCAN_CELL));
}

/* Only the points on wrong pixels have a sign, so chance gives less where little is left to explain. */
static inline double deviation_of(const pattern *sought, double wrong, blitref_box box) {
    const double live = 2 * wrong / (double)blitref_box_area(box);
    return sqrt(sought->count * (live < 0.2 ? 0.2 : live > 1 ? 1 : live));
}

/* A run of positions that is worth scoring, in all the rows that lie on the same cells. */
typedef struct live_run {
    int32_t column;
    double deviation;
} live_run;

typedef struct scan {
    const blitref_match_scan_desc *desc;
    const blitref_match *like;
    const blitref_sign_map *map;
    int32_t level;
    pattern sought;
    double fewest_wrong, needed;
    live_run runs[MOST_RUNS];
    int32_t run_count;
    blitref_matches *matches;
} scan;

/* The wrong pixels of the box, or 0 if it is not to be searched. */
static inline double searched_in(const scan *s, blitref_box box) {
    const double wrong = wrong_in(s->desc->remainder, box);
    const blitref_summed_area *tiles = s->desc->tiles;
    return wrong >= s->fewest_wrong &&
                   (!tiles || blitref_box_sum(tiles, cells_of(box, BLITREF_SCAN_TILE)) > 0)
               ? wrong
               : 0;
}

/* For the positions from row `y` of pixels on, `rows` of them. */
static void list_runs(scan *s, int32_t y, int32_t rows) {
    const int32_t step = s->map->step, width = s->sought.width, height = s->sought.height + rows - 1;
    s->run_count = 0;
    if (searched_in(s, (blitref_box){0, y, s->desc->remainder->wrong.width, height}) == 0)
        return;
    /* A run starts shortly before the sprite reaches what is wrong. */
    for (int32_t column = 1 - width / step; column < s->map->across - 1 && s->run_count < MOST_RUNS;
         column += RUN) {
        const blitref_box spanned = {column * step, y, RUN * step + width, height};
        s->matches->work += 8;
        if (searched_in(s, spanned) == 0)
            continue;
        for (int32_t skip = RUN / 2; skip >= RUN / 8; skip /= 2)
            column +=
                searched_in(s, (blitref_box){column * step, y, skip * step + width, height}) == 0 ? skip : 0;
        const blitref_box moved = {column * step, y, spanned.width, height};
        s->runs[s->run_count++] =
            (live_run){column, deviation_of(&s->sought, wrong_in(s->desc->remainder, moved), moved)};
    }
}

static void scan_run(scan *s, const live_run *run, int32_t row) {
    const pattern *sought = &s->sought;
    const int32_t step = s->map->step, least = (int32_t)(0.9 * s->needed * run->deviation);
    int16_t scores[RUN] = {0};
    s->matches->work += sought->count;
    if (score_run(s->map, sought, run->column, row, scores) <= least)
        return;
    for (int32_t i = 0; i < RUN; i++) {
        if (scores[i] <= least || (i > 0 && scores[i] <= scores[i - 1]) ||
            (i + 1 < RUN && scores[i] < scores[i + 1]))
            continue;
        const blitref_box box = {(run->column + i) * step, row * step, sought->width, sought->height};
        const double merit = scores[i] / deviation_of(sought, wrong_in(s->desc->remainder, box), box);
        if (merit <= s->needed)
            continue;
        const blitref_match match = placed_at(s->like, (const int32_t[]){box.x, box.y}, merit);
        rank(s->matches, &match, 1.5 * (1 << s->level));
        s->needed = merit_needed(s->matches);
        s->matches->work += (int64_t)s->matches->count;
    }
}

void blitref_match_scan(const blitref_match_scan_desc *desc, const blitref_match *like,
                        blitref_matches *matches) {
    const blitref_remainder *remainder = desc->remainder;
    const double reach =
        fabs(like->extent.last[0] - like->extent.first[0]) / desc->points->width * (1 << like->level);
    scan s; /* it is large, and most of it is not used */
    s.desc = desc, s.like = like, s.matches = matches, s.level = 0, s.needed = merit_needed(matches);
    while (s.level + 1 < remainder->levels && reach > 1.42 * (1 << s.level))
        s.level++;
    s.map = &remainder->maps[like->signal][s.level];
    make_pattern(s.map, desc->points, like, desc->thorough ? BLITREF_MAX_POINTS : QUICK_POINTS, &s.sought);
    const double showing = desc->thorough ? 0 : like->free_scale ? least_showing_for_a_scale : least_showing;
    s.fewest_wrong = fmax(FEWEST_WRONG_PIXELS, showing * s.sought.width * s.sought.height);
    const int32_t step = s.map->step, band = blitref_max(BLITREF_SCAN_CELL / step, 1);
    for (int32_t first = 1 - s.sought.height / step; first < s.map->down - 1; first += band) {
        list_runs(&s, first * step, (band - 1) * step + 1);
        for (const live_run *run = s.runs; run < s.runs + s.run_count; run++)
            for (int32_t row = first; row < blitref_min(first + band, s.map->down - 1); row++)
                scan_run(&s, run, row);
    }
}
