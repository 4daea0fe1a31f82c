#include "verify/diagnose/picture/pair.h"

#include "base/wide.h"
#include "scene/scene.h"
#include "verify/compare/compare.h"
#include "verify/framing/capture.h"
#include "verify/framing/screen.h"

#include <stdlib.h>
#include <string.h>

enum {
    TILE = 16,
    DETAIL = 24,
    STRONG_DETAIL = 64,
    NOISE = 3,
    SLIGHT_LOSS = 24,
    FEWEST_TILES = 8,
    MOST_TIES = 6,
    TIE_REACH = 2,
    BLACK_NOISE = 16,
    WORD_GAP = 32,
    STRAY_PIXELS = 400
};

static blitref_status copy_of(const blitref_image *from, blitref_image *to, blitref_error *err) {
    BLITREF_TRY(blitref_image_create(from->width, from->height, BLITREF_RGBA, to, err));
    blitref_image_convert(to, from);
    return BLITREF_OK;
}

/* The screen is looked for in the larger picture, with the smaller as the reference. */
static blitref_status frame(blitref_picture_pair *pair, const blitref_picture *larger,
                            const blitref_image *smaller, blitref_capture_options options,
                            blitref_image *screen, blitref_error *err) {
    const blitref_image *saved = &larger->image;
    const blitref_capture_desc desc = {larger,  smaller->width, smaller->height,
                                       smaller, options,        pair->terms.lossy ? BLACK_NOISE : 0};
    BLITREF_TRY(blitref_capture_desc_check(&desc, err));
    blitref_references references = {0};
    blitref_framing framing;
    blitref_status status = blitref_viewport_in_doubt(&desc, saved->width, saved->height)
                                ? blitref_references_of_image(&references, smaller, err)
                                : BLITREF_OK;
    if (status == BLITREF_OK)
        status = blitref_find_viewport(&desc, &references, 1, &framing, err);
    free(references.thumbnails);
    if (status == BLITREF_ERR_FORMAT && pair->terms.original_framed)
        return blitref_fail(
            err, status,
            "this picture is %dx%d, and its screen was not found in the original, which is %dx%d; say "
            "where it is there with --viewport X,Y,W,H, or stretch it with --resize",
            smaller->width, smaller->height, saved->width, saved->height);
    BLITREF_TRY(status);
    pair->traits = framing.traits;
    pair->traits.exact = blitref_only_repeated(saved, pair->traits.viewport, smaller->width, smaller->height);
    pair->traits.scaler = pair->traits.exact ? BLITREF_SCALER_NEAREST : BLITREF_SCALER_UNKNOWN;
    BLITREF_TRY(blitref_image_create(smaller->width, smaller->height, BLITREF_RGBA, screen, err));
    return blitref_capture_undo(&pair->traits, saved, screen, err);
}

blitref_status blitref_picture_pair_open(blitref_picture_pair *pair, const blitref_scene *original,
                                         const blitref_picture *port, const blitref_verify_options *options,
                                         blitref_error *err) {
    *pair = (blitref_picture_pair){.exact = options->exact};
    if (options->compare.alpha)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "verify never reads a capture's alpha; diff compares it");
    BLITREF_TRY(blitref_image_check(port ? &port->image : NULL, "capture", err));
    const blitref_picture *first = blitref_scene_sprite(original, 1)->texture.picture;
    const bool swapped = pair->terms.original_framed = blitref_box_area(blitref_image_box(&first->image)) >
                                                       blitref_box_area(blitref_image_box(&port->image));
    pair->terms.lossy = original->lossy_picture || port->lossy || port->storage != BLITREF_STORED_EXACT;
    blitref_image *smaller = swapped ? &pair->port : &pair->original;
    BLITREF_TRY(copy_of(swapped ? &port->image : &first->image, smaller, err));
    BLITREF_TRY(frame(pair, swapped ? first : port, smaller, options->capture,
                      swapped ? &pair->original : &pair->port, err));
    pair->terms.pictures = true;
    pair->terms.lossy = !options->exact && (pair->terms.lossy || !pair->traits.exact);
    BLITREF_TRY(blitref_scope_create(&options->compare, smaller->width, smaller->height, &pair->scope, err));
    BLITREF_TRY(blitref_image_create(smaller->width, smaller->height, BLITREF_RGBA, &pair->judged, err));
    return copy_of(&pair->original, &pair->expected, err);
}

void blitref_picture_pair_free(blitref_picture_pair *pair) {
    blitref_image_free(&pair->original);
    blitref_image_free(&pair->port);
    blitref_image_free(&pair->expected);
    blitref_image_free(&pair->judged);
    blitref_scope_free(&pair->scope);
}

/* The range of the expected green in a tile, and the greatest error of any channel. */
BLITREF_WIDE void look_at_tile(const blitref_picture_pair *pair, int32_t x, int32_t y, int32_t *range,
                               int32_t *error) {
    uint8_t low[4 * TILE], high[4 * TILE] = {0}, worst[4 * TILE] = {0};
    memset(low, 255, sizeof low);
    for (int32_t row = y; row < y + TILE; row++) {
        const uint8_t *a = blitref_image_at(&pair->expected, x, row),
                      *b = blitref_image_at(&pair->port, x, row);
        for (int32_t i = 0; i < 4 * TILE; i++) {
            const uint8_t apart = (uint8_t)(a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]);
            low[i] = a[i] < low[i] ? a[i] : low[i];
            high[i] = a[i] > high[i] ? a[i] : high[i];
            worst[i] = apart > worst[i] ? apart : worst[i];
        }
    }
    int32_t least = 255, most = 0;
    *error = 0;
    for (int32_t i = 0; i < 4 * TILE; i += 4) {
        least = blitref_min(least, low[i + 1]);
        most = blitref_max(most, high[i + 1]);
        *error = blitref_max(blitref_max(*error, worst[i]), blitref_max(worst[i + 1], worst[i + 2]));
    }
    *range = most - least;
}

/* A frame of a video that was saved as a PNG does not say so. An encoder leaves no detail as it was, where a
 * port's faults leave some. */
static bool has_hidden_loss(const blitref_picture_pair *pair, int32_t allowance) {
    int32_t tiles = 0, noisy = 0, detailed = 0, clean = 0, slight = 0, strong = 0, strong_and_clean = 0;
    for (int32_t y = 0; y + TILE <= pair->port.height; y += TILE)
        for (int32_t x = 0; x + TILE <= pair->port.width; x += TILE) {
            int32_t range, error;
            look_at_tile(pair, x, y, &range, &error);
            tiles++;
            noisy += error >= NOISE;
            detailed += range >= DETAIL;
            clean += range >= DETAIL && error <= allowance;
            slight += range >= DETAIL && error > allowance && error <= SLIGHT_LOSS;
            strong += range >= STRONG_DETAIL;
            strong_and_clean += range >= STRONG_DETAIL && error <= allowance;
        }
    const bool all_touched =
        (strong >= FEWEST_TILES && 16 * strong_and_clean < strong) || 16 * clean < detailed;
    return detailed >= FEWEST_TILES && 3 * noisy > tiles && (all_touched || 2 * slight > detailed);
}

static blitref_status judge_lossy(blitref_picture_pair *pair, blitref_error *err) {
    const blitref_box all = blitref_image_box(&pair->port), view = pair->traits.viewport;
    blitref_loss_model model = {0};
    blitref_measured_frame seen = {0}, expected = {0};
    blitref_status status = blitref_loss_model_create(&model, &pair->scope, 0, err);
    model.encoded = true;
    model.resampled = !pair->traits.exact;
    model.surrounded = view.width < pair->traits.width || view.height < pair->traits.height;
    if (status == BLITREF_OK)
        status = blitref_measured_frame_create(&seen, &model, err);
    if (status == BLITREF_OK)
        status = blitref_measured_frame_create(&expected, &model, err);
    if (status == BLITREF_OK)
        status = blitref_thumbnail_of_image(&model.layout, &pair->port, all, seen.thumbnail, err);
    if (status == BLITREF_OK)
        status = blitref_thumbnail_of_image(&model.layout, &pair->expected, all, expected.thumbnail, err);
    if (status == BLITREF_OK)
        status = blitref_allow_noise(&seen, blitref_measure_noise(&seen, expected.thumbnail), err);
    if (status == BLITREF_OK) {
        const blitref_loss loss = blitref_loss_of(&seen);
        loss.nearest(loss.context, &pair->expected, all, &pair->judged);
        pair->terms.allowance = seen.flat;
    }
    free(seen.thumbnail);
    free(expected.thumbnail);
    blitref_loss_model_free(&model);
    return status;
}

static bool is_off(const blitref_picture_pair *pair, const uint8_t *expected, const uint8_t *seen) {
    const int32_t allowance = pair->terms.allowance + pair->scope.tolerance;
    return abs(expected[0] - seen[0]) > allowance + pair->slack[expected[0]] ||
           abs(expected[1] - seen[1]) > allowance + pair->slack[expected[1]] ||
           abs(expected[2] - seen[2]) > allowance + pair->slack[expected[2]];
}

/* Two GPUs may break a tie on an edge, or between two texels, either way. Such a pixel stands alone, or has
 * few others like it around and about the colour of a neighbour in the other picture. */
static bool is_tie(const blitref_picture_pair *pair, int32_t x, int32_t y) {
    const blitref_box around = blitref_box_intersect(
        (blitref_box){x - TIE_REACH, y - TIE_REACH, 2 * TIE_REACH + 1, 2 * TIE_REACH + 1},
        blitref_image_box(&pair->port));
    int32_t off = 0;
    const int32_t error =
        blitref_rgb_distance(blitref_image_at(&pair->expected, x, y), blitref_image_at(&pair->port, x, y));
    bool like_a_neighbour = false;
    for (int32_t v = around.y; v < around.y + around.height; v++)
        for (int32_t u = around.x; u < around.x + around.width; u++) {
            const uint8_t *expected = blitref_image_at(&pair->expected, u, v),
                          *seen = blitref_image_at(&pair->port, u, v);
            off += is_off(pair, expected, seen);
            like_a_neighbour |=
                abs(u - x) <= 1 && abs(v - y) <= 1 &&
                (2 * blitref_rgb_distance(expected, blitref_image_at(&pair->port, x, y)) <= error ||
                 2 * blitref_rgb_distance(seen, blitref_image_at(&pair->expected, x, y)) <= error);
        }
    return (like_a_neighbour && off <= MOST_TIES) || off == 1;
}

BLITREF_WIDE int32_t greatest_gap(const uint8_t *a, const uint8_t *b, int32_t pixels) {
    uint8_t worst = 0;
    for (int32_t i = 0; i < 4 * pixels; i++) {
        const uint8_t apart = (uint8_t)((a[i] > b[i] ? a[i] - b[i] : b[i] - a[i]) & (i % 4 == 3 ? 0 : 255));
        worst = apart > worst ? apart : worst;
    }
    return worst;
}

static void judge_lossless(const blitref_picture_pair *pair) {
    blitref_image_convert(&pair->judged, &pair->expected);
    for (int32_t y = 0; y < pair->port.height; y++) {
        const uint8_t *expected = blitref_image_at(&pair->expected, 0, y),
                      *seen = blitref_image_at(&pair->port, 0, y);
        if (greatest_gap(expected, seen, pair->port.width) <= pair->terms.allowance)
            continue;
        for (int32_t x = 0; x < pair->port.width; x++)
            if (is_off(pair, expected + 4 * x, seen + 4 * x) && (pair->exact || !is_tie(pair, x, y)))
                memcpy(blitref_image_at(&pair->judged, x, y), seen + 4 * x, 3);
    }
}

/* They lie in one row or column, like the letters of a word. */
static bool are_in_line(blitref_box a, blitref_box b) {
    const blitref_box both = blitref_box_union(a, b);
    const int32_t gap_x = both.width - a.width - b.width, gap_y = both.height - a.height - b.height;
    return (gap_x <= WORD_GAP && both.height <= 2 * blitref_min(a.height, b.height) + BLITREF_BLOCK &&
            gap_y < 0) ||
           (gap_y <= WORD_GAP / 2 && both.width <= 2 * blitref_min(a.width, b.width) && gap_x < 0);
}

static void join_pieces(blitref_difference *difference) {
    blitref_region *regions = difference->regions;
    for (size_t i = 0; i < difference->region_count; i++)
        for (size_t k = i + 1; k < difference->region_count; k++) {
            if (!are_in_line(regions[i].box, regions[k].box))
                continue;
            regions[i] = (blitref_region){blitref_box_union(regions[i].box, regions[k].box),
                                          regions[i].pixels + regions[k].pixels,
                                          blitref_max(regions[i].max_error, regions[k].max_error),
                                          regions[i].squared_error + regions[k].squared_error};
            memmove(&regions[k], &regions[k + 1], (--difference->region_count - k) * sizeof *regions);
            difference->total_regions--;
            k = i;
        }
}

/* An encoder strays a little beyond its allowance here and there. */
static void drop_strays(blitref_difference *difference, int32_t allowance) {
    size_t kept = 0;
    difference->differing_pixels = 0;
    for (size_t i = 0; i < difference->region_count; i++) {
        const blitref_region region = difference->regions[i];
        if (region.max_error <= allowance &&
            region.squared_error <= (int64_t)STRAY_PIXELS * allowance * allowance)
            continue;
        difference->regions[kept++] = region;
        difference->differing_pixels += region.pixels;
    }
    if (kept < difference->region_count)
        difference->total_regions = (int64_t)kept;
    difference->region_count = kept;
}

blitref_status blitref_picture_pair_judge(blitref_picture_pair *pair, blitref_difference *difference,
                                          blitref_error *err) {
    pair->terms.allowance = pair->exact ? 0 : BLITREF_TWO_GPUS;
    if (!pair->exact && !pair->terms.lossy)
        pair->terms.lossy = has_hidden_loss(pair, BLITREF_TWO_GPUS + pair->scope.tolerance + pair->slack[32]);
    if (pair->terms.lossy)
        BLITREF_TRY(judge_lossy(pair, err));
    else
        judge_lossless(pair);
    blitref_scope scope = pair->scope;
    scope.tolerance = 0; /* it is in `judged` already */
    BLITREF_TRY(blitref_comparison_measure(
        &(blitref_comparison){&scope, &pair->expected, &pair->expected, &pair->judged}, difference, err));
    join_pieces(difference);
    if (pair->terms.lossy)
        drop_strays(difference, pair->terms.allowance);
    return BLITREF_OK;
}
