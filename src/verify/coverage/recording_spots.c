#include "verify/coverage/recording.h"

#include "verify/coverage/features.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPREAD_MOMENTS = 4, MOST_MOMENTS = 8 };

static const blitref_blind_spot *find(const blitref_blind_spots *spots, const blitref_blind_spot *spot,
                                      size_t *from) {
    while (*from < spots->count && spots->items[*from].element < spot->element)
        ++*from;
    for (size_t i = *from; i < spots->count && spots->items[i].element == spot->element; i++)
        if (blitref_same_blind_feature(&spots->items[i], spot))
            return &spots->items[i];
    return NULL;
}

/* As it would in a lossless frame. */
static bool shows_in_recording(const blitref_recording *result, const blitref_blind_spot *spot) {
    return !spot->by_options && spot->has_time && spot->time >= result->first_tick &&
           spot->time <= result->last_tick;
}

/* Keeps the spots that `other` has too, and that no tick of a lossless recording is known to show. */
static void narrow(const blitref_recording *result, bool lossless, blitref_blind_spots *spots,
                   const blitref_blind_spots *other) {
    const blitref_blind_spot *silenced = spots->silenced;
    spots->silenced = NULL;
    size_t kept = 0, from = 0;
    for (size_t i = 0; i < spots->count; i++) {
        blitref_blind_spot spot = spots->items[i];
        const blitref_blind_spot *again = find(other, &spot, &from);
        if (!again || (lossless && shows_in_recording(result, &spot)))
            continue;
        spot.by_options |= again->by_options;
        if (&spots->items[i] == silenced || again == other->silenced)
            spots->silenced = &spots->items[kept];
        spots->items[kept++] = spot;
    }
    spots->count = kept;
    spots->cut_short = kept > 0 && (spots->cut_short || other->cut_short);
}

/* A lossy recording is blind to what would pass for a right frame under its usual noise. */
static blitref_status spots_at(blitref_tick_cache *ticks, const blitref_loss_model *model, double noise,
                               double t, blitref_blind_spots *spots) {
    if (!model)
        return blitref_find_blind_spots(ticks->checker, NULL, t, spots, ticks->err);
    blitref_measured_frame frame;
    BLITREF_TRY(blitref_measured_frame_create(&frame, model, ticks->err));
    memcpy(frame.thumbnail, blitref_time_thumbnail(ticks, t), model->layout.bytes);
    blitref_status status =
        ticks->status == BLITREF_OK ? blitref_allow_noise(&frame, noise, ticks->err) : ticks->status;
    const blitref_observed observed = {ticks->player.frame, .loss = blitref_loss_of(&frame)};
    if (status == BLITREF_OK)
        status = blitref_find_blind_spots(ticks->checker, &observed, t, spots, ticks->err);
    free(frame.thumbnail);
    return status;
}

/* After a spread of moments come those at which a spot would show but for the loss. NaN if none is left. */
static double next_moment(const blitref_recording *result, const double *tried, size_t count) {
    /* The middle first, where most is likely to be seen. */
    static const double shares[SPREAD_MOMENTS] = {0.5, 0.9, 0.1, 0.3};
    if (count < SPREAD_MOMENTS)
        return round(result->first_tick + shares[count] * (result->last_tick - result->first_tick));
    for (size_t i = 0; i < result->blind_spots.count; i++) {
        const blitref_blind_spot *spot = &result->blind_spots.items[i];
        bool fresh = shows_in_recording(result, spot);
        for (size_t earlier = 0; earlier < count; earlier++)
            fresh &= tried[earlier] != spot->time;
        if (fresh)
            return spot->time;
    }
    return NAN;
}

blitref_status blitref_find_recording_blind_spots(blitref_tick_cache *ticks, const blitref_loss_model *model,
                                                  double noise, blitref_recording *result) {
    double times[MOST_MOMENTS];
    for (size_t i = 0; i < MOST_MOMENTS && (i == 0 || result->blind_spots.count > 0); i++) {
        if (isnan(times[i] = next_moment(result, times, i)))
            break;
        blitref_blind_spots spots;
        BLITREF_TRY(spots_at(ticks, model, noise, times[i], &spots));
        if (i == 0) {
            result->blind_spots = spots;
            continue;
        }
        narrow(result, !model, &result->blind_spots, &spots);
        blitref_blind_spots_free(&spots);
    }
    /* Such a time was recorded, and did not help. */
    for (size_t i = 0; i < result->blind_spots.count; i++)
        result->blind_spots.items[i].has_time &= !shows_in_recording(result, &result->blind_spots.items[i]);
    return BLITREF_OK;
}
