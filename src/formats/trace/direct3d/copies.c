/* Copies and fills. They work on raw texels where they can, since keys and palettes need those. */
#include "formats/trace/direct3d/device.h"

#include "scene/direct3d/texels.h"

/* What goes to a true-colour screen stays a draw of its own, so that a fault can name it. */
static bool takes_draws(const d3d_resource *resource) {
    return resource->drawn || (resource->is_screen && !resource->format.index_bits);
}

static size_t offset_of(const d3d_resource *resource, int32_t level, int32_t x, int32_t row) {
    return (size_t)row * blitref_d3d_row_bytes(resource, blitref_d3d_level_box(resource, level).width) +
           blitref_d3d_row_bytes(resource, x);
}

static void copy_texels(blitref_d3d *d, const d3d_copy *copy, blitref_box box) {
    d3d_resource *from = copy->from->resource, *to = copy->to->resource;
    const int32_t x = copy->source.x + box.x - copy->target.x, y = copy->source.y + box.y - copy->target.y;
    uint8_t *source = blitref_hold(from->levels[copy->from->level]),
            *target = blitref_d3d_edit(d, to, copy->to->level);
    const size_t bytes = blitref_d3d_row_bytes(to, box.width),
                 step = copy->keyed ? to->format.bits / 8 : bytes;
    const uint32_t ignored = blitref_texel_x_bits(&to->format);
    for (int32_t row = 0; target && row < blitref_d3d_rows(to, box.height); row++) {
        const uint8_t *in =
            source ? source + offset_of(from, copy->from->level, x, blitref_d3d_rows(from, y) + row) : NULL;
        uint8_t *out = target + offset_of(to, copy->to->level, box.x, blitref_d3d_rows(to, box.y) + row);
        for (size_t at = 0; at < bytes; at += step) {
            uint32_t texel = 0;
            if (in && copy->keyed)
                memcpy(&texel, in + at, step);
            if (!copy->keyed || (texel ^ from->key.value) & ~ignored)
                (void)(in ? memcpy(out + at, in + at, step) : memset(out + at, 0, step));
        }
    }
    blitref_drop(source);
    if (!copy->keyed && copy->to->level == 0)
        blitref_d3d_show_written(d, to, box);
    to->doubt = from->doubt ? from->doubt : to->doubt;
}

static bool on_block_edges(const d3d_copy *copy) {
    return ((copy->source.x | copy->source.y | copy->target.x | copy->target.y) & 3) == 0;
}

void blitref_d3d_copy(blitref_d3d *d, const d3d_copy *copy) {
    d3d_resource *from = copy->from ? copy->from->resource : NULL, *to = copy->to ? copy->to->resource : NULL;
    const blitref_box box =
        to && to->width ? blitref_box_intersect(copy->target, blitref_d3d_level_box(to, copy->to->level))
                        : (blitref_box){0};
    if (blitref_box_empty(box))
        return;
    const bool sound = from && from->width &&
                       blitref_box_contains(blitref_d3d_level_box(from, copy->from->level), copy->source) &&
                       (!copy->keyed || from->key.kind);
    const bool stretched =
        copy->source.width != copy->target.width || copy->source.height != copy->target.height;
    if (sound && !stretched && !takes_draws(to) && !from->drawn && from->dxt == to->dxt &&
        (to->dxt ? on_block_edges(copy) && !copy->keyed : to->format.bits >= 8) &&
        memcmp(&from->format, &to->format, sizeof to->format) == 0) {
        copy_texels(d, copy, box);
        return;
    }
    blitref_traced_image *image =
        sound && copy->from->level == 0 ? blitref_hold(blitref_d3d_image(d, copy->from)) : NULL;
    blitref_traced_image **target = blitref_d3d_draw_into(d, copy->to);
    if (target && (!image || (stretched && !copy->filter) || (copy->keyed && from->drawn)))
        blitref_target_doubt(d->replay, target, box,
                             image && stretched ? "a stretched Blt" : "that kind of copy");
    else if (target)
        blitref_target_copy(
            d->replay, target,
            &(blitref_copy){image,
                            {copy->source.x, copy->source.y, copy->source.width, copy->source.height},
                            copy->target,
                            BLITREF_EVERYWHERE,
                            copy->filter,
                            copy->keyed});
    blitref_drop(image);
}

/* A source with more levels gives its smallest. */
void blitref_d3d_copy_levels(blitref_d3d *d, const d3d_object *from, const d3d_object *to) {
    if (!from || !from->resource || !to || !to->resource)
        return;
    d3d_object source = {from->resource, .palette = from->palette}, target = {to->resource};
    while (source.level + 1 < from->resource->level_count &&
           from->resource->width >> source.level > to->resource->width)
        source.level++;
    for (; source.level < from->resource->level_count && target.level < to->resource->level_count;
         source.level++, target.level++)
        blitref_d3d_copy(d, &(d3d_copy){&source, &target, blitref_d3d_level_box(from->resource, source.level),
                                        blitref_d3d_level_box(to->resource, target.level)});
}

void blitref_d3d_fill(blitref_d3d *d, const d3d_object *to, blitref_box box, uint32_t texel) {
    d3d_resource *resource = to->resource;
    box = blitref_box_intersect(box, blitref_d3d_level_box(resource, 0));
    if (takes_draws(resource) || resource->format.bits < 8) {
        const blitref_channels channels = blitref_texel_channels(&resource->format);
        blitref_traced_image **target = blitref_d3d_draw_into(d, to);
        if (target)
            blitref_target_clear(d->replay, target,
                                 &(blitref_clear){box, 0, blitref_channels_unpack(&channels, texel)});
        return;
    }
    uint8_t *texels = blitref_d3d_edit(d, resource, 0);
    for (int32_t y = 0; texels && y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++)
            memcpy(texels + offset_of(resource, 0, box.x + x, box.y + y), &texel, resource->format.bits / 8);
    blitref_d3d_show_written(d, resource, box);
}
