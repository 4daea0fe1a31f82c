#include "verify/compare/compare.h"
#include "report/json/json.h"
#include "verify/framing/scaler.h"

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

static json_t *loss_json(const blitref_capture_traits *traits) {
    if (!traits->lossy)
        return json_null();
    return json_pack("{si s[ii] so}", "quality", traits->quality, "chroma", traits->chroma_x,
                     traits->chroma_y, "allowance", blitref_number_json(traits->noise));
}

json_t *blitref_capture_traits_json(const blitref_capture_traits *traits) {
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
