#include "verify/framing/bars.h"

#include "base/box.h"
#include "verify/framing/jpeg/quantiser.h"

enum {
    JPEG_BLACK = 6, /* levels by which a black block may be off */
    VIDEO_BLOCK = 16,
    CHROMA_BLEED = 2,
    PLACES_AN_AXIS = 4,
};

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

blitref_lit_part blitref_find_lit_part(const blitref_capture_desc *desc) {
    const blitref_spectrum *spectrum = desc->picture->lossy;
    const blitref_image *saved = &desc->picture->image;
    blitref_lit_part part = {blitref_image_box(saved)};
    part.black = spectrum ? JPEG_BLACK + spectrum->planes[0].steps[0] / 8 : desc->noise;
    part.lit = part.dim = box_above(saved, brightest_channel, part.black);
    if (!part.black)
        return part;
    const double noise = spectrum ? blitref_spectrum_noise(spectrum) : desc->noise;
    part.lit = box_above(saved, blitref_brightness, part.black + (int32_t)(6 * noise));
    part.spill =
        CHROMA_BLEED + (spectrum ? blitref_max(spectrum->unit_width, spectrum->unit_height) : VIDEO_BLOCK);
    return part;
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

static void find_leeway(const blitref_lit_part *part, int32_t width, int32_t height, leeway *across,
                        leeway *down) {
    *across = (leeway){0, part->picture.width - width, part->picture.width - width};
    *down = (leeway){0, part->picture.height - height, part->picture.height - height};
    must_hold(across, part->lit.x, part->lit.width, width, 0);
    must_hold(across, part->dim.x, part->dim.width, width, part->spill);
    must_hold(down, part->lit.y, part->lit.height, height, 0);
    must_hold(down, part->dim.y, part->dim.height, height, part->spill);
}

bool blitref_bars_around(const blitref_lit_part *part, blitref_box viewport) {
    leeway across, down;
    find_leeway(part, viewport.width, viewport.height, &across, &down);
    return viewport.x >= across.least && viewport.x <= across.most && viewport.y >= down.least &&
           viewport.y <= down.most;
}

bool blitref_could_slide(const blitref_lit_part *part, int32_t width, int32_t height) {
    leeway across, down;
    find_leeway(part, width, height, &across, &down);
    return across.most - across.least > 2 * part->spill || down.most - down.least > 2 * part->spill;
}

static size_t usual_offsets(leeway room, int32_t offsets[PLACES_AN_AXIS]) {
    const int32_t usual[PLACES_AN_AXIS] = {room.least == room.most ? room.least : room.margin / 2,
                                           (room.margin + 1) / 2, 0, room.margin};
    size_t count = 0;
    for (size_t i = 0; i < PLACES_AN_AXIS; i++)
        if (usual[i] >= room.least && usual[i] <= room.most && (!count || offsets[count - 1] != usual[i]))
            offsets[count++] = usual[i];
    return count;
}

size_t blitref_usual_places(const blitref_lit_part *part, int32_t width, int32_t height,
                            blitref_box places[BLITREF_MAX_USUAL_PLACES]) {
    leeway across, down;
    find_leeway(part, width, height, &across, &down);
    int32_t xs[PLACES_AN_AXIS], ys[PLACES_AN_AXIS];
    const size_t x_count = usual_offsets(across, xs), y_count = usual_offsets(down, ys);
    for (size_t i = 0; i < x_count * y_count; i++)
        places[i] = (blitref_box){xs[i % x_count], ys[i / x_count], width, height};
    return x_count * y_count;
}
