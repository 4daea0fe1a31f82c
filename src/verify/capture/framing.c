/* Finding the screen in a larger picture.
 *
 * Bars are black, so the screen holds everything that is lit. Where the screen's own edges are lit, that
 * fixes it. Where they are black it could slide, and sliding it to fit would hide a port's offset: then only
 * the places where programs put a screen are tried, the centre first. */
#include "verify/capture/framing.h"
#include "verify/capture/quantiser.h"

enum {
    PIXELS_SAMPLED = 1 << 16, /* to judge one place */
    JPEG_BLACK = 6,           /* levels by which a black block may be off */
    VIDEO_BLOCK = 16,
    CHROMA_BLEED = 2,
    MAX_PLACES = 4
};

/* A later place must leave less than this share of an earlier one's error. */
static const double CLEARLY_BETTER = 0.7;

typedef struct search {
    const blitref_capture_desc *desc;
    const blitref_image *saved;
    blitref_box lit; /* must lie in the screen */
    blitref_box dim; /* may be ringing, and so may lie up to `spill` pixels outside it */
    int32_t spill;
} search;

static int32_t brightest_channel(blitref_color color) {
    return blitref_max(color.r, blitref_max(color.g, color.b));
}

static blitref_box box_above(const blitref_image *image, int32_t (*measure)(blitref_color), int32_t level) {
    blitref_box box = {0};
    for (int32_t y = 0; y < image->height; y++) {
        int32_t left = 0, right = image->width;
        while (left < right && measure(blitref_image_read(image, left, y)) <= level)
            left++;
        while (left < right && measure(blitref_image_read(image, right - 1, y)) <= level)
            right--;
        box = blitref_box_union(box, blitref_box_between(left, y, right, y + 1));
    }
    return box;
}

static search start_search(const blitref_capture_desc *desc) {
    const blitref_spectrum *spectrum = desc->picture->lossy;
    search found = {.desc = desc, .saved = &desc->picture->image};
    if (!spectrum && !desc->noise) {
        found.lit = found.dim = box_above(found.saved, brightest_channel, 0);
        return found;
    }
    const double noise = spectrum ? blitref_spectrum_noise(spectrum) : desc->noise;
    const int32_t black = spectrum ? JPEG_BLACK + spectrum->planes[0].steps[0] / 8 : desc->noise;
    found.dim = box_above(found.saved, brightest_channel, black);
    found.lit = box_above(found.saved, blitref_brightness, black + (int32_t)(6 * noise));
    found.spill =
        CHROMA_BLEED + (spectrum ? blitref_max(spectrum->unit_width, spectrum->unit_height) : VIDEO_BLOCK);
    return found;
}

/* The offsets along one axis at which the screen holds what it must. */
typedef struct leeway {
    int32_t least, most, margin;
} leeway;

static void must_hold(leeway *room, int32_t start, int32_t length, int32_t screen, int32_t spill) {
    if (length <= 0)
        return;
    room->least = blitref_max(room->least, start + length - screen - spill);
    room->most = blitref_min(room->most, start + spill);
}

static void find_leeway(const search *in, int32_t scale, leeway *across, leeway *down) {
    const int32_t width = scale * in->desc->width, height = scale * in->desc->height;
    *across = (leeway){0, in->saved->width - width, in->saved->width - width};
    *down = (leeway){0, in->saved->height - height, in->saved->height - height};
    must_hold(across, in->lit.x, in->lit.width, width, 0);
    must_hold(across, in->dim.x, in->dim.width, width, in->spill);
    must_hold(down, in->lit.y, in->lit.height, height, 0);
    must_hold(down, in->dim.y, in->dim.height, height, in->spill);
}

static size_t usual_places(leeway room, int32_t places[MAX_PLACES]) {
    const int32_t usual[MAX_PLACES] = {room.least == room.most ? room.least : room.margin / 2,
                                       (room.margin + 1) / 2, 0, room.margin};
    size_t count = 0;
    for (size_t i = 0; i < MAX_PLACES; i++)
        if (usual[i] >= room.least && usual[i] <= room.most && (!count || places[count - 1] != usual[i]))
            places[count++] = usual[i];
    return count;
}

static int32_t row_step(int32_t width, int32_t height) {
    return (int32_t)((int64_t)width * height / PIXELS_SAMPLED) | 1;
}

bool blitref_looks_repeated(const blitref_image *saved, blitref_box viewport, int32_t scale) {
    int64_t within = 0, between = 0;
    for (int32_t y = viewport.y; y < viewport.y + viewport.height;
         y += row_step(viewport.width, viewport.height))
        for (int32_t x = 1; x < viewport.width; x++)
            *(x % scale ? &within : &between) +=
                blitref_brightness_gap(blitref_image_read(saved, viewport.x + x - 1, y),
                                       blitref_image_read(saved, viewport.x + x, y));
    return 3 * within < between * (scale - 1);
}

static int64_t misfit(const search *in, blitref_box viewport, int32_t scale) {
    const blitref_image *reference = in->desc->reference;
    int64_t total = 0;
    for (int32_t y = 0; y < reference->height; y += row_step(reference->width, reference->height))
        for (int32_t x = 0; x < reference->width; x++)
            total += blitref_brightness_gap(blitref_image_read(reference, x, y),
                                            blitref_image_read(in->saved, viewport.x + x * scale + scale / 2,
                                                               viewport.y + y * scale + scale / 2));
    return total;
}

typedef struct placement {
    blitref_box viewport;
    int32_t scale; /* 0: there is none */
    bool assumed, repeated;
    int64_t misfit;
} placement;

/* Where the reference does not decide: repeated pixels show their scale, and others were most likely not
 * scaled. */
static bool better(const placement *later, const placement *earlier) {
    if (!earlier->scale || (double)later->misfit < CLEARLY_BETTER * (double)earlier->misfit)
        return true;
    if ((double)earlier->misfit < CLEARLY_BETTER * (double)later->misfit || earlier->repeated)
        return false;
    return later->repeated || (later->scale == 1 && earlier->scale > 1);
}

static void try_scale(const search *in, int32_t scale, placement *best) {
    leeway across, down;
    find_leeway(in, scale, &across, &down);
    int32_t xs[MAX_PLACES], ys[MAX_PLACES];
    const size_t x_count = usual_places(across, xs), y_count = usual_places(down, ys);
    for (size_t i = 0; i < x_count * y_count; i++) {
        placement place = {
            .viewport = {xs[i % x_count], ys[i / x_count], scale * in->desc->width, scale * in->desc->height},
            .scale = scale,
            .assumed = across.most - across.least > 2 * in->spill || down.most - down.least > 2 * in->spill,
        };
        place.repeated = scale > 1 && blitref_looks_repeated(in->saved, place.viewport, scale);
        place.misfit = in->desc->reference ? misfit(in, place.viewport, scale) : 0;
        if (better(&place, best))
            *best = place;
    }
}

static blitref_status refuse(const search *in, blitref_error *err) {
    const int32_t width = in->desc->width, height = in->desc->height;
    const blitref_box lit = in->dim;
    if (lit.width < in->saved->width || lit.height < in->saved->height)
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "the capture is %dx%d and the reference %dx%d, and what is not black in it, %dx%d at %d,%d, "
            "does not place the screen; crop to the screen with --viewport X,Y,W,H, or scale with --resize",
            in->saved->width, in->saved->height, width, height, lit.width, lit.height, lit.x, lit.y);
    return blitref_fail(
        err, BLITREF_ERR_FORMAT,
        "the capture is %dx%d and the reference %dx%d; crop to the screen with --viewport X,Y,W,H, or "
        "scale with --resize",
        in->saved->width, in->saved->height, width, height);
}

int32_t blitref_whole_scale(blitref_box viewport, int32_t width, int32_t height) {
    const int32_t scale = viewport.width / width;
    return viewport.width == scale * width && viewport.height == scale * height ? scale : 0;
}

/* The screen made as large as fits, in the centre, if all around it is black; else stretched over everything.
 */
static blitref_box resized_viewport(const search *in) {
    const int64_t width = in->desc->width, height = in->desc->height;
    blitref_box box = blitref_image_box(in->saved);
    box.width = blitref_clamp((in->saved->height * width + height / 2) / height, 1, in->saved->width);
    box.height = blitref_clamp((in->saved->width * height + width / 2) / width, 1, in->saved->height);
    box.x = (in->saved->width - box.width) / 2;
    box.y = (in->saved->height - box.height) / 2;
    const blitref_box spilt = {box.x - in->spill, box.y - in->spill, box.width + 2 * in->spill,
                               box.height + 2 * in->spill};
    const bool black_around = (blitref_box_empty(in->lit) || blitref_box_contains(box, in->lit)) &&
                              (blitref_box_empty(in->dim) || blitref_box_contains(spilt, in->dim));
    return black_around ? box : blitref_image_box(in->saved);
}

static blitref_status take_viewport(const blitref_capture_desc *desc, blitref_capture_traits *traits,
                                    blitref_error *err) {
    const blitref_box view = desc->options.viewport;
    BLITREF_TRY(blitref_box_check(view, "viewport", traits->width, traits->height, "capture", err));
    traits->viewport = view;
    traits->scale = blitref_whole_scale(view, desc->width, desc->height);
    if (!traits->scale && !desc->options.resize)
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "the viewport is %dx%d, no whole multiple of the reference's %dx%d; scale it with --resize",
            view.width, view.height, desc->width, desc->height);
    return BLITREF_OK;
}

blitref_status blitref_framing_find(const blitref_capture_desc *desc, blitref_capture_traits *traits,
                                    blitref_error *err) {
    const blitref_image *saved = &desc->picture->image;
    *traits = (blitref_capture_traits){saved->width, saved->height, blitref_image_box(saved), .scale = 1};
    if (blitref_box_given(desc->options.viewport))
        return take_viewport(desc, traits, err);
    if (saved->width == desc->width && saved->height == desc->height)
        return BLITREF_OK;
    const search in = start_search(desc);
    placement best = {0};
    for (int32_t scale = blitref_min(saved->width / desc->width, saved->height / desc->height); scale > 0;
         scale--)
        try_scale(&in, scale, &best);
    if (desc->options.resize) {
        placement resized = {.viewport = resized_viewport(&in)};
        if (!best.scale || best.assumed) {
            resized.scale = blitref_whole_scale(resized.viewport, desc->width, desc->height);
            best = resized;
        }
    } else if (!best.scale) {
        return refuse(&in, err);
    }
    traits->viewport = best.viewport;
    traits->scale = best.scale;
    traits->assumed = best.assumed;
    traits->bars = best.viewport.width < saved->width || best.viewport.height < saved->height;
    return BLITREF_OK;
}
