#include "base/box.h"
#include "report/text/say.h"
#include "report/text/text.h"
#include "report/words.h"
#include "verify/compare/compare.h"

#include <inttypes.h>
#include <string.h>

static const char could_not_fail[] =
    "no picture could have failed: the mask, the tolerance and the outliers excuse every pixel; narrow them";

static void say_pair(blitref_buffer *text, const blitref_pair *pair) {
    const blitref_difference *difference = &pair->difference;
    blitref_say_verdict(text, difference->verdict);
    const bool lossy = blitref_lost_in_saving(&pair->traits);
    if (pair->problem)
        blitref_say(text, "%s\n", pair->problem);
    else if (difference->verdict == BLITREF_UNDETERMINED)
        blitref_appendf(text, "%s\n", could_not_fail);
    else if (difference->verdict == BLITREF_DIFFERS)
        blitref_appendf(text, "%" PRId64 " pixel%s\n", difference->differing_pixels,
                        blitref_plural(difference->differing_pixels));
    else if (difference->max_error)
        blitref_appendf(text, "within the %s\n",
                        difference->differing_pixels ? "outliers allowed" : "tolerance");
    else
        blitref_appendf(text, "%s, in %" PRId64 " pixels%s\n", lossy ? "within the loss of saving" : "exact",
                        difference->compared_pixels,
                        pair->same_bytes ? " (the files have the same bytes)" : "");
    blitref_say_difference(text, difference);
    blitref_say_capture_traits(text, &pair->traits);
    if (!pair->problem && difference->verdict == BLITREF_DIFFERS)
        blitref_appendf(text, "  %-9s`blitref verify` on the same two pictures says why they differ\n",
                        "next");
}

static void say_row(blitref_buffer *text, const blitref_pair *pair, int name_width) {
    const blitref_difference *difference = &pair->difference;
    blitref_say(text, "  %-*s  ", blitref_padded_width(pair->name, name_width), pair->name);
    if (pair->problem)
        blitref_say(text, "%s\n", pair->problem);
    else if (difference->verdict == BLITREF_UNDETERMINED)
        blitref_appendf(text, "%s\n", could_not_fail);
    else
        blitref_appendf(text, "%9" PRId64 " pixels  max %3d  RMSE %-8.3g %s\n", difference->differing_pixels,
                        difference->max_error, difference->rmse, blitref_spread_name(difference->spread));
}

static void say_folders(blitref_buffer *text, const blitref_diff_result *result) {
    blitref_say_verdict(text, result->verdict);
    blitref_appendf(text, "of %zu pair%s, %zu match, %zu differ", result->count,
                    blitref_plural((int64_t)result->count), result->passed, result->failed);
    if (result->undetermined)
        blitref_appendf(text, ", %zu undetermined", result->undetermined);
    blitref_appendf(text, "\n");
    int name_width = 0;
    for (size_t i = 0; i < result->count; i++)
        if (result->pairs[i].difference.verdict != BLITREF_MATCH)
            name_width = blitref_max(name_width, blitref_text_columns(result->pairs[i].name));
    for (size_t i = 0; i < result->count; i++)
        if (result->pairs[i].difference.verdict != BLITREF_MATCH)
            say_row(text, &result->pairs[i], name_width);
}

void blitref_say_diff(blitref_buffer *text, const blitref_diff_result *result) {
    if (result->folders)
        say_folders(text, result);
    else
        say_pair(text, result->pairs);
}

void blitref_say_recording_difference(blitref_buffer *text, const char *const names[2],
                                      const blitref_recording_difference *d) {
    blitref_say_verdict(text, d->verdict);
    if (d->differing_frames)
        blitref_appendf(text, "%" PRId64 " of %" PRId64 " frames, %" PRId64 " pixels in all\n",
                        d->differing_frames, d->pair_count, d->differing_pixels);
    else if (d->verdict == BLITREF_DIFFERS)
        blitref_appendf(text, "in timing alone, over %" PRId64 " frames\n", d->pair_count);
    else
        blitref_appendf(text, "%" PRId64 " frame%s %s\n", d->pair_count, d->pair_count == 1 ? " is" : "s are",
                        d->max_error ? "within the tolerance" : "the same");
    if (d->reason)
        blitref_say(text, "  %s\n", d->reason);
    blitref_appendf(text, "  offset %" PRId64 ", %" PRId64 " dropped, %" PRId64 " repeated\n", d->offset,
                    d->dropped, d->repeated);
    const int64_t only[] = {d->reference_only, d->capture_only};
    for (int side = 0; side < 2; side++) {
        if (only[side])
            blitref_say(text, "  not compared: %" PRId64 " frames that only %s covers\n", only[side],
                        names[side]);
        blitref_say_source(text, names[side], side ? &d->capture : &d->reference);
    }
    if (!d->differing_frames)
        return;
    blitref_appendf(text, "  worst: frame %" PRId64 " against frame %" PRId64 "\n",
                    d->pairs[d->worst].reference, d->pairs[d->worst].capture);
    blitref_say_difference(text, &d->worst_difference);
    if (d->reference.lossy || d->capture.lossy)
        blitref_appendf(text, "  one is lossy: give a --tolerance, or `verify` it against its scene\n");
}
