#include "scene/keys.h"

#include "base/fused.h"
#include "base/image.h"
#include "raster/arithmetic.h"
#include "scene/curves.h"

#include <math.h>

blitref_pose blitref_pose_default(void) {
    return (blitref_pose){.scale_x = 1, .scale_y = 1, .color = {255, 255, 255, 255}};
}

blitref_key blitref_key_default(uint32_t sprite, const double size[2]) {
    return (blitref_key){
        .pose = blitref_pose_default(), .sprite = sprite, .size = {size[0], size[1]}, .uv_scale = {1, 1}};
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

bool blitref_key_sets(const blitref_key *key, size_t field) {
    static const uint32_t bits[BLITREF_POSE_FIELDS] = {
        BLITREF_FIELD_ALPHA, BLITREF_FIELD_X,     BLITREF_FIELD_Y,
        BLITREF_FIELD_SCALE, BLITREF_FIELD_SCALE, BLITREF_FIELD_ROTATE,
        BLITREF_FIELD_TINT,  BLITREF_FIELD_TINT,  BLITREF_FIELD_TINT};
    return blitref_key_fields(key) & bits[field];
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
    const blitref_key *from, *to; /* `to` is NULL where `from` holds */
    double elapsed, duration;     /* `elapsed` is bent by the curve */
    double slopes;                /* what a Hermite curve's slopes add */
    bool floats;
} progress;

/* The exact form takes the product first: for whole ticks that is exact, and so is the quotient wherever it
 * can be. The float form divides first, and rounds as a fused multiply-add does. */
static inline double straight(double a, double b, const progress *p) {
    if (!p->floats || a == b)
        return a + (b - a) * p->elapsed / p->duration;
    return blitref_fused(((float)b - (float)a) / (float)p->duration, (float)p->elapsed, (float)a);
}

static inline double with_slopes(double value, bool differs, uint32_t field, const progress *p) {
    return p->slopes != 0 && (differs || p->from->fields == field) ? value + p->slopes : value;
}

/* Most fields of most keys stay as they are. */
static inline bool stays(double a, double b, const progress *p) {
    return a == b && p->slopes == 0;
}

static inline double between(double a, double b, uint32_t field, const progress *p) {
    return stays(a, b, p) ? a + 0.0 : with_slopes(straight(a, b, p), a != b, field, p); /* never -0 */
}

static inline double scale_between(double a, double b, const progress *p) {
    if (stays(a, b, p))
        return a + 0.0;
    const double value = p->floats && a != b ? straight(a * 100, b * 100, p) / 100 : straight(a, b, p);
    return with_slopes(value, a != b, BLITREF_FIELD_SCALE, p);
}

static inline double angle_between(double a, double b, uint32_t field, const progress *p, bool shortest) {
    return between(a, shortest && fabs(b - a) > 180 ? a + remainder(b - a, 360) : b, field, p);
}

/* The value rounded down. A time such as 0.57 has no exact double, and the allowance keeps 0.57 of 100 at 57;
 * it is less than any fraction that whole ticks, or floats, can give. */
static inline uint8_t channel_between(uint8_t a, uint8_t b, uint32_t field, const progress *p) {
    if (a == b && p->slopes == 0)
        return a;
    const double value = between(a, b, field, p) + 1e-9;
    return value >= 255 ? 255 : value > 0 ? (uint8_t)value : 0;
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

static blitref_key key_between(const progress *p, const blitref_way *way) {
    const blitref_key *from = p->from, *to = p->to;
    const blitref_pose *a = &from->pose, *b = &to->pose;
    const blitref_color goal = blitref_color_pick(way->held_channels, a->color, b->color);
    blitref_key key = *from;
    key.pose = (blitref_pose){
        .x = between(a->x, b->x, BLITREF_FIELD_X, p),
        .y = between(a->y, b->y, BLITREF_FIELD_Y, p),
        .scale_x = scale_between(a->scale_x, b->scale_x, p),
        .scale_y = scale_between(a->scale_y, b->scale_y, p),
        .rotate = angle_between(a->rotate, b->rotate, BLITREF_FIELD_ROTATE, p, way->shortest_turn),
        .color = {channel_between(a->color.r, goal.r, BLITREF_FIELD_TINT, p),
                  channel_between(a->color.g, goal.g, BLITREF_FIELD_TINT, p),
                  channel_between(a->color.b, goal.b, BLITREF_FIELD_TINT, p),
                  channel_between(a->color.a, b->color.a, BLITREF_FIELD_ALPHA, p)}};
    key.yaw = angle_between(from->yaw, to->yaw, BLITREF_FIELD_YAW, p, way->shortest_turn);
    key.pitch = angle_between(from->pitch, to->pitch, BLITREF_FIELD_PITCH, p, way->shortest_turn);
    for (size_t i = 0; i < 2 && from->fields > BLITREF_FIELDS_POSE; i++) {
        key.size[i] = fmax(0, between(from->size[i], to->size[i], BLITREF_FIELD_SIZE, p));
        key.uv_offset[i] = between(from->uv_offset[i], to->uv_offset[i], BLITREF_FIELD_UV_OFFSET, p);
        key.uv_scale[i] = between(from->uv_scale[i], to->uv_scale[i], BLITREF_FIELD_UV_SCALE, p);
    }
    return key;
}

static inline progress progress_at(const blitref_key *keys, size_t count, double t, const blitref_way *way) {
    t = way->floats ? (float)t : t;
    const size_t reached = keys_reached(keys, count, t);
    const bool before = reached == 0, after = reached == count;
    if ((before || after) && !(way->period > 0))
        return (progress){&keys[before ? 0 : count - 1]};
    const blitref_key *from = &keys[before ? count - 1 : reached - 1], *to = &keys[after ? 0 : reached];
    const double start = from->t - (before ? way->period : 0), end = to->t + (after ? way->period : 0);
    /* Keys may span more than the period, which leaves no time for the way back. */
    if (t < start || t >= end)
        return (progress){&keys[before ? 0 : count - 1]};
    progress p = {from, to, t - start, end - start, 0, way->floats};
    if (way->law || from->easing.curve) {
        const double share = p.elapsed / p.duration;
        p.elapsed = (way->law ? way->law(share) : blitref_easing_at(&from->easing, share)) * p.duration;
        p.slopes = way->law ? 0 : blitref_easing_slopes(&from->easing, share) * p.duration;
    }
    return p;
}

blitref_key blitref_key_at(const blitref_key *keys, size_t count, double t, const blitref_way *way) {
    if (count == 0)
        return (blitref_key){.pose = blitref_pose_default()};
    const progress p = progress_at(keys, count, t, way);
    return p.to ? key_between(&p, way) : *p.from;
}

void blitref_key_exact_color(const blitref_key *keys, size_t count, double t, const blitref_way *way,
                             double exact[4]) {
    const progress p = count ? progress_at(keys, count, t, way) : (progress){0};
    const bool moving = p.to && (p.elapsed != 0 || p.slopes != 0);
    const blitref_color a = moving ? p.from->pose.color : (blitref_color){0},
                        b = moving ? p.to->pose.color : a;
    const uint8_t from[] = {a.r, a.g, a.b, a.a}, to[] = {b.r, b.g, b.b, b.a};
    for (size_t i = 0; i < 4; i++) {
        const uint32_t field = i < 3 ? BLITREF_FIELD_TINT : BLITREF_FIELD_ALPHA;
        const double value = moving ? between(from[i], to[i], field, &p) : NAN;
        exact[i] = from[i] != to[i] || value != from[i] ? value : NAN;
    }
}
