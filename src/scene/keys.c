#include "scene/keys.h"

#include "base/box.h"

blitref_pose blitref_pose_default(void) {
    return (blitref_pose){.scale_x = 1, .scale_y = 1, .color = {255, 255, 255, 255}};
}

/* The product comes first: for whole ticks it is exact, and so is the quotient wherever it can be. */
static double between(double a, double b, double elapsed, double duration) {
    return a + (b - a) * elapsed / duration;
}

/* The exact value rounded down. A time such as 0.57 has no exact double, and the allowance keeps 0.57 of
 * 100 at 57; it is less than any fraction that whole ticks can give. */
static uint8_t channel_between(uint8_t a, uint8_t b, double elapsed, double duration) {
    return (uint8_t)blitref_clamp((int64_t)(between(a, b, elapsed, duration) + 1e-9), 0, 255);
}

/* How many keys lie at or before `t`. */
static size_t keys_reached(const blitref_key *keys, size_t count, double t) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (keys[middle].t <= t)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

blitref_pose blitref_keys_at(const blitref_key *keys, size_t count, double t, blitref_law law) {
    if (count == 0)
        return blitref_pose_default();
    const size_t reached = keys_reached(keys, count, t);
    if (reached == 0 || reached == count)
        return keys[reached ? count - 1 : 0].pose;
    const blitref_key *from = &keys[reached - 1], *to = &keys[reached];
    const blitref_pose *a = &from->pose, *b = &to->pose;
    const double duration = to->t - from->t;
    const double elapsed = law ? law((t - from->t) / duration) * duration : t - from->t;
    return (blitref_pose){
        .x = between(a->x, b->x, elapsed, duration),
        .y = between(a->y, b->y, elapsed, duration),
        .scale_x = between(a->scale_x, b->scale_x, elapsed, duration),
        .scale_y = between(a->scale_y, b->scale_y, elapsed, duration),
        .rotate = between(a->rotate, b->rotate, elapsed, duration),
        .color = {channel_between(a->color.r, b->color.r, elapsed, duration),
                  channel_between(a->color.g, b->color.g, elapsed, duration),
                  channel_between(a->color.b, b->color.b, elapsed, duration),
                  channel_between(a->color.a, b->color.a, elapsed, duration)},
    };
}
