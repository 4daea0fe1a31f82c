#include "verify/check/conventions.h"

#include "base/array.h"
#include "base/box.h"
#include "verify/diagnose/thresholds.h"

#include <math.h>

#define BIT(name) BLITREF_CAUSE_BIT(BLITREF_CAUSE_##name)

enum { MOST_SAMPLES = 1 + 5 * 2 * 8, MOST_LEVELS = 14, SNAPPING_WAYS = 6 };
enum { SMALLEST_TEXTURE = 16 }; /* Allegro pads a smaller picture with clear texels */

/* Unlike fmin and fmax, these need no call. */
static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static bool upright(const blitref_layer *layer) {
    return layer->u.per_y == 0 && layer->v.per_x == 0;
}

static bool is_whole(double value) {
    return fabs(value - round(value)) < 1e-6;
}

/* Where an upright axis starts on the canvas, and its signed length. */
static double start_of(const blitref_axis *axis) {
    return 0.5 - axis->at_origin / (axis->per_x + axis->per_y);
}

static double length_of(const blitref_axis *axis) {
    return axis->size / (axis->per_x + axis->per_y);
}

static bool on_whole_pixels(const blitref_layer *layer) {
    return upright(layer) && is_whole(start_of(&layer->u)) && is_whole(length_of(&layer->u)) &&
           is_whole(start_of(&layer->v)) && is_whole(length_of(&layer->v));
}

/* Of the axis's units, in a pixel. */
static double rate_of(const blitref_axis *axis) {
    return sqrt(axis->per_x * axis->per_x + axis->per_y * axis->per_y);
}

static const blitref_plane *plane_of(const blitref_quad *quad, const blitref_texture *texture) {
    return texture->members && quad->state.keying != BLITREF_KEYING_IGNORE ? &texture->keyed.plane
                                                                           : &texture->plain.plane;
}

/* An upright or turned rectangle that is blended `over` or `add`: only those have conventions and kernels. */
static bool is_ordinary(const blitref_layer *layer) {
    const blitref_quad *quad = &layer->quad;
    const blitref_sampler_state *sampler = &quad->state.sampler;
    return layer->rectangle && layer->usual && layer->plain_target && layer->keeps != BLITREF_KEEPS_NONE &&
           layer->power == 1 && quad->state.alpha_test == BLITREF_COMPARE_OFF &&
           sampler->wrap_u <= BLITREF_WRAP_CLAMP && sampler->wrap_v <= BLITREF_WRAP_CLAMP &&
           (!quad->texture || quad->texture->border == BLITREF_BORDER_CLAMP);
}

static bool may_be_padded(const blitref_texture *texture) {
    return texture->plain.plane.width < SMALLEST_TEXTURE || texture->plain.plane.height < SMALLEST_TEXTURE;
}

static blitref_cause_set bearing_on(const blitref_layer *layer, const blitref_layer_extras *extras) {
    const blitref_quad *quad = &layer->quad;
    if (!is_ordinary(layer))
        return BIT(ROUNDING);
    blitref_cause_set set =
        BIT(ROUNDING) | (on_whole_pixels(layer) ? 0 : BIT(SMOOTH_EDGES) | BIT(WHOLE_PIXELS));
    if (!quad->texture)
        return set;
    set |= quad->texture->picture.profile.present ? BIT(COLOR_PROFILE) : 0;
    if (quad->state.filter != BLITREF_FILTER_BILINEAR ||
        (layer->texel_u.tap_play == 0 && layer->texel_v.tap_play == 0))
        return set;
    set |= extras->atlas || extras->may_clamp || may_be_padded(quad->texture) ? BIT(ATLAS_BLEED) : 0;
    set |= !quad->texture->plain.opaque || quad->texture->members ||
                   (extras->atlas && !extras->atlas->plain.opaque)
               ? BIT(PREMULTIPLIED_FILTER)
               : 0;
    return set | (greater(rate_of(&layer->texel_u), rate_of(&layer->texel_v)) > 1 + 1e-6 ? BIT(MIPMAP) : 0);
}

void blitref_conventions_prepare(blitref_layer *layer, blitref_layer_extras *extras,
                                 blitref_cause_set conventions, const blitref_draw_list *canvas) {
    const blitref_box box = layer->box;
    conventions |= extras->may_clamp ? BIT(ATLAS_BLEED) : 0;
    extras->conventions =
        conventions && !blitref_box_empty(box) ? conventions & bearing_on(layer, extras) : 0;
    const int32_t reach = extras->conventions & BIT(WHOLE_PIXELS) && !upright(layer) ? 4 : 2;
    if (extras->conventions & (BIT(SMOOTH_EDGES) | BIT(WHOLE_PIXELS)))
        layer->box = blitref_box_intersect(
            (blitref_box){box.x - reach, box.y - reach, box.width + 2 * reach, box.height + 2 * reach},
            blitref_quad_window(canvas, &layer->quad));
}

/* One pixel under one layer. */
typedef struct pixel {
    const blitref_layer *layer;
    const blitref_layer_extras *extras;
    int32_t x, y;
    const blitref_bounds *before;
    blitref_bounds *after;
    blitref_lanes *samples; /* premultiplied; they and all between them are one reading */
    size_t count;
    int32_t work; /* in samples */
} pixel;

/* Where the pixel lies in the quad, in the quad's units, and how much of it is covered. */
typedef struct spot {
    double u, v;
    float least, most;
    bool declared; /* as the reference has it */
    bool roughly;  /* anywhere within BLITREF_SNAPPED_TURN_PLAY of there */
} spot;

static bool has(const pixel *p, blitref_cause_set convention) {
    return (p->extras->conventions & convention) != 0;
}

/* A division by 256 in place of 255 loses up to a level in each of two products. */
static blitref_range loosely_rounded(blitref_range range) {
    const blitref_lanes color = {1, 1, 1, 0};
    return (blitref_range){
        blitref_lanes_floor(blitref_lanes_saturate(range.low - color * (0.5F + range.low * (2.0F / 256)))),
        blitref_lanes_saturate(range.high + color)};
}

static void add_reading(pixel *p, const spot *at) {
    const blitref_range color = p->layer->color;
    const float thin = color.low[BLITREF_ALPHA_LANE] / 255 * at->least / 255;
    const float thick = color.high[BLITREF_ALPHA_LANE] / 255 * at->most / 255;
    const float hides = p->layer->keeps == BLITREF_KEEPS_REST ? 1 : 0;
    for (int32_t i = 0; i < p->before->count; i++) {
        const blitref_range canvas = p->before->ranges[i];
        blitref_range sum = blitref_range_empty();
        for (size_t k = 0; k < 2 * p->count; k++) {
            const blitref_lanes sample = p->samples[k / 2] * (k % 2 ? thick : thin);
            const float kept = 1 - hides * sample[BLITREF_ALPHA_LANE];
            sum = blitref_range_hull(sum, (blitref_range){sample * color.low + canvas.low * kept,
                                                          sample * color.high + canvas.high * kept});
        }
        /* Qt saturates a sum before it takes the share that an edge covers. */
        if (at->most > 0)
            sum.low = blitref_lanes_min(sum.low, canvas.low + (255 - canvas.low) * at->least);
        sum = blitref_whole_levels(blitref_range_widen(sum, blitref_lanes_all(BLITREF_ENGINE_LEVEL_PLAY)));
        sum.low[BLITREF_ALPHA_LANE] = sum.high[BLITREF_ALPHA_LANE] = 255;
        blitref_bounds_add(p->after, sum, p->before->depths[i]);
    }
    p->work += (int32_t)(p->count + 1) * (3 + p->before->count) / 4;
    p->count = 0;
}

static double play_of(const blitref_axis *texels, double coarse, bool roughly) {
    return roughly                ? BLITREF_SNAPPED_TURN_PLAY * rate_of(texels)
           : texels->tap_play > 0 ? texels->tap_play + coarse
                                  : 0;
}

static void sample_near(pixel *p, const blitref_texel_source *texels, double u, double v, bool roughly) {
    const blitref_layer *layer = p->layer;
    const bool mixes = layer->quad.state.filter == BLITREF_FILTER_BILINEAR;
    const blitref_kernel kernel = p->extras->kernel ? p->extras->kernel
                                  : mixes           ? BLITREF_KERNEL_BILINEAR
                                                    : BLITREF_KERNEL_NEAREST;
    const double coarse = mixes && has(p, BIT(ROUNDING)) ? BLITREF_COARSE_WEIGHT_PLAY
                          : p->extras->kernel            ? BLITREF_COARSE_WEIGHT_PLAY / 2
                                                         : 0;
    const blitref_stops us = blitref_stops_of(u, play_of(&layer->texel_u, coarse, roughly));
    const blitref_stops vs = blitref_stops_of(v, play_of(&layer->texel_v, coarse, roughly));
    if (roughly) {
        blitref_sample_hull(texels, kernel, &us, &vs, p->samples + p->count);
        p->count += 4;
        p->work += (int32_t)(us.count * vs.count) / 3;
        return;
    }
    for (size_t i = 0; i < us.count * vs.count && p->count < MOST_SAMPLES; i++)
        p->samples[p->count++] =
            blitref_sample_kernel(texels, kernel, us.at[i % us.count], vs.at[i / us.count]);
}

static void sample_level(pixel *p, const blitref_texel_source *texels, blitref_mip_level mip, double u,
                         double v, float play) {
    blitref_sample_level(texels, mip, u, v, play, p->samples + p->count);
    p->count += 4;
    p->work += 1 << blitref_min(2 * mip.level, 8);
    /* Skia copies a level texel for pixel if it is within a pixel of the size that it is drawn at. */
    const double across =
        rate_of(&p->layer->texel_u) * blitref_mip_size(mip, texels->plane->width) / texels->plane->width;
    const double down =
        rate_of(&p->layer->texel_v) * blitref_mip_size(mip, texels->plane->height) / texels->plane->height;
    if (mip.level == 0 || !upright(p->layer) || (across == 1 && down == 1) ||
        fabs(1 - 1 / across) * blitref_mip_size(mip, texels->plane->width) >= 1 ||
        fabs(1 - 1 / down) * blitref_mip_size(mip, texels->plane->height) >= 1)
        return;
    blitref_sample_level(texels, mip, u / across, v / down, play, p->samples + p->count);
    p->count += 4;
}

/* Engines average the pixel's footprint, or take a level, or two, near the one that OpenGL would. */
static void sample_shrunk(pixel *p, const blitref_texel_source *texels, double u, double v) {
    const double width = rate_of(&p->layer->texel_u), height = rate_of(&p->layer->texel_v);
    const int32_t coarsest = blitref_clamp((int64_t)ceil(log2(greater(width, height))), 0, MOST_LEVELS);
    const int32_t finest = blitref_clamp((int64_t)floor(log2(lesser(width, height)) - 0.5),
                                         blitref_max(coarsest - 4, 0), coarsest);
    const float play = has(p, BIT(ROUNDING)) ? BLITREF_COARSE_WEIGHT_PLAY : BLITREF_COARSE_WEIGHT_PLAY / 4;
    p->samples[p->count++] = blitref_sample_area(texels, u, v, greater(width, 1), greater(height, 1));
    for (int32_t level = finest; level <= coarsest; level++) {
        const bool uneven = (texels->plane->width | texels->plane->height) & ((1 << level) - 1);
        for (int32_t up = 0; up <= uneven; up++)
            sample_level(p, texels, (blitref_mip_level){level, up}, u, v, play);
    }
}

static double texel_at(const blitref_axis *axis, const blitref_axis *texels, double at) {
    const double scale = texels->size / axis->size;
    return texels->at_origin + (at - axis->at_origin) * scale;
}

/* The texels of a plane that lie in a quad's source. */
static blitref_box source_in(const blitref_plane *plane, blitref_source_rect source) {
    const int32_t x = blitref_clamp((int64_t)source.x, 0, plane->width - 1);
    const int32_t y = blitref_clamp((int64_t)source.y, 0, plane->height - 1);
    return (blitref_box){x, y, blitref_clamp((int64_t)source.width, 1, plane->width - x),
                         blitref_clamp((int64_t)source.height, 1, plane->height - y)};
}

/* A reading for each combination of the conventions of sampling. */
static void read_spot(pixel *p, const spot *at) {
    const blitref_layer *layer = p->layer;
    const blitref_texture *texture = layer->quad.texture;
    if (at->least == 0 && !at->declared) {
        p->samples[p->count++] = blitref_lanes_all(0);
        add_reading(p, at);
    }
    if (at->most == 0 || (!texture && at->declared))
        return;
    if (!texture) {
        p->samples[p->count++] = blitref_lanes_all(255);
        add_reading(p, at);
        return;
    }
    const double u = texel_at(&layer->u, &layer->texel_u, at->u) + layer->tap_shift;
    const double v = texel_at(&layer->v, &layer->texel_v, at->v) + layer->tap_shift;
    const blitref_plane *own = plane_of(&layer->quad, texture);
    const blitref_box cut = p->extras->may_clamp ? source_in(own, layer->quad.source)
                                                 : (blitref_box){0, 0, own->width, own->height};
    const bool near_edge =
        lesser(lesser(u - cut.x, cut.x + cut.width - u), lesser(v - cut.y, cut.y + cut.height - v)) < 1;
    const blitref_cause_set choices =
        p->extras->conventions & (BIT(PREMULTIPLIED_FILTER) | BIT(COLOR_PROFILE) | BIT(MIPMAP) |
                                  (near_edge || has(p, BIT(MIPMAP)) ? BIT(ATLAS_BLEED) : 0));
    const bool plain_differs =
        !at->declared || p->extras->kernel ||
        (has(p, BIT(ROUNDING)) && layer->texel_u.tap_play + layer->texel_v.tap_play > 0);
    blitref_cause_set chosen = choices;
    for (bool more = chosen || plain_differs; more; chosen = (chosen - 1) & choices) {
        const bool bleeds = chosen & BIT(ATLAS_BLEED) && !p->extras->may_clamp;
        const bool in_atlas = bleeds && p->extras->atlas;
        const blitref_texture *sampled = chosen & BIT(COLOR_PROFILE) ? p->extras->profiled[in_atlas]
                                         : in_atlas                  ? p->extras->atlas
                                                                     : texture;
        blitref_plane plane = *plane_of(&layer->quad, sampled);
        const blitref_texel_source texels = {&plane, (chosen & BIT(PREMULTIPLIED_FILTER)) != 0,
                                             bleeds && may_be_padded(sampled)};
        double left = in_atlas ? p->extras->atlas_x : 0, top = in_atlas ? p->extras->atlas_y : 0;
        if (chosen & BIT(ATLAS_BLEED) && p->extras->may_clamp) {
            plane.origin += (ptrdiff_t)cut.y * plane.stride + cut.x;
            plane.width = cut.width;
            plane.height = cut.height;
            left = -cut.x;
            top = -cut.y;
        }
        if (chosen & BIT(MIPMAP))
            sample_shrunk(p, &texels, left + u, top + v);
        else
            sample_near(p, &texels, left + u, top + v, at->roughly);
        add_reading(p, at);
        more = chosen != 0 && (plain_differs || ((chosen - 1) & choices) != 0);
    }
}

/* In pixels; negative outside. */
static double depth_inside(const blitref_axis *axis, double at) {
    return lesser(at, axis->size - at) / rate_of(axis);
}

/* The share of a pixel that lies between an axis's two edges, if they are moved outwards by `grown` pixels.
 */
static float cover_of(const blitref_axis *axis, double at, double grown) {
    const double rate = rate_of(axis);
    return (float)greater(lesser(at / rate + grown, 0.5) + lesser((axis->size - at) / rate + grown, 0.5), 0);
}

static spot hard_spot(const blitref_layer *layer, double u, double v, double play) {
    const double depth = lesser(depth_inside(&layer->u, u), depth_inside(&layer->v, v));
    return (spot){u, v, depth > play ? 1 : 0, depth >= -play ? 1 : 0};
}

/* An engine cuts or rounds a rectangle's place, with its size or without, or else rounds both edges. */
static double snapped(const blitref_axis *axis, int32_t at, int32_t way) {
    const double start = start_of(axis) + 1e-6, length = length_of(axis);
    const double from = way % 2 ? floor(start) : floor(start + 0.5);
    const double lengths[] = {length,
                              length,
                              round(length),
                              trunc(length * (1 + 1e-9)),
                              floor(start + length + 0.5) - from,
                              floor(start + length) - from};
    return lengths[way] != 0 ? (at + 0.5 - from) / lengths[way] * axis->size : -axis->size;
}

static void read_snapped(pixel *p, const spot *declared) {
    const blitref_layer *layer = p->layer;
    if (!upright(layer)) {
        spot at =
            hard_spot(layer, declared->u + BLITREF_SNAPPED_TURN_SHIFT * (layer->u.per_x + layer->u.per_y),
                      declared->v + BLITREF_SNAPPED_TURN_SHIFT * (layer->v.per_x + layer->v.per_y),
                      BLITREF_SNAPPED_TURN_PLAY);
        at.roughly = true;
        read_spot(p, &at);
        return;
    }
    spot spots[SNAPPING_WAYS];
    for (int32_t way = 0; way < SNAPPING_WAYS; way++) {
        spots[way] = hard_spot(layer, snapped(&layer->u, p->x, way), snapped(&layer->v, p->y, way), 1e-3);
        int32_t same = 0;
        while (fabs(spots[same].u - spots[way].u) + fabs(spots[same].v - spots[way].v) > 1e-6)
            same++;
        if (same == way)
            read_spot(p, &spots[way]);
    }
    p->work += SNAPPING_WAYS;
}

static void read_pixel(pixel *p) {
    const blitref_layer *layer = p->layer;
    spot at = hard_spot(layer, blitref_axis_at(&layer->u, p->x, p->y), blitref_axis_at(&layer->v, p->x, p->y),
                        layer->u.edge_play / rate_of(&layer->u));
    at.declared = !p->extras->kernel || at.least > 0;
    read_spot(p, &at);
    if (has(p, BIT(WHOLE_PIXELS)))
        read_snapped(p, &at);
    if (!has(p, BIT(SMOOTH_EDGES)))
        return;
    const double play = upright(layer) ? BLITREF_UPRIGHT_COVER_PLAY : BLITREF_SLANTED_COVER_PLAY;
    const spot smooth = {at.u, at.v, cover_of(&layer->u, at.u, -play) * cover_of(&layer->v, at.v, -play),
                         cover_of(&layer->u, at.u, play) * cover_of(&layer->v, at.v, play)};
    if (smooth.least < 1 && smooth.most > 0)
        read_spot(p, &smooth);
}

int32_t blitref_conventions_apply(blitref_bounds *bounds, const blitref_surface_model *model,
                                  const blitref_layer *layer, const blitref_layer_extras *extras, int32_t x,
                                  int32_t y) {
    const blitref_bounds before = *bounds;
    const bool ordinary = is_ordinary(layer) && !model->light;
    int32_t work = 0;
    if (extras->kernel && ordinary)
        bounds->count = 0;
    else
        blitref_bounds_apply(bounds, model, layer, x, y);
    if (ordinary && (extras->kernel || extras->conventions != BIT(ROUNDING) ||
                     layer->texel_u.tap_play + layer->texel_v.tap_play > 0)) {
        blitref_lanes samples[MOST_SAMPLES];
        pixel p = {layer, extras, x, y, &before, bounds, samples};
        read_pixel(&p);
        work = 1 + (extras->kernel >= BLITREF_KERNEL_CATMULL_ROM ? 4 * p.work : p.work) / 2;
    }
    for (int32_t i = 0; extras->conventions & BIT(ROUNDING) && i < bounds->count; i++)
        bounds->ranges[i] = loosely_rounded(bounds->ranges[i]);
    return work;
}
