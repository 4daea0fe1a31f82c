/* `verify` on a still, against a scene or against another picture. */
#include "report/result/parts.h"
#include "verify/compare/compare.h"

#include <inttypes.h>

static const char *match_words(const blitref_verification *found, const blitref_verify_options *options) {
    if (found->check.exact)
        return "exact";
    if (found->check.wrong_pixels > 0)
        return "within the outliers allowed";
    if (options->compare.accept)
        return "within hardware rounding and the accepted conventions";
    if (!found->traits.exact)
        return "within hardware rounding and the loss of saving";
    if (options->compare.tolerance > 0)
        return options->exact ? "within the tolerance" : "within hardware rounding and the tolerance";
    return "within hardware rounding";
}

static void describe_still(json_t **result, const blitref_verification *found,
                           const blitref_verify_options *options) {
    const blitref_instant *moment = &found->moment;
    const blitref_difference *difference = &found->difference;
    const int64_t wrong = found->check.wrong_pixels;
    if (found->check.passed && found->verdict == BLITREF_DIFFERS)
        blitref_set_summary(result, "in its shape alone, at t=%.10g", moment->t);
    else if (found->check.passed)
        blitref_set_summary(result, "%s, at t=%.10g", match_words(found, options), moment->t);
    else
        blitref_set_summary(result, "%" PRId64 " pixel%s off by %s, at t=%.10g", wrong,
                            wrong == 1 ? " is" : "s are",
                            options->exact ? "a level or more" : "more than rounding", moment->t);
    if (found->time_found && moment->last > moment->first)
        blitref_add_note(result, "time", "t=%.10g fits best; the scene draws %.10g to %.10g alike", moment->t,
                         moment->first, moment->last);
    else if (found->time_found)
        blitref_add_note(result, "time", "t=%.10g fits best", moment->t);
    if (difference->max_error > 0)
        blitref_add_note(result, "error",
                         "%.3g%% of the pixels are not the reference's; max %d, RMSE %.3g, %s",
                         100.0 * (double)(difference->differing_pixels + difference->tolerated_pixels) /
                             (double)difference->compared_pixels,
                         difference->max_error, difference->rmse, blitref_spread_name(difference->spread));
}

static void describe_pictures(json_t **result, const blitref_verification *found) {
    const size_t count = found->causes.count;
    const int32_t findings = count ? found->causes.items[count - 1].group + 1 : 0;
    if (findings)
        blitref_set_summary(result, "%d finding%s", findings, blitref_plural(findings));
    else
        blitref_set_summary(result, "%s", found->check.exact ? "exact" : "within the allowance");
    if (found->time_found)
        blitref_add_note(result, "time", "the original's frame %.10g fits best", found->moment.t);
    blitref_add_pair_terms(result, &found->pair, !found->check.exact);
}

json_t *blitref_still_result(const blitref_scene *scene, const blitref_verification *found,
                             const blitref_verify_options *options) {
    const blitref_instant *moment = &found->moment;
    /* clang-format off */
    json_t *result = blitref_result_start("still", json_pack("{ss sn sn sb so so sb s[oo] sI si so}",
        "verdict", blitref_verdict_name(found->verdict),
        "causes", "blind_spots", /* set below; a changed receipt lists its first keys */
        "exact", found->check.exact,
        "doubt", blitref_text_json(found->doubt),
        "time", blitref_number_json(moment->t),
        "time_found", found->time_found,
        "time_range", blitref_number_json(moment->first), blitref_number_json(moment->last),
        "wrong_pixels", (json_int_t)found->check.wrong_pixels,
        "worst_miss", found->check.worst,
        "caveats", blitref_caveats_json(scene, &found->caveats)));
    /* clang-format on */
    blitref_add_readings(&result, &found->readings);
    blitref_add_causes(&result, scene, &found->causes, NULL, 0);
    blitref_add_blind_spots(&result, scene, &found->blind_spots);
    if (found->pair.pictures)
        describe_pictures(&result, found);
    else
        describe_still(&result, found, options);
    if (found->doubt)
        blitref_set_summary(&result, "%s", found->doubt);
    blitref_add_traits(&result, &found->traits);
    return blitref_json_fill(result, blitref_difference_json(&found->difference));
}
