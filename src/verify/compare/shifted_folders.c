/* Two folders of pictures that turn out to be one sequence, shifted. */
#include "base/error.h"
#include "blitref/recording.h"
#include "formats/source/source.h"
#include "verify/compare/recordings.h"

enum { FEWEST_FRAMES = 8 };

/* Two folders are taken for sequences only if their names pair pictures that differ. Aligning decodes them
 * all, so it needs the mark of a shift: a frame with no partner, or a good part of the pairs wrong. */
static bool may_be_shifted(const blitref_diff_result *folders) {
    bool marked = 4 * folders->failed >= folders->count;
    for (size_t i = 0; i < folders->count; i++) {
        const blitref_pair *pair = &folders->pairs[i];
        /* A sequence leaves videos out, and what is wrong with them would be lost. */
        if (pair->state != BLITREF_PAIR_COMPARED &&
            blitref_path_moves(pair->reference ? pair->reference : pair->capture))
            return false;
        marked |= pair->state == BLITREF_PAIR_MISSING;
    }
    return marked && folders->count >= FEWEST_FRAMES && folders->verdict == BLITREF_DIFFERS &&
           (folders->differing_pixels > 0 || folders->compared_pixels == 0);
}

/* A picture that only stands in for its neighbour is a wrong picture, and no sign of a shift. */
static bool moves_a_picture(const blitref_recording_difference *d) {
    for (int64_t i = 0; i < d->pair_count; i++) {
        const bool doubled = d->pairs[i].repeated || (i + 1 < d->pair_count && d->pairs[i + 1].repeated);
        if (!doubled && d->pairs[i].reference != d->pairs[i].capture)
            return true;
    }
    return false;
}

static bool explains_more(const blitref_recording_difference *d, const blitref_diff_result *folders) {
    const bool no_name_paired = folders->compared_pixels == 0;
    return d->pair_count >= FEWEST_FRAMES / 2 && d->differing_frames < (int64_t)folders->failed &&
           (no_name_paired || (moves_a_picture(d) && d->differing_pixels < folders->differing_pixels));
}

blitref_status blitref_diff_shifted(const char *reference, const char *capture,
                                    const blitref_diff_result *by_name,
                                    const blitref_source_options *source_options,
                                    const blitref_recording_options *options,
                                    blitref_recording_difference *difference, blitref_error *err) {
    *difference = (blitref_recording_difference){0};
    if (!may_be_shifted(by_name))
        return BLITREF_OK;
    const blitref_status status =
        blitref_diff_recordings(reference, capture, source_options, options, difference, err);
    if (status == BLITREF_OK && !explains_more(difference, by_name))
        blitref_recording_difference_free(difference);
    return status == BLITREF_ERR_FORMAT ? BLITREF_OK : status; /* that means that they are no sequences */
}
