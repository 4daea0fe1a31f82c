#include "verify/recording/track/loss.h"

#include "base/wide.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 8,
    REACH = 4, /* pixels over which subsampled chroma bleeds */
    SURROUNDINGS = BLOCK + 2 * REACH,
    LUMA_RUN = 64,
};

/* The difference of one block, as brightness and two colour differences. */
typedef struct residual {
    double mean[3];
    double rms; /* of the brightness */
} residual;

/* Of red, green and blue, in 1024ths. */
typedef struct weights {
    int32_t r, g, b;
} weights;

static weights weights_of(int32_t matrix) {
    return matrix == 709 || matrix == 240 ? (weights){218, 732, 74}
           : matrix == 2020               ? (weights){269, 694, 61}
                                          : (weights){306, 601, 117};
}

static int32_t luma(weights w, int32_t r, int32_t g, int32_t b) {
    return (w.r * r + w.g * g + w.b * b) / 1024;
}

/* Of a pixel that was read as one word, so that a loop over pixels can be vectorised. */
static inline int32_t byte_of(uint32_t pixel, int32_t index) {
    return (int32_t)(pixel >> 8 * (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? index : 3 - index) & 255);
}

/* Shifts the channels that have room, all alike. Twice, since one of them may run out of room on the way. */
static void give_luma(uint8_t *pixel, weights w, int32_t wanted) {
    const int32_t shares[] = {w.b, w.g, w.r};
    for (int round = 0; round < 2; round++) {
        const int32_t lack = wanted - (w.b * pixel[0] + w.g * pixel[1] + w.r * pixel[2]),
                      full = lack > 0 ? 255 : 0;
        int32_t room = 0;
        for (int c = 0; c < 3; c++)
            room += pixel[c] != full ? shares[c] : 0;
        for (int c = 0; c < 3 && room > 0 && abs(lack) > 1024; c++)
            pixel[c] = (uint8_t)blitref_clamp(pixel[c] + lack / room, 0, 255);
    }
}

static inline int32_t stored_luma(uint8_t level, bool full_range) {
    return full_range ? level * 1024 : (level - 16) * (1024 * 255) / 219;
}

/* Marks the BGRA pixels whose brightness is more than two levels from the stream's, and counts them. */
BLITREF_WIDE int32_t find_clipped(const uint8_t *restrict pixels, const uint8_t *restrict levels,
                                  int32_t count, weights w, bool full_range, uint8_t *restrict clipped) {
    int32_t found = 0;
    for (int32_t x = 0; x < count; x++) {
        uint32_t pixel;
        memcpy(&pixel, pixels + 4 * x, sizeof pixel);
        const int32_t shown = w.b * byte_of(pixel, 0) + w.g * byte_of(pixel, 1) + w.r * byte_of(pixel, 2);
        found += clipped[x] = abs(stored_luma(levels[x], full_range) - shown) > 2048;
    }
    return found;
}

void blitref_restore_luma(const blitref_stored_frame *frame, const blitref_source_info *source) {
    const blitref_image *image = &frame->frame.image;
    const weights w = weights_of(source->matrix);
    for (int32_t y = 0; source->matrix && frame->planes[0].data && y < image->height; y++)
        for (int32_t start = 0; start < image->width; start += LUMA_RUN) {
            const uint8_t *levels = frame->planes[0].data + y * frame->planes[0].stride + start;
            uint8_t *pixels = blitref_image_at(image, start, y), clipped[LUMA_RUN];
            const int32_t count = blitref_min(LUMA_RUN, image->width - start);
            const bool some = find_clipped(pixels, levels, count, w, source->full_range, clipped) > 0;
            for (int32_t x = 0; some && x < count; x++)
                if (clipped[x])
                    give_luma(pixels + 4 * x, w, stored_luma(levels[x], source->full_range));
        }
}

blitref_votes blitref_vote_by_luma(const blitref_image *frame, const blitref_image *first,
                                   const blitref_image *second, int32_t matrix, int clearly) {
    const weights w = weights_of(matrix);
    blitref_votes votes = {0};
    for (int32_t i = 0; i < 4 * frame->width * frame->height; i += 4) {
        const uint8_t *seen = frame->pixels + i, *a = first->pixels + i, *b = second->pixels + i;
        const int32_t lead = abs(luma(w, seen[0] - b[0], seen[1] - b[1], seen[2] - b[2])) -
                             abs(luma(w, seen[0] - a[0], seen[1] - a[1], seen[2] - a[2]));
        votes.first += lead >= clearly;
        votes.second += lead <= -clearly;
    }
    return votes;
}

/* Puts the pixels of a box one after another. A whole one, of `side` each way, takes a few moves. */
static inline void pack(const blitref_image *image, blitref_box box, int32_t side, uint32_t *pixels) {
    const uint8_t *row = blitref_image_at(image, box.x, box.y);
    const ptrdiff_t stride = blitref_image_stride(image);
    if (box.width == side && box.height == side)
        for (int32_t y = 0; y < side; y++)
            memcpy(pixels + y * side, row + y * stride, sizeof *pixels * (size_t)side);
    else
        for (int32_t y = 0; y < box.height; y++)
            memcpy(pixels + y * box.width, row + y * stride, sizeof *pixels * (size_t)box.width);
}

/* A block of the frame, and the nearest to it that lies within the range. They are equal where the block is
 * ignored or lies past the canvas's edge, so that a part of a block is no noisier than a whole one. */
typedef struct block_pair {
    uint32_t seen[BLOCK * BLOCK], allowed[BLOCK * BLOCK];
} block_pair;

/* Also gives the most by which they differ in a channel, which settles most blocks. */
static inline int32_t pair_up(const blitref_video_loss *loss, const blitref_image *low,
                              const blitref_image *high, blitref_box block, block_pair *pair) {
    uint32_t most[BLOCK * BLOCK];
    if (block.width < BLOCK || block.height < BLOCK) {
        memset(pair, 0, sizeof *pair);
        memset(most, 0, sizeof most);
    }
    pack(loss->frame, block, BLOCK, pair->seen);
    pack(low, block, BLOCK, pair->allowed);
    const uint8_t *seen = (const uint8_t *)pair->seen, *ceiling = (const uint8_t *)most;
    uint8_t *allowed = (uint8_t *)pair->allowed, farthest = 0;
    if (high != low) {
        pack(high, block, BLOCK, most);
        for (size_t i = 0; i < sizeof most; i++)
            allowed[i] = seen[i] < allowed[i] ? allowed[i] : seen[i] > ceiling[i] ? ceiling[i] : seen[i];
    }
    for (int32_t i = 0; loss->ignore && i < block.width * block.height; i++)
        if (loss->ignore[(block.y + i / block.width) * loss->frame->width + block.x + i % block.width])
            pair->allowed[i] = pair->seen[i];
    for (size_t i = 0; i < sizeof most; i++) {
        const uint8_t off = blitref_levels_apart(seen[i], allowed[i]);
        farthest = off > farthest ? off : farthest;
    }
    return farthest;
}

static inline residual residual_of(const block_pair *pair, weights w) {
    int32_t red = 0, green = 0, blue = 0, squares = 0;
    for (int32_t i = 0; i < BLOCK * BLOCK; i++) {
        const uint32_t seen = pair->seen[i], allowed = pair->allowed[i];
        const int32_t r = byte_of(seen, 0) - byte_of(allowed, 0), g = byte_of(seen, 1) - byte_of(allowed, 1),
                      b = byte_of(seen, 2) - byte_of(allowed, 2), brightness = luma(w, r, g, b);
        red += r, green += g, blue += b;
        squares += brightness * brightness;
    }
    const double area = BLOCK * BLOCK, y = luma(w, red, green, blue) / area;
    return (residual){{y, 0.55 * (blue / area - y), 0.67 * (red / area - y)}, sqrt(squares / area)};
}

/* How far brightness, and how far colour, range in and around a block. */
typedef struct contrast {
    double brightness, color;
} contrast;

static inline contrast contrast_of(const blitref_image *frame, blitref_box block, weights w) {
    const blitref_box around = blitref_box_intersect(
        (blitref_box){block.x - REACH, block.y - REACH, block.width + 2 * REACH, block.height + 2 * REACH},
        blitref_image_box(frame));
    uint32_t pixels[SURROUNDINGS * SURROUNDINGS];
    pack(frame, around, SURROUNDINGS, pixels);
    int32_t low[3] = {255, 255, 255}, high[3] = {-255, -255, -255};
    for (int32_t i = 0; i < around.width * around.height; i++) {
        const int32_t r = byte_of(pixels[i], 0), b = byte_of(pixels[i], 2);
        const int32_t level = luma(w, r, byte_of(pixels[i], 1), b), values[3] = {level, b - level, r - level};
        for (int c = 0; c < 3; c++) {
            low[c] = blitref_min(low[c], values[c]);
            high[c] = blitref_max(high[c], values[c]);
        }
    }
    return (contrast){high[0] - low[0], fmax(0.55 * (high[1] - low[1]), 0.67 * (high[2] - low[2]))};
}

/* The 3 is a GPU's rounding, and YUV's there and back. The 5 is what even a fine encoder leaves in a block
 * that it skips during a fade. These figures were measured on x264, VP9 and Motion JPEG. */
double blitref_loss_allowance(const blitref_video_loss *loss) {
    return 3 + (loss->quantizer > 0 ? 5 + 0.12 * loss->quantizer : 0) + loss->tolerance;
}

static bool within(residual r, double mean, double chroma, double rms) {
    return fabs(r.mean[0]) <= mean && fabs(r.mean[1]) <= chroma && fabs(r.mean[2]) <= chroma && r.rms <= rms;
}

BLITREF_WIDE bool accounts_for(const blitref_video_loss *loss, const blitref_image *low,
                               const blitref_image *high, blitref_box block) {
    const double flat = blitref_loss_allowance(loss);
    block_pair pair;
    if (pair_up(loss, low, high, block, &pair) <= flat)
        return true;
    const weights w = weights_of(loss->matrix);
    const residual r = residual_of(&pair, w);
    if (within(r, flat, flat, flat))
        return true;
    /* An encoder spends its noise on edges, and colour bleeds over them. */
    const contrast c = contrast_of(loss->frame, block, w);
    const double ringing = fmin(loss->quantizer, (c.brightness + c.color) / 3);
    return within(r, flat + 0.05 * ringing + 0.01 * c.color, flat + 0.1 * ringing + 0.25 * c.color,
                  flat + 0.3 * ringing + 0.03 * c.color);
}

static blitref_box block_at(const blitref_image *image, int32_t x, int32_t y) {
    return blitref_box_intersect((blitref_box){x, y, BLOCK, BLOCK}, blitref_image_box(image));
}

/* Writes into each block of `nearest`, which may be NULL, `low` if the loss accounts for the frame's distance
 * from the range, and else the frame. Counts those. */
static int64_t remove_loss(const blitref_video_loss *loss, const blitref_image *low,
                           const blitref_image *high, blitref_box box, const blitref_image *nearest) {
    int64_t wrong = 0;
    for (int32_t y = box.y / BLOCK * BLOCK; y < box.y + box.height; y += BLOCK)
        for (int32_t x = box.x / BLOCK * BLOCK; x < box.x + box.width; x += BLOCK) {
            const blitref_box block = block_at(low, x, y);
            const bool right = accounts_for(loss, low, high, block);
            wrong += !right;
            for (int32_t row = y; nearest && row < y + block.height; row++)
                memcpy(blitref_image_at(nearest, x, row), blitref_image_at(right ? low : loss->frame, x, row),
                       4 * (size_t)block.width);
        }
    return wrong;
}

int64_t blitref_loss_wrong_blocks(const blitref_video_loss *loss, const blitref_image *expected) {
    return remove_loss(loss, expected, expected, blitref_image_box(expected), NULL);
}

static void nearest_within(void *loss, const blitref_image *low, const blitref_image *high, blitref_box box,
                           const blitref_image *nearest) {
    remove_loss(loss, low, high, box, nearest);
}

static void nearest_to(void *loss, const blitref_image *expected, blitref_box box,
                       const blitref_image *nearest) {
    remove_loss(loss, expected, expected, box, nearest);
}

blitref_observed blitref_loss_observed(blitref_video_loss *loss) {
    return (blitref_observed){*loss->frame,
                              .loss = {nearest_to, nearest_within, .context = loss, .block = BLOCK,
                                       .typical = (int32_t)blitref_loss_allowance(loss)}};
}
