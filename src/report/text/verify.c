#include "report/text/say.h"
#include "report/text/text.h"
#include "report/words.h"
#include "verify/compare/compare.h"

#include <inttypes.h>

static const char *match_words(const blitref_verification *result, const blitref_verify_options *options) {
    if (result->check.exact)
        return "exact";
    if (result->check.wrong_pixels > 0)
        return "within the outliers allowed";
    if (options->compare.accept)
        return "within hardware rounding and the accepted conventions";
    if (blitref_lost_in_saving(&result->traits))
        return "within hardware rounding and the loss of saving";
    if (options->compare.tolerance > 0)
        return options->exact ? "within the tolerance" : "within hardware rounding and the tolerance";
    return "within hardware rounding";
}

static void say_headline(blitref_buffer *text, const blitref_verification *result,
                         const blitref_verify_options *options) {
    blitref_say_verdict(text, result->verdict);
    const int64_t wrong = result->check.wrong_pixels;
    if (result->doubt)
        blitref_say(text, "%s\n", result->doubt);
    else if (result->check.passed && result->verdict == BLITREF_DIFFERS)
        blitref_appendf(text, "in its shape alone, at t=%.10g\n", result->moment.t);
    else if (result->check.passed)
        blitref_appendf(text, "%s, at t=%.10g\n", match_words(result, options), result->moment.t);
    else
        blitref_appendf(text, "%" PRId64 " pixel%s off by %s, at t=%.10g\n", wrong,
                        wrong == 1 ? " is" : "s are",
                        options->exact ? "a level or more" : "more than rounding", result->moment.t);
}

static void say_pictures(blitref_buffer *text, const blitref_verification *result) {
    const blitref_pair_terms *pair = &result->pair;
    const size_t count = result->causes.count;
    const int32_t findings = count ? result->causes.items[count - 1].group + 1 : 0;
    blitref_say_verdict(text, result->verdict);
    if (result->doubt)
        blitref_say(text, "%s\n", result->doubt);
    else if (findings)
        blitref_appendf(text, "%d finding%s\n", findings, blitref_plural(findings));
    else
        blitref_appendf(text, "%s\n", result->check.exact ? "exact" : "within the allowance");
    blitref_say_causes(text, &result->causes);
    if (pair->original_framed)
        blitref_appendf(text, "  %-9sthe original is the larger picture, so places are the port's\n",
                        "framed");
    blitref_say_capture_traits(text, &result->traits);
    if (pair->allowance > 0 && !result->check.exact)
        blitref_appendf(text, "  %-9s%s\n", "allowed", blitref_pair_allowance(pair).text);
}

void blitref_say_verification(blitref_buffer *text, const blitref_scene *scene,
                              const blitref_verification *result, const blitref_verify_options *options) {
    const blitref_difference *difference = &result->difference;
    const blitref_blind_spot *silenced = result->blind_spots.silenced;
    if (result->pair.pictures) {
        say_pictures(text, result);
        return;
    }
    say_headline(text, result, options);
    if (silenced)
        blitref_say(text, "  %-9s%s: for `%s`, %s would have passed\n", "hidden",
                    blitref_cause_name(silenced->kind), blitref_scene_element(scene, silenced->element)->name,
                    silenced->text);
    blitref_say_readings(text, &result->readings);
    blitref_say_causes(text, &result->causes);
    if (result->time_found) {
        blitref_appendf(text, "  %-9st=%.10g fits best", "time", result->moment.t);
        if (result->moment.last > result->moment.first)
            blitref_appendf(text, "; the scene draws %.10g to %.10g alike", result->moment.first,
                            result->moment.last);
        blitref_appendf(text, "\n");
    }
    if (difference->max_error > 0)
        blitref_appendf(text, "  %-9s%.3g%% of the pixels are not the reference's; max %d, RMSE %.3g, %s\n",
                        "error",
                        100.0 * (double)(difference->differing_pixels + difference->tolerated_pixels) /
                            (double)difference->compared_pixels,
                        difference->max_error, difference->rmse, blitref_spread_name(difference->spread));
    blitref_say_capture_traits(text, &result->traits);
    blitref_say_blind_spots(text, scene, &result->blind_spots);
}
