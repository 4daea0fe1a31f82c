/* What belongs to the whole picture: the background, the arithmetic, and orders that no one move reaches. */
#include "verify/locate/fit.h"
#include "verify/locate/search.h"

#include <stdlib.h>
#include <string.h>

enum { ON_BLACK = 1, ON_WHITE, BINS = 1 << 15, LEAST_SHOWING = 64 };

static blitref_sampling everything(const blitref_composite *composite) {
    return blitref_sampling_of(blitref_image_box(&composite->screenshot), true);
}

/* The background that would make pixel `at` right. False where too little of it shows. */
static bool background_at(const blitref_composite *composite, size_t at, blitref_color *color) {
    const uint8_t *seen = composite->screenshot.pixels + 4 * at,
                  *black = composite->canvases[ON_BLACK].pixels + 4 * at,
                  *white = composite->canvases[ON_WHITE].pixels + 4 * at;
    uint8_t channels[3];
    for (int32_t c = 0; c < 3; c++) {
        const int32_t showing = white[c] - black[c];
        if (showing < LEAST_SHOWING)
            return false;
        channels[c] = (uint8_t)blitref_clamp(((seen[c] - black[c]) * 255 + showing / 2) / showing, 0, 255);
    }
    *color = (blitref_color){channels[0], channels[1], channels[2], 255};
    return true;
}

/* A count of the colours that are alike, and a majority vote among them. */
typedef struct color_bin {
    uint32_t count, lead;
    blitref_color leader;
} color_bin;

static bool commonest_background(blitref_composite *composite, blitref_color *commonest) {
    color_bin *bins = calloc(BINS, sizeof *bins), *best = bins;
    if (!bins) {
        composite->status = blitref_fail_memory(composite->err);
        return false;
    }
    const size_t pixels = (size_t)composite->screenshot.width * (size_t)composite->screenshot.height;
    for (size_t at = 0; at < pixels; at += 1 + 2 * (pixels >> 16)) {
        blitref_color color;
        if (!background_at(composite, at, &color))
            continue;
        color_bin *bin = &bins[(color.r >> 3) << 10 | (color.g >> 3) << 5 | color.b >> 3];
        bin->leader = bin->lead ? bin->leader : color;
        bin->lead = blitref_color_equal(bin->leader, color) ? bin->lead + 1 : bin->lead - 1;
        best = ++bin->count > best->count ? bin : best;
    }
    const bool shows = best->count > 0;
    *commonest = shows ? best->leader : (blitref_color){0, 0, 0, 255};
    free(bins);
    return shows;
}

bool blitref_fit_background(blitref_composite *composite, bool declared) {
    const blitref_sampling all = everything(composite);
    const blitref_color before = composite->frame.background;
    composite->frame.background = (blitref_color){0, 0, 0, 255};
    blitref_composite_draw(composite, NULL, &all, ON_BLACK);
    composite->frame.background = (blitref_color){255, 255, 255, 255};
    blitref_composite_draw(composite, NULL, &all, ON_WHITE);
    composite->frame.background = before;
    blitref_color found = before;
    const bool shows = commonest_background(composite, &found);
    if (blitref_color_rgb(found) == blitref_color_rgb(before) || (!shows && declared))
        return false;
    const int64_t cost = blitref_composite_cost(composite, NULL, &all);
    composite->frame.background = found;
    if (blitref_composite_cost(composite, NULL, &all) < cost + !shows)
        return true;
    composite->frame.background = before;
    return false;
}

bool blitref_fit_arithmetic(blitref_composite *composite) {
    const blitref_sampling all = everything(composite);
    const blitref_arithmetic before = composite->frame.arithmetic;
    const int64_t cost = blitref_composite_cost(composite, NULL, &all);
    if (cost == 0 || composite->count == 0)
        return false;
    blitref_instance *saved = malloc(composite->count * sizeof *saved);
    if (!saved) {
        composite->status = blitref_fail_memory(composite->err);
        return false;
    }
    memcpy(saved, composite->items, composite->count * sizeof *saved);
    composite->frame.arithmetic = before == BLITREF_ROUND ? BLITREF_TRUNCATE : BLITREF_ROUND;
    /* The colours were fitted to the other rounding. */
    for (size_t depth = 0; depth < composite->count; depth++) {
        const blitref_insertion now = {blitref_composite_take(composite, depth), depth};
        blitref_instance_fit fit = blitref_instance_fit_start(composite, &now, 0);
        blitref_polish_color(&fit);
        blitref_composite_insert(composite, depth, &fit.best.instance);
    }
    const bool better = blitref_composite_cost(composite, NULL, &all) < cost;
    if (!better) {
        composite->frame.arithmetic = before;
        memcpy(composite->items, saved, composite->count * sizeof *saved);
    }
    free(saved);
    return better;
}

/* Puts `low` in front of `high`, together with all between them that lie on it. Only the box of `high` can
 * change. `saved` has room for all the instances. */
static bool lift(blitref_composite *composite, size_t low, size_t high, blitref_instance *saved) {
    blitref_instance *items = composite->items;
    size_t lifted = 0;
    for (size_t i = low; i <= high; i++) {
        items[i].visited = i == low;
        for (size_t k = low; k < i && i < high && !items[i].visited; k++)
            items[i].visited = items[k].visited && blitref_boxes_overlap(items[k].box, items[i].box);
        lifted += items[i].visited;
    }
    composite->work += (int64_t)((high - low) * (high - low));
    if (lifted == 1)
        return false;
    const blitref_sampling sampling = blitref_sampling_of(items[high].box, true);
    const int64_t cost = blitref_composite_cost(composite, NULL, &sampling);
    memcpy(saved, items + low, (high + 1 - low) * sizeof *saved);
    size_t next[2] = {low, high + 1 - lifted};
    for (size_t i = 0; i <= high - low; i++)
        items[next[saved[i].visited]++] = saved[i];
    if (blitref_composite_cost(composite, NULL, &sampling) < cost)
        return true;
    memcpy(items + low, saved, (high + 1 - low) * sizeof *saved);
    return false;
}

bool blitref_fit_order(blitref_composite *composite, const blitref_remainder *remainder) {
    const int64_t most_work = composite->work + INT64_C(400000000);
    blitref_instance *saved = malloc((composite->count + 1) * sizeof *saved);
    if (!saved)
        composite->status = blitref_fail_memory(composite->err);
    bool changed = false;
    for (size_t high = 1; saved && high < composite->count && composite->work < most_work; high++)
        for (size_t low = high; low-- > 0;) {
            const blitref_box both =
                blitref_box_intersect(composite->items[low].box, composite->items[high].box);
            composite->work++;
            if (blitref_box_sum(&remainder->wrong, both) > 0)
                changed |= lift(composite, low, high, saved);
        }
    free(saved);
    return changed;
}
