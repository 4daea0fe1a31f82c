#include "verify/framing/viewport.h"

#include "base/array.h"
#include "base/box.h"
#include "verify/framing/bars.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum {
    PIXELS_SAMPLED = 1 << 16,
    ROUGH_CELLS = 320,
    SHORTLIST = 32,
    MOST_SHRINKING = 8,
    MOST_MOVES = 4,
    NEAR = 3
};

/* Sides of a place that are worked out and not seen, so that rounding may have moved them. */
enum { LEFT = 1, RIGHT = 2, TOP = 4, BOTTOM = 8, ALL_SIDES = 15 };

typedef struct place {
    blitref_box box;
    uint32_t loose;
    double misfit; /* the share of the variance that the reference does not account for */
} place;

typedef struct search {
    const blitref_capture_desc *desc;
    double pixel_aspect;
    blitref_lit_part part;
    blitref_summed_area table;
    blitref_references *references;
    blitref_sampled_cells sampled;
    place best, shortlist[SHORTLIST];
    size_t listed;
    blitref_box framed; /* a rectangle of a whole scale whose sides are seen, whatever it shows */
} search;

int32_t blitref_whole_scale(blitref_box viewport, int32_t width, int32_t height) {
    const int32_t scale = viewport.width / width;
    return viewport.width == scale * width && viewport.height == scale * height ? scale : 0;
}

bool blitref_looks_repeated(const blitref_image *saved, blitref_box viewport, int32_t scale) {
    const int32_t step = (int32_t)(blitref_box_area(viewport) / PIXELS_SAMPLED) | 1;
    int64_t within = 0, between = 0;
    for (int32_t y = viewport.y; y < viewport.y + viewport.height; y += step)
        for (int32_t x = 1; x < viewport.width; x++)
            *(x % scale ? &within : &between) +=
                abs(blitref_brightness(blitref_image_read(saved, viewport.x + x - 1, y)) -
                    blitref_brightness(blitref_image_read(saved, viewport.x + x, y)));
    return 3 * within < between * (scale - 1);
}

/* Doubling one axis is how modes with narrow or flat pixels are saved, so it changes no shape. A file that
 * says how wide its pixels are may have the right shape as it is stored, or as it is shown. */
static bool reshaped(const blitref_capture_desc *desc, double pixel_aspect, blitref_box box) {
    const double stretch = (double)box.width * desc->height / ((double)box.height * desc->width);
    const double play = fmax(BLITREF_SHAPE_PLAY, 1.0 / box.width + 1.0 / box.height);
    const double shapes[] = {stretch, stretch * pixel_aspect, stretch * 2, stretch / 2};
    bool other = true;
    for (size_t i = 0; i < BLITREF_COUNT(shapes); i++)
        other &= fabs(shapes[i] - 1) > play;
    return other;
}

/* A place is never quite perfect, so that of two perfect ones the more usual stays. */
static double misfit_of(double correlation) {
    return 1.001 - correlation * correlation;
}

static place weigh(const search *s, blitref_box box, uint32_t loose) {
    if (s->sampled.references->count > 0)
        return (place){box, loose, misfit_of(blitref_resemblance_at(&s->sampled, box).correlation)};
    /* Repeated pixels show their scale, and others were most likely not scaled. */
    const int32_t scale = blitref_whole_scale(box, s->desc->width, s->desc->height);
    const bool repeated = scale > 1 && blitref_looks_repeated(&s->desc->picture->image, box, scale);
    return (place){box, loose, repeated ? 0.01 : scale == 1 ? 0.1 : 1};
}

static bool usable(const search *s, blitref_box box) {
    return MOST_SHRINKING * box.width >= s->desc->width && MOST_SHRINKING * box.height >= s->desc->height &&
           blitref_box_contains(s->part.picture, box);
}

/* Nobody shrinks a picture by a pixel or two. */
static bool is_cropped(const blitref_capture_desc *desc) {
    const int32_t across = desc->width - desc->picture->image.width,
                  down = desc->height - desc->picture->image.height;
    return blitref_max(across, down) > 0 && abs(across) <= NEAR && abs(down) <= NEAR && !desc->options.resize;
}

/* Moves the loose sides by a pixel at a time. A place with no side that is seen stays in the centre. */
static place settle(const search *s, place p, int32_t rounds) {
    static const uint32_t moves[] = {LEFT, RIGHT, TOP, BOTTOM, LEFT | RIGHT, TOP | BOTTOM};
    const place start = p;
    for (int32_t round = 0; round < rounds && s->sampled.references->count > 0; round++) {
        const place from = p;
        for (size_t i = 0; i < 2 * BLITREF_COUNT(moves); i++) {
            const uint32_t sides = moves[i / 2];
            const int32_t by = i % 2 ? 1 : -1;
            const blitref_box box =
                blitref_box_between(from.box.x - (sides & LEFT ? by : 0), from.box.y - (sides & TOP ? by : 0),
                                    from.box.x + from.box.width + (sides & RIGHT ? by : 0),
                                    from.box.y + from.box.height + (sides & BOTTOM ? by : 0));
            const bool centred = abs(2 * box.x + box.width - s->part.picture.width) <= 2 &&
                                 abs(2 * box.y + box.height - s->part.picture.height) <= 2;
            if ((sides & ~p.loose) || !usable(s, box) || (p.loose == ALL_SIDES && !centred))
                continue;
            const place moved = weigh(s, box, p.loose);
            p = moved.misfit < p.misfit ? moved : p;
        }
        if (p.misfit == from.misfit)
            break;
    }
    return p.misfit < BLITREF_SLIGHTLY_BETTER * start.misfit ? p : start;
}

static void offer_usual(search *s, place p) {
    if (blitref_box_empty(s->best.box) || p.misfit < BLITREF_CLEARLY_BETTER * s->best.misfit)
        s->best = p;
}

static blitref_box centred(const search *s, int32_t width, int32_t height) {
    return (blitref_box){(s->part.picture.width - width) / 2, (s->part.picture.height - height) / 2, width,
                         height};
}

static int32_t height_for(const search *s, int32_t width) {
    return blitref_clamp(llround(width * s->pixel_aspect * s->desc->height / s->desc->width), 1,
                         INT32_MAX / 4);
}

static int32_t width_for(const search *s, int32_t height) {
    return blitref_clamp(llround(height / s->pixel_aspect * s->desc->width / s->desc->height), 1,
                         INT32_MAX / 4);
}

static void try_whole_scales(search *s, int32_t width, int32_t height) {
    const blitref_box all = s->part.picture;
    for (int32_t scale = blitref_min(all.width / width, all.height / height); scale > 0; scale--) {
        blitref_box places[BLITREF_MAX_USUAL_PLACES];
        const size_t count = blitref_usual_places(&s->part, scale * width, scale * height, places);
        for (size_t i = 0; i < count; i++) {
            const place p = weigh(s, places[i], 0);
            if (width * s->desc->height == height * s->desc->width ||
                p.misfit < misfit_of(BLITREF_RESEMBLANCE))
                offer_usual(s, p);
        }
    }
}

/* Whole-number scales between bars, then the screen made as large as fits, then stretched over everything. */
static void try_usual_places(search *s) {
    const blitref_capture_desc *desc = s->desc;
    const blitref_box all = s->part.picture;
    const bool judged = s->sampled.references->count > 0;
    try_whole_scales(s, desc->width, desc->height);
    if (judged) {
        try_whole_scales(s, 2 * desc->width, desc->height);
        try_whole_scales(s, desc->width, 2 * desc->height);
    }
    if (!judged && !desc->options.resize)
        return;
    if (!judged && blitref_could_slide(&s->part, s->best.box.width, s->best.box.height))
        s->best = (place){0};
    const blitref_box fitted = centred(s, blitref_min(width_for(s, all.height), all.width),
                                       blitref_min(height_for(s, all.width), all.height));
    const bool rounded = (int64_t)fitted.width * desc->height != (int64_t)fitted.height * desc->width;
    const uint32_t sides = fitted.width < all.width ? LEFT | RIGHT : TOP | BOTTOM;
    if (usable(s, all) && !reshaped(desc, s->pixel_aspect, all))
        offer_usual(s, weigh(s, all, 0));
    /* A scaler that rounds one side down to an even size leaves the other a little too long. */
    const blitref_box longer =
        centred(s, fitted.width + (sides & LEFT ? 2 : 0), fitted.height + (sides & TOP ? 2 : 0));
    if (usable(s, fitted) && blitref_bars_around(&s->part, fitted))
        offer_usual(s, settle(s, weigh(s, fitted, rounded ? sides : 0), 1));
    else if (judged && rounded && usable(s, longer) && blitref_bars_around(&s->part, longer))
        offer_usual(s, weigh(s, longer, sides));
    if (desc->options.resize)
        offer_usual(s, weigh(s, all, 0));
}

/* A line that is long elsewhere, or is only a sprite's edge, is no side of this place. */
static bool has_its_sides(const search *s, blitref_box box, uint32_t loose) {
    const int32_t right = box.x + box.width, bottom = box.y + box.height;
    return (loose & LEFT || blitref_is_edge(&s->table, true, box.x, box.y, bottom)) &&
           (loose & RIGHT || blitref_is_edge(&s->table, true, right, box.y, bottom)) &&
           (loose & TOP || blitref_is_edge(&s->table, false, box.y, box.x, right)) &&
           (loose & BOTTOM || blitref_is_edge(&s->table, false, bottom, box.x, right));
}

/* A plain picture, such as one box on a flat ground, can be stretched onto almost anything. */
static place weigh_other(const search *s, blitref_box box, uint32_t loose) {
    place p = weigh(s, box, loose);
    p.misfit /= reshaped(s->desc, s->pixel_aspect, box) ? BLITREF_CLEARLY_BETTER : 1;
    return p;
}

/* Those that do not lie on the capture's own. */
static int32_t inner_sides(const search *s, blitref_box box) {
    return blitref_box_empty(box) ? 0
                                  : (box.x > 0) + (box.y > 0) + (box.x + box.width < s->part.picture.width) +
                                        (box.y + box.height < s->part.picture.height);
}

static void list(search *s, blitref_box box, uint32_t loose) {
    if (!usable(s, box) || !has_its_sides(s, box, loose))
        return;
    if (!loose && blitref_whole_scale(box, s->desc->width, s->desc->height) &&
        inner_sides(s, box) > inner_sides(s, s->framed))
        s->framed = box;
    const place p = weigh_other(s, box, loose);
    BLITREF_RANK(s->shortlist, s->listed, SHORTLIST, p, misfit, <);
}

/* A dark side may not show against a dark frame, so three sides and the screen's shape are enough. */
static void list_rectangles(search *s, const blitref_edges *xs, const blitref_edges *ys) {
    for (size_t i = 0; i < xs->count * xs->count; i++) {
        const int32_t x = xs->at[i / xs->count], width = xs->at[i % xs->count] - x,
                      height = height_for(s, width);
        for (size_t top = 0; width > 0 && top < ys->count; top++) {
            for (size_t bottom = 0; bottom < ys->count; bottom++)
                list(s, (blitref_box){x, ys->at[top], width, ys->at[bottom] - ys->at[top]}, 0);
            list(s, (blitref_box){x, ys->at[top], width, height}, BOTTOM);
            list(s, (blitref_box){x, ys->at[top] - height, width, height}, TOP);
        }
    }
    for (size_t i = 0; i < ys->count * ys->count; i++) {
        const int32_t y = ys->at[i / ys->count], height = ys->at[i % ys->count] - y,
                      width = width_for(s, height);
        for (size_t side = 0; height > 0 && side < xs->count; side++) {
            list(s, (blitref_box){xs->at[side], y, width, height}, RIGHT);
            list(s, (blitref_box){xs->at[side] - width, y, width, height}, LEFT);
        }
    }
}

/* A screen whose edges are black, at any scale: in the centre, or at the top left, where recorders put it. */
static void list_unmarked(search *s) {
    for (int32_t width = s->part.picture.width; width > 0; width -= 2) {
        const int32_t height = height_for(s, width);
        const int32_t heights[] = {height, height_for(s, width / 2), height_for(s, 2 * width)};
        for (size_t i = 0; i < BLITREF_COUNT(heights); i++)
            if (blitref_bars_around(&s->part, centred(s, width, heights[i])))
                list(s, centred(s, width, heights[i]), ALL_SIDES);
        if (blitref_bars_around(&s->part, (blitref_box){0, 0, width, height}))
            list(s, (blitref_box){0, 0, width, height}, RIGHT | BOTTOM);
    }
}

static bool nearly_equal(blitref_box a, blitref_box b) {
    return abs(a.x - b.x) <= NEAR && abs(a.y - b.y) <= NEAR && abs(a.x + a.width - b.x - b.width) <= NEAR &&
           abs(a.y + a.height - b.y - b.height) <= NEAR;
}

static bool is_concentric(blitref_box a, blitref_box b) {
    return 2 * a.x + a.width == 2 * b.x + b.width && 2 * a.y + a.height == 2 * b.y + b.height;
}

/* A side that is moved by a pixel or two could take up a port's offset. So edges that are seen correct a
 * usual place only on its loose sides, or if they frame it all round, or cut off black: what pads a picture
 * to an even size, or the same on two opposite sides, where its size was rounded. */
static bool corrects(const search *s, blitref_box seen) {
    const blitref_box usual = s->best.box;
    const uint32_t moved = (seen.x != usual.x ? LEFT : 0U) | (seen.y != usual.y ? TOP : 0U) |
                           (seen.x + seen.width != usual.x + usual.width ? RIGHT : 0U) |
                           (seen.y + seen.height != usual.y + usual.height ? BOTTOM : 0U);
    const blitref_box kept = blitref_box_intersect(usual, seen);
    const uint32_t light =
        blitref_area_sum(&s->table, usual.x, usual.y, usual.x + usual.width, usual.y + usual.height) -
        blitref_area_sum(&s->table, kept.x, kept.y, kept.x + kept.width, kept.y + kept.height);
    const int64_t cut = blitref_box_area(usual) - blitref_box_area(kept);
    const bool keeps_its_place =
        !(moved & (LEFT | TOP)) || is_concentric(seen, usual) || is_concentric(seen, s->part.picture);
    return !(moved & ~s->best.loose) || moved == ALL_SIDES ||
           (keeps_its_place && cut > 0 && light <= cut * (s->part.black / 8));
}

/* Something that moves can be fitted as well by a wrong place at a tick of the references as by the right
 * place between two of them. So the ticks around the best of the usual place, and of the likeliest other one,
 * are added before any is chosen. */
static blitref_status add_nearer_ticks(search *s, blitref_error *err) {
    const place *const places[] = {&s->best, s->shortlist};
    size_t nearest[2] = {SIZE_MAX, SIZE_MAX};
    for (size_t i = 0; i < 2; i++)
        if (!blitref_box_empty(places[i]->box) && places[i]->misfit < misfit_of(BLITREF_RESEMBLANCE))
            nearest[i] = blitref_resemblance_at(&s->sampled, places[i]->box).reference;
    for (size_t i = 0; i < 2; i++)
        if (nearest[i] != SIZE_MAX && (i == 0 || nearest[1] != nearest[0]))
            BLITREF_TRY(blitref_references_add_around(s->references, nearest[i], err));
    return BLITREF_OK;
}

static blitref_status try_other_places(search *s, blitref_error *err) {
    const blitref_edges xs = blitref_find_edges(&s->table, true, s->part.black / 4);
    const blitref_edges ys = blitref_find_edges(&s->table, false, s->part.black / 4);
    blitref_sample_cells(&s->sampled, ROUGH_CELLS, true);
    s->listed = 0;
    list_rectangles(s, &xs, &ys);
    list_unmarked(s);
    if (s->listed > 0)
        BLITREF_TRY(add_nearer_ticks(s, err));
    blitref_sample_cells(&s->sampled, BLITREF_MAX_SAMPLED_CELLS, false);
    if (!blitref_box_empty(s->best.box))
        s->best = weigh(s, s->best.box, s->best.loose);
    place seen = {.misfit = INFINITY}, guessed = seen;
    for (size_t i = 0; i < s->listed; i++) {
        const place p = weigh_other(s, s->shortlist[i].box, s->shortlist[i].loose);
        place *best = p.loose ? &guessed : &seen;
        *best = p.misfit < best->misfit ? p : *best;
    }
    guessed = guessed.loose ? settle(s, guessed, MOST_MOVES) : guessed;
    place other = guessed.misfit < BLITREF_CLEARLY_BETTER * seen.misfit ? guessed : seen;
    if (blitref_box_empty(other.box))
        return BLITREF_OK;
    other = weigh(s, other.box, other.loose);
    /* Between bars, a place that nothing marks could be fitted to a sprite that the port has moved. */
    const bool unmarked = (other.loose & (RIGHT | BOTTOM)) == (RIGHT | BOTTOM) &&
                          s->best.misfit < misfit_of(BLITREF_RESEMBLANCE) && !blitref_box_empty(s->best.box);
    if (seen.misfit < s->best.misfit && nearly_equal(seen.box, s->best.box) && corrects(s, seen.box))
        s->best = seen;
    if (!nearly_equal(other.box, s->best.box) &&
        other.misfit < misfit_of(unmarked ? BLITREF_SAME_GEOMETRY : BLITREF_CLOSE_RESEMBLANCE))
        offer_usual(s, other);
    return BLITREF_OK;
}

static blitref_status refuse(const search *s, blitref_error *err) {
    return blitref_fail(
        err, BLITREF_ERR_FORMAT,
        "the capture is %dx%d and the reference %dx%d, and the screen was not found in it; say "
        "where it is with --viewport X,Y,W,H, or stretch it with --resize",
        s->part.picture.width, s->part.picture.height, s->desc->width, s->desc->height);
}

static blitref_status run(search *s, blitref_framing *framing, blitref_error *err) {
    s->part = blitref_find_lit_part(s->desc);
    if (is_cropped(s->desc))
        return refuse(s, err);
    const size_t spread = s->references->count;
    const bool judged = spread > 0;
    if (judged) {
        BLITREF_TRY(blitref_summed_brightness(&s->table, &s->desc->picture->image, err));
        blitref_sample_cells(&s->sampled, BLITREF_MAX_SAMPLED_CELLS, false);
    }
    try_usual_places(s);
    /* No place could be clearly better than one that is perfect, or in a lossy video nearly so. */
    const double enough =
        s->desc->noise ? misfit_of(BLITREF_SAME_GEOMETRY) : misfit_of(1) / BLITREF_CLEARLY_BETTER;
    if (judged && (blitref_box_empty(s->best.box) || s->best.misfit > enough || s->best.loose))
        BLITREF_TRY(try_other_places(s, err));
    /* OpenGL counts rows from the bottom, so many a port's first screen is upside down, and a few are
     * mirrored. */
    for (int32_t axis = 1;
         axis >= 0 && judged && blitref_box_empty(s->best.box) && blitref_box_empty(s->framed); axis--) {
        s->references->count = spread;
        s->sampled.upside_down = axis == 1;
        s->sampled.mirrored = axis == 0;
        BLITREF_TRY(try_other_places(s, err));
    }
    /* A port can be too wrong to resemble the reference at all. */
    const blitref_box box = blitref_box_empty(s->best.box) ? s->framed : s->best.box;
    if (blitref_box_empty(box))
        return refuse(s, err);
    blitref_capture_traits *traits = &framing->traits;
    const bool inset = box.width < traits->width || box.height < traits->height;
    traits->viewport = box;
    traits->bars = inset && blitref_bars_around(&s->part, box);
    traits->window = inset && !traits->bars;
    traits->assumed = traits->bars && blitref_could_slide(&s->part, box.width, box.height);
    if (judged)
        framing->resemblance = blitref_resemblance_at(&s->sampled, box);
    return BLITREF_OK;
}

bool blitref_viewport_in_doubt(const blitref_capture_desc *desc, int32_t width, int32_t height) {
    return !blitref_box_given(desc->options.viewport) && (width != desc->width || height != desc->height);
}

blitref_status blitref_find_viewport(const blitref_capture_desc *desc, blitref_references *references,
                                     double pixel_aspect, blitref_framing *framing, blitref_error *err) {
    const blitref_image *saved = &desc->picture->image;
    *framing = (blitref_framing){{saved->width, saved->height, blitref_image_box(saved)}, {1, 1}};
    blitref_capture_traits *traits = &framing->traits;
    if (blitref_box_given(desc->options.viewport)) {
        traits->viewport = desc->options.viewport;
        BLITREF_TRY(
            blitref_box_check(traits->viewport, "viewport", saved->width, saved->height, "capture", err));
    } else if (blitref_viewport_in_doubt(desc, saved->width, saved->height)) {
        search *s = calloc(1, sizeof *s);
        if (!s)
            return blitref_fail_memory(err);
        s->desc = desc;
        s->pixel_aspect = pixel_aspect;
        s->sampled.capture = &s->table;
        s->sampled.references = s->references = references;
        const size_t count = references->count;
        const blitref_status status = run(s, framing, err);
        references->count = count;
        free(s->table.sums);
        free(s);
        BLITREF_TRY(status);
    }
    traits->scale = blitref_whole_scale(traits->viewport, desc->width, desc->height);
    traits->reshaped = reshaped(desc, pixel_aspect, traits->viewport);
    return BLITREF_OK;
}
