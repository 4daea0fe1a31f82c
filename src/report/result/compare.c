/* How two pictures differ, and what had been done to a capture. */
#include "verify/compare/compare.h"
#include "report/result/parts.h"
#include "verify/framing/scaler.h"

#include <inttypes.h>

enum { REGIONS_SHOWN = 5 };

static json_t *regions_json(const blitref_difference *difference) {
    json_t *regions = json_array();
    for (size_t i = 0; i < difference->region_count; i++) {
        const blitref_region *region = &difference->regions[i];
        regions =
            blitref_json_push(regions, json_pack("{so sI si}", "box", blitref_box_json(region->box), "pixels",
                                                 (json_int_t)region->pixels, "max_error", region->max_error));
    }
    return regions;
}

json_t *blitref_difference_json(const blitref_difference *difference) {
    /* clang-format off */
    return json_pack("{ss sI sI sI si so so ss sI so}",
        "verdict", blitref_verdict_name(difference->verdict),
        "differing_pixels", (json_int_t)difference->differing_pixels,
        "tolerated_pixels", (json_int_t)difference->tolerated_pixels,
        "compared_pixels", (json_int_t)difference->compared_pixels,
        "max_error", difference->max_error,
        "rmse", blitref_number_json(difference->rmse),
        "psnr", blitref_number_json(difference->psnr),
        "spread", blitref_spread_name(difference->spread),
        "total_regions", (json_int_t)difference->total_regions,
        "regions", regions_json(difference));
    /* clang-format on */
}

void blitref_note_difference(json_t **result, const blitref_difference *d) {
    static const char *const meanings[] = {
        [BLITREF_SPREAD_SLIGHT] = "a few pixels, a little off",
        [BLITREF_SPREAD_BROAD] = "many pixels, a little off, as from rounding or a colour conversion",
        [BLITREF_SPREAD_DEEP] = "part of the picture is far off, as from one wrong element",
        [BLITREF_SPREAD_BOTH] = "most of the picture is off, and some of it far off",
    };
    if (!d->max_error)
        return;
    blitref_buffer pixels = {0};
    blitref_appendf(&pixels, "%" PRId64 " of %" PRId64 " (%.3g%%)", d->differing_pixels, d->compared_pixels,
                    100.0 * (double)d->differing_pixels / (double)d->compared_pixels);
    if (d->tolerated_pixels)
        blitref_appendf(&pixels, ", and %" PRId64 " within the tolerance", d->tolerated_pixels);
    blitref_add_built_note(result, "pixels", &pixels);
    blitref_add_note(result, "error", "max %d, RMSE %.3g, PSNR %.1f dB", d->max_error, d->rmse, d->psnr);
    if (d->spread != BLITREF_SPREAD_NONE)
        blitref_add_note(result, "spread", "%s: %s", blitref_spread_name(d->spread), meanings[d->spread]);
    for (const blitref_region *r = d->regions;
         r < d->regions + d->region_count && r < d->regions + REGIONS_SHOWN; r++)
        blitref_add_note(result, "regions", "%dx%d at %d,%d: %" PRId64 " pixel%s, off by up to %d",
                         r->box.width, r->box.height, r->box.x, r->box.y, r->pixels,
                         blitref_plural(r->pixels), r->max_error);
    blitref_note_the_rest(result, "regions", d->total_regions, REGIONS_SHOWN);
}

static json_t *loss_json(const blitref_capture_traits *traits) {
    if (!traits->lossy)
        return json_null();
    return json_pack("{si s[ii] so}", "quality", traits->quality, "chroma", traits->chroma_x,
                     traits->chroma_y, "allowance", blitref_number_json(traits->noise));
}

static json_t *traits_json(const blitref_capture_traits *traits) {
    /* clang-format off */
    return json_pack("{s[ii] so so ss sb sb sb sb sb so}",
        "size", traits->width, traits->height,
        "viewport", blitref_box_json(traits->viewport),
        "scale", traits->scale ? json_integer(traits->scale) : json_null(),
        "scaler", blitref_scaler_name(traits->scaler),
        "bars", traits->bars,
        "window", traits->window,
        "reshaped", traits->reshaped,
        "native", traits->native,
        "place_assumed", traits->assumed,
        "lossy", loss_json(traits));
    /* clang-format on */
}

static const char *chroma_name(const blitref_capture_traits *traits) {
    if (traits->chroma_x == 1)
        return traits->chroma_y == 1 ? "4:4:4" : "4:4:0";
    if (traits->chroma_x == 2)
        return traits->chroma_y == 1 ? "4:2:2" : "4:2:0";
    return traits->chroma_y == 1 ? "4:1:1" : "4:1:0";
}

static void append_scale(blitref_buffer *text, const blitref_capture_traits *traits) {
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

void blitref_add_traits(json_t **result, const blitref_capture_traits *traits) {
    *result = blitref_json_set(*result, "capture", traits_json(traits));
    const blitref_box view = traits->viewport;
    const bool cropped = view.width != traits->width || view.height != traits->height;
    if (cropped || traits->scale != 1) {
        blitref_buffer text = {0};
        blitref_appendf(&text, "%dx%d", traits->width, traits->height);
        if (cropped)
            blitref_appendf(&text, ", %s %dx%d at %d,%d",
                            traits->bars     ? "black bars removed around"
                            : traits->window ? "the screen found as"
                                             : "cropped to",
                            view.width, view.height, view.x, view.y);
        append_scale(&text, traits);
        blitref_add_built_note(result, "capture", &text);
    }
    if (traits->assumed)
        blitref_add_note(
            result, "assumed",
            "the screen's edges are black, so its place between the bars is a guess; --viewport sets it");
    if (traits->lossy)
        blitref_add_note(
            result, "lossy",
            "JPEG, quality %s%d, %s; allowance of %.1f levels RMS, measured from its quantisation",
            traits->plain_encoder ? "" : "about ", traits->quality, chroma_name(traits), traits->noise);
}

json_t *blitref_source_json(const blitref_source_info *source) {
    static const char *const kinds[] = {"scene", "sequence", "video", "raw", "memory"};
    json_t *color =
        source->matrix ? json_pack("{si ss sb}", "matrix", source->matrix, "range",
                                   source->full_range ? "full" : "limited", "assumed", source->matrix_assumed)
                       : json_null();
    json_t *json =
        json_pack("{ss s[ii] so sb ss? sb so sb}", "kind", kinds[source->kind], "size", source->width,
                  source->height, "rate", blitref_number_json(source->rate), "rate_assumed",
                  source->rate_assumed, "encoding", *source->encoding ? source->encoding : NULL, "lossy",
                  source->lossy, "yuv", color, "cut_off", source->cut_off);
    return blitref_json_optional(json, "encoding");
}

void blitref_note_source(json_t **result, const char *name, const blitref_source_info *source) {
    if (source->rate_assumed)
        blitref_add_note(result, "rate", "%s has no timestamps: %g frames a second assumed (--rate)", name,
                         source->rate);
    if (source->cut_off)
        blitref_add_note(result, "damage",
                         "%s is cut off or damaged: this is the result for the frames that it has", name);
}

void blitref_add_pair_terms(json_t **result, const blitref_pair_terms *pair, bool allowed) {
    const blitref_box screen = pair->screen;
    *result =
        blitref_json_set(*result, "pictures",
                         json_pack("{ss sb sb si so}", "framed", pair->original_framed ? "original" : "port",
                                   "lossy", pair->lossy, "loss_assumed", pair->loss_assumed, "allowance",
                                   pair->allowance, "screen", blitref_box_json(screen)));
    if (pair->original_framed)
        blitref_add_note(result, "framed", "the original is the larger, so places are the port's");
    if (screen.x > 0 || screen.y > 0)
        blitref_add_note(result, "framed", "the %s has bars too; places are in its screen of %dx%d at %d,%d",
                         pair->original_framed ? "port" : "original", screen.width, screen.height, screen.x,
                         screen.y);
    if (pair->loss_assumed)
        blitref_add_note(result, "assumed",
                         "one has been through an encoder, since they differ faintly all over; compressed "
                         "textures look the same. If neither has, give --exact --tolerance 4.");
    if (allowed && pair->allowance > 0)
        blitref_add_note(
            result, "allowed",
            pair->lossy ? "%d levels after smoothing, and more on edges, since a picture was scaled or "
                          "encoded. That could hide another filter, a thin line, or a faint sprite."
                        : "%d levels, and a few pixels or a thin line on an edge, as between two GPUs. That "
                          "could hide a slightly wrong alpha or tint.",
            pair->allowance);
}
