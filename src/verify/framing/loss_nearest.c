/* A measured loss as the checker takes it: an expectation, moved by as much as the frame's thumbnail lies
 * beyond its allowance. */
#include "verify/framing/loss.h"

#include "base/box.h"

#include <math.h>
#include <string.h>

typedef struct query {
    const blitref_measured_frame *frame;
    const blitref_image *low, *high, *nearest;
    blitref_color_transform to_ycbcr, to_rgb;
} query;

/* The least and the greatest mean of red, green and blue. */
typedef struct mean_range {
    float low[3], high[3];
} mean_range;

static void mean_in(const blitref_image *image, blitref_box cell, float mean[3]) {
    uint32_t red = 0, green = 0, blue = 0;
    for (int32_t y = 0; y < cell.height; y++) {
        const uint8_t *pixel = blitref_image_at(image, cell.x, cell.y + y);
        for (int32_t x = 0; x < cell.width; x++, pixel += 4) {
            red += pixel[0];
            green += pixel[1];
            blue += pixel[2];
        }
    }
    const float share = 1 / (float)(cell.width * cell.height);
    mean[0] = (float)red * share;
    mean[1] = (float)green * share;
    mean[2] = (float)blue * share;
}

/* How far the sample lies above, or below, all that the range and the allowance permit. */
static float excess(const query *q, const mean_range *range, int32_t channel, size_t sample) {
    const float *row = q->to_ycbcr.m[channel];
    float off = (float)q->frame->thumbnail[sample] - row[3], room = (float)q->frame->allowance[sample];
    for (int32_t c = 0; c < 3; c++) {
        off -= row[c] * (range->high[c] + range->low[c]) / 2;
        room += fabsf(row[c]) * (range->high[c] - range->low[c]) / 2;
    }
    /* Thumbnails are rounded, so less than a level is no excess. */
    return fabsf(off) < room + 1 ? 0 : off - copysignf(room, off);
}

static void move_cell(const query *q, blitref_box cell, const float by[3]) {
    int32_t levels[3];
    for (int32_t c = 0; c < 3; c++) {
        const float *row = q->to_rgb.m[c];
        levels[c] = (int32_t)lroundf(row[0] * by[0] + row[1] * by[1] + row[2] * by[2]);
    }
    for (int32_t y = cell.y; y < cell.y + cell.height; y++)
        for (int32_t x = cell.x; x < cell.x + cell.width; x++)
            for (int32_t c = 0; c < 3; c++) {
                const uint8_t from = blitref_image_at(levels[c] > 0 ? q->high : q->low, x, y)[c];
                blitref_image_at(q->nearest, x, y)[c] = (uint8_t)blitref_clamp(from + levels[c], 0, 255);
            }
}

static void answer_block(const query *q, int32_t column, int32_t row) {
    const blitref_thumbnail_layout *layout = &q->frame->model->layout;
    blitref_box cells[4];
    float cell_excess[4], block_excess[3];
    mean_range block = {0};
    for (int32_t i = 0; i < 4; i++) {
        const int32_t x = blitref_min(2 * column + i % 2, layout->columns - 1);
        const int32_t y = blitref_min(2 * row + i / 2, layout->rows - 1);
        cells[i] = blitref_box_intersect(
            (blitref_box){x * BLITREF_CELL, y * BLITREF_CELL, BLITREF_CELL, BLITREF_CELL},
            blitref_image_box(q->low));
        mean_range cell;
        mean_in(q->low, cells[i], cell.low);
        memcpy(cell.high, cell.low, sizeof cell.high);
        if (q->high != q->low)
            mean_in(q->high, cells[i], cell.high);
        cell_excess[i] = excess(q, &cell, 0, (size_t)y * (size_t)layout->columns + (size_t)x);
        for (int32_t c = 0; c < 3; c++) {
            block.low[c] += cell.low[c] / 4;
            block.high[c] += cell.high[c] / 4;
        }
    }
    const size_t place = (size_t)row * (size_t)layout->block_columns + (size_t)column;
    for (int32_t channel = 0; channel < 3; channel++)
        block_excess[channel] = excess(q, &block, channel, blitref_block_plane(layout, channel) + place);
    for (int32_t i = 0; i < 4; i++) {
        const float by[] = {fabsf(cell_excess[i]) > fabsf(block_excess[0]) ? cell_excess[i] : block_excess[0],
                            block_excess[1], block_excess[2]};
        if (by[0] != 0 || by[1] != 0 || by[2] != 0)
            move_cell(q, cells[i], by);
    }
}

static void nearest_within(void *context, const blitref_image *low, const blitref_image *high,
                           blitref_box box, const blitref_image *nearest) {
    const blitref_measured_frame *frame = context;
    const blitref_color_coding coding = {frame->model->layout.matrix, true};
    const query q = {frame, low, high, nearest, blitref_to_ycbcr(coding), blitref_to_rgb(coding)};
    for (int32_t y = box.y; y < box.y + box.height; y++)
        memcpy(blitref_image_at(nearest, box.x, y), blitref_image_at(low, box.x, y), 4 * (size_t)box.width);
    for (int32_t row = box.y / BLITREF_BLOCK; row * BLITREF_BLOCK < box.y + box.height; row++)
        for (int32_t column = box.x / BLITREF_BLOCK; column * BLITREF_BLOCK < box.x + box.width; column++)
            answer_block(&q, column, row);
}

static void nearest(void *context, const blitref_image *expected, blitref_box box, const blitref_image *out) {
    nearest_within(context, expected, expected, box, out);
}

blitref_loss blitref_loss_of(blitref_measured_frame *frame) {
    return (blitref_loss){nearest, nearest_within, .context = frame, .block = BLITREF_BLOCK,
                          .typical = frame->flat + (int32_t)(2 * frame->noise)};
}
