/* How two pictures differ, and what had been done to a capture. */
#include "verify/compare/compare.h"
#include "report/text/say.h"
#include "verify/framing/scaler.h"

#include <inttypes.h>

enum { REGIONS_SHOWN = 5 };

static void say_regions(blitref_buffer *text, const blitref_difference *difference) {
    for (size_t i = 0; i < difference->region_count && i < REGIONS_SHOWN; i++) {
        const blitref_region *region = &difference->regions[i];
        blitref_appendf(text, "  %-9s%dx%d at %d,%d: %" PRId64 " pixel%s, off by up to %d\n",
                        i ? "" : "regions", region->box.width, region->box.height, region->box.x,
                        region->box.y, region->pixels, blitref_plural(region->pixels), region->max_error);
    }
    if (difference->total_regions > REGIONS_SHOWN)
        blitref_appendf(text, "  %-9sand %" PRId64 " more\n", "", difference->total_regions - REGIONS_SHOWN);
}

void blitref_say_difference(blitref_buffer *text, const blitref_difference *difference) {
    static const char *const meanings[] = {
        [BLITREF_SPREAD_SLIGHT] = "a few pixels, a little off",
        [BLITREF_SPREAD_BROAD] = "many pixels, a little off, as from rounding or a colour conversion",
        [BLITREF_SPREAD_DEEP] = "part of the picture is far off, as from one wrong element",
        [BLITREF_SPREAD_BOTH] = "most of the picture is off, and some of it far off",
    };
    if (!difference->max_error)
        return;
    blitref_appendf(text, "  pixels   %" PRId64 " of %" PRId64 " (%.3g%%)", difference->differing_pixels,
                    difference->compared_pixels,
                    100.0 * (double)difference->differing_pixels / (double)difference->compared_pixels);
    if (difference->tolerated_pixels)
        blitref_appendf(text, ", and %" PRId64 " within the tolerance", difference->tolerated_pixels);
    blitref_appendf(text, "\n  error    max %d, RMSE %.3g, PSNR %.1f dB\n", difference->max_error,
                    difference->rmse, difference->psnr);
    if (difference->spread != BLITREF_SPREAD_NONE)
        blitref_appendf(text, "  spread   %s: %s\n", blitref_spread_name(difference->spread),
                        meanings[difference->spread]);
    say_regions(text, difference);
}

static const char *chroma_name(const blitref_capture_traits *traits) {
    if (traits->chroma_x == 1)
        return traits->chroma_y == 1 ? "4:4:4" : "4:4:0";
    if (traits->chroma_x == 2)
        return traits->chroma_y == 1 ? "4:2:2" : "4:2:0";
    return traits->chroma_y == 1 ? "4:1:1" : "4:1:0";
}

static void say_scale(blitref_buffer *text, const blitref_capture_traits *traits) {
    if (traits->native) {
        blitref_appendf(text, ", drawn natively at that size, as the reference then is");
        return;
    }
    if (traits->scale > 1)
        blitref_appendf(text, ", %dx upscale undone", traits->scale);
    else if (traits->scale == 0)
        blitref_appendf(text, traits->reshaped ? ", stretched"
                              : traits->exact  ? ", repeated pixels undone"
                                               : ", resized");
    if (traits->scale != 1 && traits->scaler != BLITREF_SCALER_UNKNOWN &&
        (traits->scaler != BLITREF_SCALER_NEAREST || (traits->scale == 0 && !traits->exact)))
        blitref_appendf(text, " (%s)", blitref_scaler_name(traits->scaler));
}

void blitref_say_capture_traits(blitref_buffer *text, const blitref_capture_traits *traits) {
    const blitref_box view = traits->viewport;
    const bool cropped = view.width != traits->width || view.height != traits->height;
    if (cropped || traits->scale != 1) {
        blitref_appendf(text, "  capture  %dx%d", traits->width, traits->height);
        if (cropped)
            blitref_appendf(text, ", %s %dx%d at %d,%d",
                            traits->bars     ? "black bars removed around"
                            : traits->window ? "the screen found as"
                                             : "cropped to",
                            view.width, view.height, view.x, view.y);
        say_scale(text, traits);
        blitref_appendf(text, "\n");
    }
    if (traits->assumed)
        blitref_appendf(text,
                        "  assumed  the screen's edges are black, so its place between the bars is a guess; "
                        "--viewport sets it\n");
    if (traits->lossy)
        blitref_appendf(text,
                        "  lossy    JPEG, quality %s%d, %s; allowance of %.1f levels RMS, measured from its "
                        "quantisation\n",
                        traits->plain_encoder ? "" : "about ", traits->quality, chroma_name(traits),
                        traits->noise);
}

void blitref_say_source(blitref_buffer *text, const char *name, const blitref_source_info *source) {
    if (source->rate_assumed)
        blitref_say(text, "  %s has no timestamps: %g frames a second assumed (--rate)\n", name,
                    source->rate);
    if (source->cut_off)
        blitref_say(text, "  %s is cut off or damaged: this is the result for the frames that it has\n",
                    name);
}
