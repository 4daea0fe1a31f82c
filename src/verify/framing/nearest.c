/* Holding an expectation against a capture: forwards to the saved picture, and the excess back to the screen.
 */
#include "verify/framing/capture.h"

#include <stdlib.h>
#include <string.h>

static blitref_box moved(blitref_box box, int32_t x, int32_t y) {
    return (blitref_box){box.x + x, box.y + y, box.width, box.height};
}

/* The saved pixels that a box of the screen became. */
static blitref_box footprint(const blitref_capture *capture, blitref_box box) {
    const blitref_box view = capture->traits.viewport;
    return moved(
        blitref_box_rescale(box, capture->screen.width, capture->screen.height, view.width, view.height),
        view.x, view.y);
}

static blitref_box whole_units(const blitref_capture *capture, blitref_box saved) {
    if (!capture->spectrum)
        return saved;
    const int32_t width = capture->spectrum->unit_width, height = capture->spectrum->unit_height;
    const blitref_box units = blitref_box_between(saved.x / width * width, saved.y / height * height,
                                                  (saved.x + saved.width + width - 1) / width * width,
                                                  (saved.y + saved.height + height - 1) / height * height);
    return blitref_box_intersect(units, blitref_image_box(&capture->saved));
}

static blitref_box with_taps(const blitref_capture *capture, blitref_box box) {
    const blitref_capture_traits *traits = &capture->traits;
    const int32_t x = blitref_scaler_reach(traits->scaler, capture->screen.width, traits->viewport.width);
    const int32_t y = blitref_scaler_reach(traits->scaler, capture->screen.height, traits->viewport.height);
    return blitref_box_intersect((blitref_box){box.x - x, box.y - y, box.width + 2 * x, box.height + 2 * y},
                                 blitref_image_box(&capture->screen));
}

blitref_box blitref_capture_reach(const blitref_capture *capture, blitref_box box) {
    box = blitref_box_intersect(box, blitref_image_box(&capture->screen));
    if (capture->traits.exact || blitref_box_empty(box))
        return box;
    const blitref_box view = capture->traits.viewport;
    const blitref_box saved =
        blitref_box_intersect(whole_units(capture, footprint(capture, with_taps(capture, box))), view);
    return with_taps(capture, blitref_box_rescale(moved(saved, -view.x, -view.y), view.width, view.height,
                                                  capture->screen.width, capture->screen.height));
}

/* A filter's negative lobes can turn a range around, so its ends are sorted too. */
static void widen(const blitref_image *low, const blitref_image *high, int32_t levels) {
    for (int32_t y = 0; y < low->height; y++) {
        uint8_t *lows = blitref_image_at(low, 0, y), *highs = blitref_image_at(high, 0, y);
        for (int32_t i = 0; i < 4 * low->width; i++) {
            const int32_t a = lows[i], b = highs[i];
            lows[i] = (uint8_t)blitref_max(blitref_min(a, b) - levels, 0);
            highs[i] = (uint8_t)blitref_min(blitref_max(a, b) + levels, 255);
        }
    }
}

/* The range's images start black, as bars are. Around a screen that was cropped out anything may lie. */
static blitref_status predict(const blitref_capture *capture, const blitref_image *low,
                              const blitref_image *high, const blitref_saved_range *range,
                              blitref_error *err) {
    const blitref_capture_traits *traits = &capture->traits;
    const blitref_box view = traits->viewport, shown = blitref_box_intersect(range->box, view);
    if (!traits->bars && !blitref_box_contains(view, range->box))
        memset(range->high.pixels, 255, 4 * (size_t)blitref_box_area(range->box));
    const blitref_box inside = moved(shown, -range->box.x, -range->box.y);
    const blitref_image low_part = blitref_image_part(&range->low, inside);
    const blitref_image high_part = blitref_image_part(&range->high, inside);
    blitref_scaling scaling = {traits->scaler,   view.width,       view.height,
                               shown.x - view.x, shown.y - view.y, BLITREF_END_LOW};
    BLITREF_TRY(blitref_scale(low, &scaling, &low_part, err));
    scaling.end = BLITREF_END_HIGH;
    BLITREF_TRY(blitref_scale(high, &scaling, &high_part, err));
    if (traits->scaler != BLITREF_SCALER_NEAREST)
        widen(&low_part, &high_part, blitref_scaler_slack(traits->scaler));
    return BLITREF_OK;
}

static void pixel_excess(const blitref_image *saved, const blitref_saved_range *range,
                         blitref_excess *excess) {
    const uint8_t *low = range->low.pixels, *high = range->high.pixels;
    for (int32_t y = range->box.y; y < range->box.y + range->box.height; y++) {
        for (int32_t x = range->box.x; x < range->box.x + range->box.width;
             x++, excess++, low += 4, high += 4) {
            const blitref_color color = blitref_image_read(saved, x, y);
            const uint8_t values[] = {color.r, color.g, color.b};
            for (int32_t c = 0; c < 3; c++)
                excess->rgb[c] = (int16_t)(values[c] - blitref_clamp(values[c], low[c], high[c]));
        }
    }
}

/* The worst, not the mean: a fault in one of a pixel's copies is still a fault. */
static blitref_excess worst_in(const blitref_excess *excess, int32_t width, blitref_box box) {
    blitref_excess worst = {0};
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const blitref_excess *item = &excess[(size_t)y * (size_t)width + (size_t)x];
            for (int32_t c = 0; c < 3; c++)
                if (abs(item->rgb[c]) > abs(worst.rgb[c]))
                    worst.rgb[c] = item->rgb[c];
        }
    }
    return worst;
}

typedef struct query {
    const blitref_image *low, *high, *nearest;
    blitref_box box;
    blitref_aim aim;
} query;

static blitref_excess mean_in(const blitref_excess *excess, int32_t width, blitref_box box) {
    blitref_excess mean;
    for (int32_t c = 0; c < 3; c++) {
        int64_t sum = 0;
        for (int32_t y = box.y; y < box.y + box.height; y++)
            for (int32_t x = box.x; x < box.x + box.width; x++)
                sum += excess[(size_t)y * (size_t)width + (size_t)x].rgb[c];
        mean.rgb[c] = (int16_t)(sum / blitref_max(box.width * box.height, 1));
    }
    return mean;
}

/* Writes the colour, and leaves alpha. */
static inline void move_out(const uint8_t *low, const uint8_t *high, blitref_excess by, uint8_t *out) {
    for (int32_t c = 0; c < 3; c++) {
        const int32_t from = by.rgb[c] > 0 ? high[c] : low[c];
        out[c] = (uint8_t)blitref_min(blitref_max(from + by.rgb[c], 0), 255);
    }
}

static void bring_back(const blitref_capture *capture, const query *asked, blitref_box saved,
                       const blitref_excess *excess) {
    const blitref_box box = asked->box;
    const int32_t scale = capture->traits.scale;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *low = blitref_image_at(asked->low, box.x, y),
                      *high = blitref_image_at(asked->high, box.x, y);
        uint8_t *out = blitref_image_at(asked->nearest, box.x, y);
        memmove(out, blitref_image_at(&capture->screen, box.x, y), 4 * (size_t)box.width);
        const blitref_box first =
            moved(footprint(capture, (blitref_box){box.x, y, 1, 1}), -saved.x, -saved.y);
        for (int32_t x = 0; scale == 1 && x < box.width; x++)
            move_out(low + 4 * x, high + 4 * x, excess[(ptrdiff_t)first.y * saved.width + first.x + x],
                     out + 4 * x);
        for (int32_t x = 0; scale != 1 && x < box.width; x++) {
            const blitref_box copies =
                scale ? moved(first, x * scale, 0)
                      : moved(footprint(capture, (blitref_box){box.x + x, y, 1, 1}), -saved.x, -saved.y);
            move_out(low + 4 * x, high + 4 * x,
                     asked->aim == BLITREF_AIM_NEAREST ? worst_in(excess, saved.width, copies)
                                                       : mean_in(excess, saved.width, copies),
                     out + 4 * x);
        }
    }
}

static blitref_status answer(const blitref_capture *capture, const query *asked, blitref_error *err) {
    blitref_saved_range range = {.box = whole_units(capture, footprint(capture, asked->box))};
    const size_t pixels = (size_t)blitref_box_area(range.box);
    blitref_excess *excess = calloc(pixels + 1, sizeof *excess + 4 + 4);
    if (!excess)
        return blitref_fail_memory(err);
    range.low = range.high = (blitref_image){(uint8_t *)(excess + pixels), range.box.width, range.box.height};
    range.high.pixels += 4 * pixels;
    const blitref_status status = predict(capture, asked->low, asked->high, &range, err);
    if (status == BLITREF_OK) {
        if (capture->spectrum)
            blitref_spectrum_excess(capture->spectrum, &range, asked->aim, excess);
        else
            pixel_excess(&capture->saved, &range, excess);
        bring_back(capture, asked, range.box, excess);
    }
    free(excess);
    return status;
}

blitref_status blitref_capture_restore(const blitref_capture *capture, const blitref_image *reference,
                                       blitref_error *err) {
    return answer(
        capture,
        &(query){reference, reference, &capture->screen, blitref_image_box(reference), BLITREF_AIM_LIKELIEST},
        err);
}

static blitref_status check_image(const blitref_capture *capture, const blitref_image *image,
                                  const char *what, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(image, what, err));
    if (image->format != BLITREF_RGBA || image->width != capture->screen.width ||
        image->height != capture->screen.height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the %s must be RGBA and %dx%d", what,
                            capture->screen.width, capture->screen.height);
    return BLITREF_OK;
}

blitref_status blitref_capture_nearest_within(const blitref_capture *capture, const blitref_image *low,
                                              const blitref_image *high, blitref_box box,
                                              const blitref_image *nearest, blitref_error *err) {
    BLITREF_TRY(check_image(capture, low, "expected image", err));
    BLITREF_TRY(check_image(capture, high, "expected image", err));
    BLITREF_TRY(check_image(capture, nearest, "image for the result", err));
    if (blitref_box_empty(box))
        return BLITREF_OK;
    BLITREF_TRY(blitref_box_check(box, "box", nearest->width, nearest->height, "screen", err));
    if (!capture->traits.exact)
        return answer(capture, &(query){low, high, nearest, box, BLITREF_AIM_NEAREST}, err);
    const blitref_image to = blitref_image_part(nearest, box),
                        from = blitref_image_part(&capture->screen, box);
    blitref_image_convert(&to, &from);
    return BLITREF_OK;
}

blitref_status blitref_capture_nearest(const blitref_capture *capture, const blitref_image *expected,
                                       blitref_box box, const blitref_image *nearest, blitref_error *err) {
    return blitref_capture_nearest_within(capture, expected, expected, box, nearest, err);
}
