#include "verify/framing/capture.h"

#include "verify/framing/bars.h"
#include "verify/framing/screen.h"

#include <stdlib.h>
#include <string.h>

enum { SCALER_SAMPLE_ROWS = 4, SCALER_SAMPLES = 32 };

blitref_status blitref_capture_undo(const blitref_capture_traits *traits, const blitref_image *saved,
                                    const blitref_image *screen, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(saved, "capture", err));
    BLITREF_TRY(blitref_image_check(screen, "screen", err));
    BLITREF_TRY(blitref_box_check(traits->viewport, "viewport", saved->width, saved->height, "capture", err));
    return blitref_screen_of_image(saved, traits->viewport, screen, err);
}

static int32_t gap(blitref_color low, blitref_color high, blitref_color saved) {
    const int32_t value = blitref_brightness(saved);
    return abs(value - blitref_clamp(value, blitref_brightness(low), blitref_brightness(high)));
}

/* The distance between the capture and the reference scaled that way, in strips spread over the viewport.
 * `strips` has room for two. */
static blitref_status scaler_misfit(const blitref_capture *capture, const blitref_image *reference,
                                    blitref_scaler scaler, const blitref_image *strips, int64_t *misfit,
                                    blitref_error *err) {
    const blitref_box view = capture->traits.viewport;
    const int32_t rows = strips->height / 2, step = blitref_max(view.height / SCALER_SAMPLES, rows);
    const bool ties = scaler == BLITREF_SCALER_NEAREST;
    const blitref_image low = blitref_image_part(strips, (blitref_box){0, 0, view.width, rows});
    const blitref_image high =
        blitref_image_part(strips, (blitref_box){0, ties ? rows : 0, view.width, rows});
    *misfit = 0;
    for (int32_t top = 0; top + rows <= view.height; top += step) {
        blitref_scaling scaling = {scaler, view.width, view.height,
                                   0,      top,        ties ? BLITREF_END_LOW : BLITREF_END_NEITHER};
        BLITREF_TRY(blitref_scale(reference, &scaling, &low, err));
        scaling.end = BLITREF_END_HIGH;
        if (ties)
            BLITREF_TRY(blitref_scale(reference, &scaling, &high, err));
        for (int32_t y = 0; y < rows; y++)
            for (int32_t x = 0; x < view.width; x++)
                *misfit += gap(blitref_image_read(&low, x, y), blitref_image_read(&high, x, y),
                               blitref_image_read(&capture->saved, view.x + x, view.y + top + y));
    }
    return BLITREF_OK;
}

static blitref_status fit_scaler(blitref_capture *capture, const blitref_image *reference,
                                 blitref_error *err) {
    const blitref_box view = capture->traits.viewport;
    blitref_image strips;
    blitref_status status = blitref_image_create(view.width, 2 * blitref_min(view.height, SCALER_SAMPLE_ROWS),
                                                 BLITREF_RGBA, &strips, err);
    int64_t least = INT64_MAX;
    for (blitref_scaler scaler = 0; status == BLITREF_OK && scaler <= BLITREF_SCALER_AREA; scaler++) {
        int64_t misfit;
        status = scaler_misfit(capture, reference, scaler, &strips, &misfit, err);
        if (misfit < least) {
            least = misfit;
            capture->traits.scaler = scaler;
        }
    }
    blitref_image_free(&strips);
    return status;
}

/* Repeated pixels are taken at their word: fitting a smooth filter to them could excuse a port's own blur. */
static bool was_smoothed(const blitref_capture *capture) {
    const blitref_capture_traits *traits = &capture->traits;
    return !capture->traits.exact &&
           !(traits->scale && blitref_looks_repeated(&capture->saved, traits->viewport, traits->scale));
}

static blitref_status use_reference(blitref_capture *capture, const blitref_image *given,
                                    blitref_error *err) {
    blitref_image reference = *given, copy = {0};
    if (given->format != BLITREF_RGBA) {
        BLITREF_TRY(blitref_image_create(given->width, given->height, BLITREF_RGBA, &copy, err));
        blitref_image_convert(&copy, given);
        reference = copy;
    }
    blitref_status status =
        capture->traits.scaler == BLITREF_SCALER_NEAREST ? BLITREF_OK : fit_scaler(capture, &reference, err);
    if (status == BLITREF_OK)
        status = blitref_capture_restore(capture, &reference, err);
    blitref_image_free(&copy);
    return status;
}

static blitref_status make_screen(blitref_capture *capture, int32_t width, int32_t height,
                                  blitref_error *err) {
    if (capture->traits.scale == 1 && capture->saved.format == BLITREF_RGBA && !capture->spectrum) {
        capture->screen = blitref_image_part(&capture->saved, capture->traits.viewport);
        return BLITREF_OK;
    }
    BLITREF_TRY(blitref_image_create(width, height, BLITREF_RGBA, &capture->screen, err));
    capture->owns_screen = true;
    return blitref_capture_undo(&capture->traits, &capture->saved, &capture->screen, err);
}

static void note_loss(blitref_capture *capture) {
    const blitref_spectrum *spectrum = capture->spectrum;
    capture->traits.exact = false;
    capture->traits.lossy = true;
    capture->traits.plain_encoder = spectrum->standard_tables;
    capture->traits.quality = spectrum->quality;
    capture->traits.chroma_x = spectrum->planes[1].sample_width;
    capture->traits.chroma_y = spectrum->planes[1].sample_height;
    capture->traits.noise = blitref_spectrum_noise(spectrum);
}

blitref_status blitref_capture_desc_check(const blitref_capture_desc *desc, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(desc->picture ? &desc->picture->image : NULL, "capture", err));
    BLITREF_TRY(blitref_size_check(desc->width, desc->height, "screen", err));
    if (desc->noise < 0 || desc->noise > 255)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the noise is %d; allowed are 0 to 255", desc->noise);
    const blitref_image *reference = desc->reference;
    if (reference && (reference->width != desc->width || reference->height != desc->height))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the reference is %dx%d and the screen %dx%d",
                            reference->width, reference->height, desc->width, desc->height);
    return reference ? blitref_image_check(reference, "reference", err) : BLITREF_OK;
}

static blitref_status examine(const blitref_capture_desc *desc, blitref_capture *capture,
                              blitref_error *err) {
    BLITREF_TRY(make_screen(capture, desc->width, desc->height, err));
    capture->traits.exact =
        blitref_only_repeated(&capture->saved, capture->traits.viewport, desc->width, desc->height);
    if (was_smoothed(capture))
        capture->traits.scaler = BLITREF_SCALER_BILINEAR;
    if (capture->spectrum)
        note_loss(capture);
    return desc->reference && !capture->traits.exact ? use_reference(capture, desc->reference, err)
                                                     : BLITREF_OK;
}

blitref_status blitref_capture_open_framed(const blitref_capture_desc *desc,
                                           const blitref_capture_traits *framed, blitref_capture **capture,
                                           blitref_error *err) {
    *capture = calloc(1, sizeof **capture);
    if (!*capture)
        return blitref_fail_memory(err);
    **capture = (blitref_capture){desc->picture->image, desc->picture->lossy, *framed};
    (*capture)->traits.scaler = BLITREF_SCALER_NEAREST;
    (*capture)->traits.scale = blitref_whole_scale(framed->viewport, desc->width, desc->height);
    const blitref_status status = examine(desc, *capture, err);
    if (status != BLITREF_OK) {
        blitref_capture_free(*capture);
        *capture = NULL;
    }
    return status;
}

blitref_status blitref_capture_open(const blitref_capture_desc *desc, blitref_capture **capture,
                                    blitref_error *err) {
    *capture = NULL;
    BLITREF_TRY(blitref_capture_desc_check(desc, err));
    const blitref_image *saved = &desc->picture->image;
    blitref_references references = {0};
    blitref_framing framing;
    blitref_status status = desc->reference && blitref_viewport_in_doubt(desc, saved->width, saved->height)
                                ? blitref_references_of_image(&references, desc->reference, err)
                                : BLITREF_OK;
    if (status == BLITREF_OK)
        status = blitref_find_viewport(desc, &references, 1, &framing, err);
    free(references.thumbnails);
    BLITREF_TRY(status);
    if (framing.traits.reshaped && !desc->options.resize)
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "the capture is %dx%d and the reference %dx%d, and the screen in it has another shape; say "
            "where it is with --viewport X,Y,W,H, or stretch it with --resize",
            saved->width, saved->height, desc->width, desc->height);
    return blitref_capture_open_framed(desc, &framing.traits, capture, err);
}

void blitref_capture_free(blitref_capture *capture) {
    if (capture && capture->owns_screen)
        blitref_image_free(&capture->screen);
    free(capture);
}

blitref_capture_traits blitref_capture_describe(const blitref_capture *capture) {
    return capture->traits;
}

const blitref_image *blitref_capture_image(const blitref_capture *capture) {
    return &capture->screen;
}

bool blitref_capture_exact(const blitref_capture *capture) {
    return capture->traits.exact;
}
