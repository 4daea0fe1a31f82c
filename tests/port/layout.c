/* Keys and nesting to quads on the screen. */
#include "port.h"

#include <math.h>
#include <stdlib.h>

static const float pi = 3.14159265F;

typedef struct pose {
    float x, y, scale_x, scale_y, degrees;
    float color[4];
} pose;

/* What an element hands down to its children. */
typedef struct node {
    float t;
    float matrix[2][3];
    float color[4];
    port_faults faults;
} node;

static pose pose_of(const blitref_pose *key) {
    return (pose){(float)key->x,       (float)key->y,
                  (float)key->scale_x, (float)key->scale_y,
                  (float)key->rotate,  {key->color.r, key->color.g, key->color.b, key->color.a}};
}

static float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

static float ease(float share, const port_faults *faults) {
    const port_mistake *easing = faults->of[CAUSE_EASING];
    if (faults->of[CAUSE_HOLD])
        return 0;
    if (port_says(easing, "smoothstep"))
        return share * share * (3 - 2 * share);
    if (port_says(easing, "sine"))
        return (1 - cosf(pi * share)) / 2;
    if (port_says(easing, "in"))
        return share * share;
    return easing ? share * (2 - share) : share;
}

static pose evaluate(const blitref_element_desc *element, float t, const port_faults *faults) {
    if (element->key_count == 0)
        return (pose){.scale_x = 1, .scale_y = 1, .color = {255, 255, 255, 255}};
    const blitref_key *key = element->keys, *last = key + element->key_count - 1;
    while (key < last && (float)key[1].t <= t)
        key++;
    const pose a = pose_of(&key->pose);
    if (key == last || t < (float)key->t)
        return a;
    const pose b = pose_of(&key[1].pose);
    const float share = ease((t - (float)key->t) / (float)(key[1].t - key->t), faults);
    pose now = {mix(a.x, b.x, share), mix(a.y, b.y, share), mix(a.scale_x, b.scale_x, share),
                mix(a.scale_y, b.scale_y, share), mix(a.degrees, b.degrees, share)};
    for (int c = 0; c < 4; c++)
        now.color[c] = mix(a.color[c], b.color[c], share);
    return now;
}

static void spoil_color(float color[4], const port_faults *own) {
    const port_mistake *tint = own->of[CAUSE_TINT];
    const float swapped[3] = {color[2], color[1], color[0]};
    for (int c = 0; tint && c < 3; c++)
        color[c] = tint->amount_count ? tint->amounts[c] : swapped[c];
    if (own->of[CAUSE_ALPHA])
        color[3] = own->of[CAUSE_ALPHA]->amounts[0];
}

static void spoil_shape(pose *now, const port_faults *own) {
    const port_mistake *scale = own->of[CAUSE_SCALE], *rotation = own->of[CAUSE_ROTATION];
    if (scale) {
        now->scale_x = scale->amount_count ? now->scale_x * scale->amounts[0] : 1;
        now->scale_y = scale->amount_count ? now->scale_y * scale->amounts[1] : 1;
    }
    if (port_says(rotation, "reversed"))
        now->degrees = -now->degrees;
    else if (port_says(rotation, "radians"))
        now->degrees *= 180 / pi;
    else if (rotation)
        now->degrees = rotation->amount_count ? now->degrees + rotation->amounts[0] : 0;
}

static void size_of(const blitref_scene *scene, const blitref_element_desc *element, float size[2]) {
    size[0] = (float)element->width;
    size[1] = (float)element->height;
    if (element->kind == BLITREF_ELEMENT_SPRITE) {
        const blitref_texture_desc *texture = &blitref_scene_sprite(scene, element->sprite)->texture;
        size[0] = (float)(texture->rect.width ? texture->rect.width : texture->picture->image.width);
        size[1] = (float)(texture->rect.height ? texture->rect.height : texture->picture->image.height);
    }
}

static void transform(node *self, const node *parent, const pose *now, const float pivot[2], bool as_origin) {
    const float sine = sinf(now->degrees * (pi / 180)), cosine = cosf(now->degrees * (pi / 180));
    float local[2][3] = {{cosine * now->scale_x, -sine * now->scale_y, now->x},
                         {sine * now->scale_x, cosine * now->scale_y, now->y}};
    for (int row = 0; row < 2; row++)
        local[row][2] += (as_origin ? 0 : pivot[row]) - local[row][0] * pivot[0] - local[row][1] * pivot[1];
    for (int row = 0; row < 2; row++) {
        const float *outer = parent->matrix[row];
        for (int column = 0; column < 3; column++)
            self->matrix[row][column] = outer[0] * local[0][column] + outer[1] * local[1][column];
        self->matrix[row][2] += outer[2];
    }
}

static node place(const port *self, uint32_t id, const node *parent, const float size[2]) {
    const blitref_element_desc *element = blitref_scene_element(self->scene, id);
    const port_faults own = port_faults_of(&self->mistakes, self->scene, id);
    node placed = *parent;
    for (size_t cause = 0; cause < CAUSE_COUNT; cause++)
        if (own.of[cause])
            placed.faults.of[cause] = own.of[cause];

    /* Children already see their group's wrong time. */
    if (own.of[CAUSE_CLOCK] && own.of[CAUSE_CLOCK] != parent->faults.of[CAUSE_CLOCK])
        placed.t += own.of[CAUSE_CLOCK]->amounts[0];
    if (element->loop > 0)
        placed.t -= (float)element->loop * floorf(placed.t / (float)element->loop);

    pose now = evaluate(element, placed.t, &own);
    spoil_color(now.color, &own);
    spoil_shape(&now, &own);
    float pivot[2] = {(float)element->pivot_x, (float)element->pivot_y};
    for (int axis = 0; axis < 2; axis++) {
        if (port_says(own.of[CAUSE_PIVOT], "ignored"))
            pivot[axis] = 0;
        if (port_says(own.of[CAUSE_PIVOT], "center"))
            pivot[axis] = size[axis] / 2;
    }
    transform(&placed, parent, &now, pivot, port_says(own.of[CAUSE_PIVOT], "origin"));
    for (int c = 0; c < 4; c++)
        placed.color[c] = self->style.float_color ? parent->color[c] * now.color[c] / 255
                                                  : floorf(parent->color[c] * floorf(now.color[c]) / 255);
    return placed;
}

static port_quad quad_of(uint32_t id, const node *placed, const float size[2]) {
    port_quad quad = {.element = id, .faults = placed->faults};
    const port_mistake *offset = quad.faults.of[CAUSE_OFFSET], *half = quad.faults.of[CAUSE_HALF_PIXEL];
    for (int corner = 0; corner < 4; corner++) {
        const float u = corner & 1 ? size[0] : 0, v = corner & 2 ? size[1] : 0;
        for (int axis = 0; axis < 2; axis++) {
            const float *row = placed->matrix[axis];
            quad.corners[corner][axis] = row[0] * u + row[1] * v + row[2] +
                                         (offset ? offset->amounts[axis] : 0) +
                                         (half ? half->amounts[axis] : 0);
        }
        quad.color[corner] = placed->color[corner];
    }
    return quad;
}

/* Where a quad sorts. The half puts a moved quad past its new neighbour. */
static double depth_of(const port_quad *quad, size_t index, size_t count) {
    const port_mistake *order = quad->faults.of[CAUSE_ORDER];
    if (!order)
        return (double)index;
    if (port_says(order, "reversed"))
        return -(double)index;
    if (order->amount_count)
        return (double)index + order->amounts[0] + copysign(0.5, order->amounts[0]);
    return (double)index + (port_says(order, "front") ? (double)count : -(double)count);
}

static void reorder(port_quad *quads, size_t count) {
    double *depths = port_allocate(count, sizeof *depths);
    for (size_t i = 0; i < count; i++) {
        const port_quad quad = quads[i];
        const double depth = depth_of(&quad, i, count);
        size_t at = i;
        for (; at > 0 && depths[at - 1] > depth; at--) {
            depths[at] = depths[at - 1];
            quads[at] = quads[at - 1];
        }
        depths[at] = depth;
        quads[at] = quad;
    }
    free(depths);
}

size_t port_lay_out(const port *self, float t, port_quad *quads) {
    const uint32_t elements = blitref_scene_element_count(self->scene);
    node *nodes = port_allocate(elements + 1, sizeof *nodes);
    nodes[0] = (node){.t = t, .matrix = {{1, 0, 0}, {0, 1, 0}}, .color = {255, 255, 255, 255}};
    size_t count = 0;
    for (uint32_t id = 1; id <= elements; id++) {
        const blitref_element_desc *element = blitref_scene_element(self->scene, id);
        float size[2];
        size_of(self->scene, element, size);
        nodes[id] = place(self, id, &nodes[element->parent], size);
        if (element->kind != BLITREF_ELEMENT_GROUP)
            quads[count++] = quad_of(id, &nodes[id], size);
    }
    free(nodes);
    reorder(quads, count);
    return count;
}
