#include "verify/recording/loss.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 8, REACH = 4 /* pixels over which subsampled chroma bleeds */ };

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

void blitref_restore_luma(const blitref_stored_frame *frame, const blitref_source_info *source) {
    const blitref_image *image = &frame->frame.image;
    const weights w = weights_of(source->matrix);
    for (int32_t y = 0; source->matrix && frame->planes[0].data && y < image->height; y++) {
        const uint8_t *levels = frame->planes[0].data + y * frame->planes[0].stride;
        uint8_t *pixel = blitref_image_at(image, 0, y);
        for (int32_t x = 0; x < image->width; x++, pixel += 4) {
            const int32_t wanted =
                source->full_range ? levels[x] * 1024 : (levels[x] - 16) * (1024 * 255) / 219;
            if (abs(wanted - (w.b * pixel[0] + w.g * pixel[1] + w.r * pixel[2])) > 2048)
                give_luma(pixel, w, wanted);
        }
    }
}

/* A block at the canvas's edge is summed as if it were whole, so that it is no noisier. */
static residual residual_of(const blitref_video_loss *loss, const blitref_image *a, const blitref_image *low,
                            const blitref_image *high, blitref_box block) {
    const weights w = weights_of(loss->matrix);
    const uint8_t *ignore = loss->ignore;
    int32_t sums[3] = {0}, squares = 0;
    for (int32_t y = block.y; y < block.y + block.height; y++) {
        const uint8_t *p = blitref_image_at(a, block.x, y), *least = blitref_image_at(low, block.x, y),
                      *most = blitref_image_at(high, block.x, y);
        for (int32_t x = 0; x < block.width; x++, p += 4, least += 4, most += 4) {
            if (ignore && ignore[y * a->width + block.x + x])
                continue;
            int32_t off[3];
            for (int c = 0; c < 3; c++)
                sums[c] += off[c] = p[c] - blitref_clamp(p[c], least[c], most[c]);
            const int32_t brightness = luma(w, off[0], off[1], off[2]);
            squares += brightness * brightness;
        }
    }
    const double area = BLOCK * BLOCK, y = luma(w, sums[0], sums[1], sums[2]) / area;
    return (residual){{y, 0.55 * (sums[2] / area - y), 0.67 * (sums[0] / area - y)}, sqrt(squares / area)};
}

/* How far brightness, and how far colour, range in and around a block. */
static void contrast_of(const blitref_video_loss *loss, blitref_box block, double *brightness,
                        double *color) {
    const blitref_image *image = loss->frame;
    const weights w = weights_of(loss->matrix);
    const blitref_box around = blitref_box_intersect(
        (blitref_box){block.x - REACH, block.y - REACH, block.width + 2 * REACH, block.height + 2 * REACH},
        blitref_image_box(image));
    int32_t low[3] = {255, 255, 255}, high[3] = {-255, -255, -255};
    for (int32_t y = around.y; y < around.y + around.height; y++) {
        const uint8_t *p = blitref_image_at(image, around.x, y);
        for (int32_t x = 0; x < around.width; x++, p += 4) {
            const int32_t level = luma(w, p[0], p[1], p[2]), values[3] = {level, p[2] - level, p[0] - level};
            for (int c = 0; c < 3; c++) {
                low[c] = blitref_min(low[c], values[c]);
                high[c] = blitref_max(high[c], values[c]);
            }
        }
    }
    *brightness = high[0] - low[0];
    *color = fmax(0.55 * (high[1] - low[1]), 0.67 * (high[2] - low[2]));
}

/* The 3 is a GPU's rounding, and YUV's there and back. The 5 is what even a fine encoder leaves in a block
 * that it skips during a fade. These figures were measured on x264, VP9 and Motion JPEG. */
double blitref_loss_allowance(const blitref_video_loss *loss) {
    return 3 + (loss->quantizer > 0 ? 5 + 0.12 * loss->quantizer : 0) + loss->tolerance;
}

static bool within(residual r, double mean, double chroma, double rms) {
    return fabs(r.mean[0]) <= mean && fmax(fabs(r.mean[1]), fabs(r.mean[2])) <= chroma && r.rms <= rms;
}

/* The most by which a channel lies outside its range, in a whole block. This settles most blocks quickly. */
static int32_t farthest(const blitref_image *frame, const blitref_image *low, const blitref_image *high,
                        blitref_box block) {
    uint8_t most[4 * BLOCK] = {0}, result = 0;
    for (int32_t y = block.y; y < block.y + block.height; y++) {
        const uint8_t *seen = blitref_image_at(frame, block.x, y);
        const uint8_t *floor = blitref_image_at(low, block.x, y),
                      *ceiling = blitref_image_at(high, block.x, y);
#pragma omp simd
        for (int i = 0; i < 4 * BLOCK; i++) {
            const uint8_t raised = seen[i] > floor[i] ? seen[i] : floor[i],
                          lowered = seen[i] < ceiling[i] ? seen[i] : ceiling[i];
            const uint8_t off = (uint8_t)(raised - lowered);
            most[i] = off > most[i] ? off : most[i];
        }
    }
    for (int i = 0; i < 4 * BLOCK; i++)
        result = most[i] > result ? most[i] : result;
    return result;
}

static bool accounts_for(const blitref_video_loss *loss, const blitref_image *low, const blitref_image *high,
                         blitref_box block) {
    const double flat = blitref_loss_allowance(loss), q = loss->quantizer;
    if (block.width == BLOCK && farthest(loss->frame, low, high, block) <= flat)
        return true;
    const residual r = residual_of(loss, loss->frame, low, high, block);
    if (within(r, flat, flat, flat))
        return true;
    /* An encoder spends its noise on edges, and colour bleeds over them. */
    double brightness, color;
    contrast_of(loss, block, &brightness, &color);
    const double ringing = fmin(q, (brightness + color) / 3);
    return within(r, flat + 0.05 * ringing + 0.01 * color, flat + 0.1 * ringing + 0.25 * color,
                  flat + 0.3 * ringing + 0.03 * color);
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
