#include "verify/framing/pair_framing.h"

#include "base/array.h"
#include "verify/framing/bars.h"
#include "verify/framing/capture.h"
#include "verify/framing/screen.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum { LOSSY_BLACK = 16, NARROWEST_BAR = 4, UNEVEN_BARS = 3, BARE_SCREENS = 3 };

typedef struct attempt {
    blitref_box screen;
    blitref_framing framing;
    blitref_status status;
} attempt;

/* Looks for that part of the smaller picture in the larger. */
static attempt find_screen(blitref_capture_desc desc, const blitref_image *smaller, blitref_box screen,
                           blitref_error *err) {
    const blitref_image reference = blitref_image_part(smaller, screen), *saved = &desc.picture->image;
    desc.width = screen.width;
    desc.height = screen.height;
    blitref_references references = {0};
    attempt made = {screen, .status = blitref_capture_desc_check(&desc, err)};
    if (made.status == BLITREF_OK && blitref_viewport_in_doubt(&desc, saved->width, saved->height))
        made.status = blitref_references_of_image(&references, &reference, err);
    if (made.status == BLITREF_OK)
        made.status = blitref_find_viewport(&desc, &references, 1, &made.framing, err);
    free(references.thumbnails);
    return made;
}

static bool is_settled(const attempt *made) {
    return made->status == BLITREF_OK && !made->framing.traits.reshaped &&
           made->framing.resemblance.correlation >= BLITREF_CLOSE_RESEMBLANCE;
}

/* The bars on two opposite sides are about as wide as each other. Gives 0 for none. */
static int32_t bar_width(int32_t start, int32_t length, int32_t whole) {
    const int32_t other = whole - start - length, narrower = blitref_min(start, other);
    return narrower >= NARROWEST_BAR && abs(start - other) <= UNEVEN_BARS ? (start + other + 1) / 2 : 0;
}

static blitref_box between_even_bars(blitref_box lit, blitref_box all) {
    const int32_t across = bar_width(lit.x, lit.width, all.width),
                  down = bar_width(lit.y, lit.height, all.height);
    return blitref_box_empty(lit)
               ? all
               : (blitref_box){across, down, all.width - 2 * across, all.height - 2 * down};
}

/* Without the outer lines that are mostly black, as an encoder's ringing leaves the edge of a bar. */
static blitref_box without_ringing(const blitref_image *image, const blitref_lit_part *part) {
    const blitref_box dim = part->dim;
    int32_t cut[4] = {0}; /* left, top, right, bottom */
    for (int32_t side = 0; side < 4; side++) {
        const bool row = side % 2;
        const int32_t length = row ? dim.width : dim.height, depth = row ? dim.height : dim.width;
        for (; cut[side] < blitref_min(part->spill, depth / 4); cut[side]++) {
            const int32_t line = side < 2 ? cut[side] : depth - 1 - cut[side];
            int32_t lit = 0;
            for (int32_t i = 0; i < length; i++)
                lit += blitref_brightness(blitref_image_read(image, dim.x + (row ? i : line),
                                                             dim.y + (row ? line : i))) > part->black;
            if (2 * lit > length)
                break;
        }
    }
    return blitref_box_between(dim.x + cut[0], dim.y + cut[1], dim.x + dim.width - cut[2],
                               dim.y + dim.height - cut[3]);
}

/* What may be the smaller picture's screen: the middle of it in the larger one's shape, if all is black
 * around that, and what lies between even bars. */
static void list_bare_screens(const blitref_picture *smaller, const blitref_capture_desc *larger,
                              blitref_box screens[BARE_SCREENS]) {
    const blitref_lit_part part =
        blitref_find_lit_part(&(blitref_capture_desc){smaller, .noise = larger->noise});
    const blitref_box all = part.picture, shape = blitref_image_box(&larger->picture->image);
    const int32_t width =
                      blitref_clamp(llround((double)all.height * shape.width / shape.height), 1, all.width),
                  height =
                      blitref_clamp(llround((double)all.width * shape.height / shape.width), 1, all.height);
    const blitref_box fitted = {(all.width - width) / 2, (all.height - height) / 2, width, height};
    screens[0] = blitref_bars_around(&part, fitted) ? fitted : all;
    screens[1] = between_even_bars(without_ringing(&smaller->image, &part), all);
    screens[2] = between_even_bars(part.dim, all);
}

static attempt find_best_screen(const blitref_capture_desc *desc, const blitref_picture *smaller,
                                blitref_error *err) {
    const blitref_box all = blitref_image_box(&smaller->image);
    attempt best = find_screen(*desc, &smaller->image, all, err);
    if (is_settled(&best) || (best.status != BLITREF_OK && best.status != BLITREF_ERR_FORMAT))
        return best;
    blitref_box screens[BARE_SCREENS];
    list_bare_screens(smaller, desc, screens);
    for (size_t i = 0; i < BARE_SCREENS; i++) {
        const int64_t area = blitref_box_area(screens[i]);
        if (area == blitref_box_area(all) || (i > 0 && area == blitref_box_area(screens[i - 1])))
            continue;
        const attempt other = find_screen(*desc, &smaller->image, screens[i], err);
        if (is_settled(&other) || (other.status != BLITREF_OK && other.status != BLITREF_ERR_FORMAT))
            return other;
        if (best.status != BLITREF_OK && other.status == BLITREF_OK && !other.framing.traits.reshaped)
            best = other;
    }
    return best;
}

blitref_status blitref_frame_pair_of_pictures(const blitref_picture *original, const blitref_picture *port,
                                              bool lossy, blitref_capture_options options,
                                              blitref_pair_framing *framing, blitref_error *err) {
    const bool swapped = blitref_box_area(blitref_image_box(&original->image)) >
                         blitref_box_area(blitref_image_box(&port->image));
    const blitref_picture *larger = swapped ? original : port, *smaller = swapped ? port : original;
    blitref_capture_desc desc = {larger, .options = options, .noise = lossy ? LOSSY_BLACK : 0};
    attempt found = find_best_screen(&desc, smaller, err);
    /* A frame of a video that was saved as a PNG does not say so, and its bars are not quite black. */
    if (!lossy && !is_settled(&found)) {
        desc.noise = LOSSY_BLACK;
        const attempt noisy = find_best_screen(&desc, smaller, err);
        found = is_settled(&noisy) || found.status != BLITREF_OK ? noisy : found;
    }
    if (found.status == BLITREF_ERR_FORMAT)
        return blitref_fail(err, found.status,
                            "the original is %dx%d and the port %dx%d, and the screen was not found in the "
                            "%s; say where it is there with --viewport X,Y,W,H, or stretch it with --resize",
                            original->image.width, original->image.height, port->image.width,
                            port->image.height, swapped ? "original" : "port");
    BLITREF_TRY(found.status);
    blitref_capture_traits traits = found.framing.traits;
    traits.exact =
        blitref_only_repeated(&larger->image, traits.viewport, found.screen.width, found.screen.height);
    traits.scaler = traits.exact ? BLITREF_SCALER_NEAREST : BLITREF_SCALER_UNKNOWN;
    *framing =
        (blitref_pair_framing){{true, swapped, lossy || !traits.exact, .screen = found.screen}, traits};
    return BLITREF_OK;
}

blitref_cause blitref_pair_aspect_cause(const blitref_pair_framing *framing) {
    const blitref_box original = blitref_viewport_of(framing, BLITREF_ORIGINAL),
                      port = blitref_viewport_of(framing, BLITREF_PORT), screen = framing->terms.screen;
    const double stretch =
        round(100.0 * port.width * original.height / ((double)port.height * original.width)) / 100;
    return (blitref_cause){
        BLITREF_CAUSE_ASPECT,
        .amounts = {stretch},
        .amount_count = 1,
        .box = {0, 0, screen.width, screen.height},
        .sentence = blitref_format("The port's screen is %dx%d, which is %g times as wide for its height as "
                                   "the original's %dx%d.",
                                   port.width, port.height, stretch, original.width, original.height),
        .hint = "Keep the original's shape, with bars if need be. If the stretch is meant, give --resize."};
}
