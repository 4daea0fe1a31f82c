#include "scene/keys.h"

#include "base/fused.h"
#include "base/image.h"

#include <math.h>

blitref_pose blitref_pose_default(void) {
    return (blitref_pose){.scale_x = 1, .scale_y = 1, .color = {255, 255, 255, 255}};
}

bool blitref_pose_equal(const blitref_pose *a, const blitref_pose *b) {
    return a->x == b->x && a->y == b->y && a->scale_x == b->scale_x && a->scale_y == b->scale_y &&
           a->rotate == b->rotate && blitref_color_equal(a->color, b->color);
}

double blitref_pose_field(const blitref_pose *pose, size_t field) {
    const double values[BLITREF_POSE_FIELDS] = {pose->color.a, pose->x,       pose->y,
                                                pose->scale_x, pose->scale_y, pose->rotate,
                                                pose->color.r, pose->color.g, pose->color.b};
    return values[field];
}

bool blitref_keys_change(const blitref_element_desc *element, size_t field) {
    for (size_t i = 1; i < element->key_count; i++)
        if (blitref_pose_field(&element->keys[i].pose, field) !=
            blitref_pose_field(&element->keys[0].pose, field))
            return true;
    return false;
}

/* A moment between two keys. */
typedef struct progress {
    double elapsed, duration;
    bool floats;
} progress;

/* The exact form takes the product first: for whole ticks that is exact, and so is the quotient wherever it
 * can be. The float form is the game's, rounding for rounding. */
static double between(double a, double b, progress p) {
    if (!p.floats || a == b)
        return a + (b - a) * p.elapsed / p.duration;
    return blitref_fused(((float)b - (float)a) / (float)p.duration, (float)p.elapsed, (float)a);
}

static double scale_between(double a, double b, progress p) {
    return p.floats && a != b ? between(a * 100, b * 100, p) / 100 : between(a, b, p);
}

static double angle_between(double a, double b, progress p, bool shortest) {
    return between(a, shortest && fabs(b - a) > 180 ? a + remainder(b - a, 360) : b, p);
}

/* The value rounded down. A time such as 0.57 has no exact double, and the allowance keeps 0.57 of 100 at 57;
 * it is less than any fraction that whole ticks, or floats, can give. */
static uint8_t channel_between(uint8_t a, uint8_t b, progress p) {
    return (uint8_t)blitref_clamp((int64_t)(between(a, b, p) + 1e-9), 0, 255);
}

size_t blitref_keys_reached(const blitref_key *keys, size_t count, double t) {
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

static blitref_key key_between(const blitref_key *from, const blitref_key *to, progress p,
                               const blitref_way *way) {
    const blitref_pose *a = &from->pose, *b = &to->pose;
    const blitref_color held = way->hold_green_blue ? a->color : b->color;
    return (blitref_key){
        .pose = {.x = between(a->x, b->x, p),
                 .y = between(a->y, b->y, p),
                 .scale_x = scale_between(a->scale_x, b->scale_x, p),
                 .scale_y = scale_between(a->scale_y, b->scale_y, p),
                 .rotate = angle_between(a->rotate, b->rotate, p, way->shortest_turn),
                 .color = {channel_between(a->color.r, b->color.r, p), channel_between(a->color.g, held.g, p),
                           channel_between(a->color.b, held.b, p),
                           channel_between(a->color.a, b->color.a, p)}},
        .yaw = angle_between(from->yaw, to->yaw, p, way->shortest_turn),
        .pitch = angle_between(from->pitch, to->pitch, p, way->shortest_turn),
    };
}

blitref_key blitref_key_at(const blitref_key *keys, size_t count, double t, const blitref_way *way) {
    if (count == 0)
        return (blitref_key){.pose = blitref_pose_default()};
    t = way->floats ? (float)t : t;
    const size_t reached = blitref_keys_reached(keys, count, t);
    const bool before = reached == 0, after = reached == count;
    if ((before || after) && !(way->period > 0))
        return keys[before ? 0 : count - 1];
    const blitref_key *from = &keys[before ? count - 1 : reached - 1], *to = &keys[after ? 0 : reached];
    const double start = from->t - (before ? way->period : 0), end = to->t + (after ? way->period : 0);
    /* Keys may span more than the period, which leaves no time for the way back. */
    if (t < start || t >= end)
        return keys[before ? 0 : count - 1];
    const double duration = end - start,
                 elapsed = way->law ? way->law((t - start) / duration) * duration : t - start;
    return key_between(from, to, (progress){elapsed, duration, way->floats}, way);
}
