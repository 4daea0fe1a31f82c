/* The mistakes that come after drawing: in the swap chain, the display or the capture. */
#include "port.h"

#include <math.h>
#include <string.h>

static uint8_t narrow(uint8_t value, int channel, const char *format) {
    const int lost = channel == 1 && format[1] == '6' ? 2 : 3;
    const int shifted = value >> lost << lost;
    return (uint8_t)(strstr(format, "shifted") ? shifted : shifted | shifted >> (8 - lost));
}

static uint8_t shown(uint8_t stored, int channel, const port_faults *faults) {
    const port_mistake *depth = faults->of[CAUSE_16_BIT], *range = faults->of[CAUSE_LIMITED_RANGE];
    float value = depth && !port_says(depth, "target") ? narrow(stored, channel, depth->word) : stored;
    if (faults->of[CAUSE_GAMMA])
        value = 255 * powf(value / 255, faults->of[CAUSE_GAMMA]->amounts[0]);
    if (range)
        value = port_says(range, "squeezed") ? 16 + value * 219 / 255 : (value - 16) * 255 / 219;
    return (uint8_t)lrintf(fminf(fmaxf(value, 0), 255));
}

void port_display(const port *self, const blitref_image *read_back, const blitref_image *frame) {
    const port_faults faults = port_faults_of(&self->mistakes, self->scene, 0);
    const char *order = faults.of[CAUSE_CHANNEL_SWAP] ? faults.of[CAUSE_CHANNEL_SWAP]->word : "rgb";
    int sources[3];
    uint8_t curves[3][256];
    for (int c = 0; c < 3; c++) {
        sources[c] = (order[c] == 'g') + 2 * (order[c] == 'b');
        for (int value = 0; value < 256; value++)
            curves[c][value] = shown((uint8_t)value, sources[c], &faults);
    }

    const bool flip_x = port_says(faults.of[CAUSE_FRAME_FLIP], "x");
    const bool flip_y = port_says(faults.of[CAUSE_FRAME_FLIP], "y") == self->style.y_down;
    uint8_t *to = frame->pixels;
    for (int32_t y = 0; y < frame->height; y++) {
        const uint8_t *row = read_back->pixels + 4 * frame->width * (flip_y ? frame->height - 1 - y : y);
        for (int32_t x = 0; x < frame->width; x++) {
            const uint8_t *from = row + 4 * (flip_x ? frame->width - 1 - x : x);
            for (int c = 0; c < 3; c++)
                *to++ = curves[c][from[sources[c]]];
        }
    }
}
