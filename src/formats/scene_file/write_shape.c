/* An element's corner colours, mesh and sampler. */
#include "base/image.h"
#include "formats/scene_file/author.h"
#include "formats/scene_file/names.h"

static json_t *color_entry(blitref_color c) {
    return c.a == 255 ? blitref_rgb_json(c) : json_sprintf("#%06x%02x", blitref_color_rgb(c), c.a);
}

static json_t *mesh_entry(author *a, const blitref_mesh *mesh) {
    json_t *vertices = json_array();
    for (const blitref_vertex *v = mesh->vertices; v < mesh->vertices + mesh->count; v++) {
        json_t *entry = json_pack("{so so}", "x", blitref_number_json(v->x), "y", blitref_number_json(v->y));
        put_changed(a, entry, "u", v->u, 0);
        put_changed(a, entry, "v", v->v, 0);
        put_changed(a, entry, "w", v->w != 0 ? (double)v->w : 1, 1);
        if (!blitref_color_equal(v->color, (blitref_color){255, 255, 255, 255}))
            put(a, entry, "color", color_entry(v->color));
        vertices = blitref_json_push(vertices, entry);
    }
    return json_pack("{so}", "vertices", vertices);
}

void blitref_write_shape(author *a, json_t *entry, const blitref_element_desc *desc) {
    const blitref_sampler_state *sampler = &desc->state.sampler;
    const blitref_color *c = desc->corners;
    if (desc->mesh.vertices)
        put(a, entry, "mesh", mesh_entry(a, &desc->mesh));
    if (desc->shaded)
        put(a, entry, "corners",
            json_pack("[oooo]", color_entry(c[0]), color_entry(c[1]), color_entry(c[2]), color_entry(c[3])));
    if (desc->state.srgb.target)
        put(a, entry, "linear_light", json_true());
    if (!desc->sprite)
        return;
    /* Beside an axis that wraps, one that has the default clamps. */
    const char *u = blitref_wrap_names[sampler->wrap_u ? sampler->wrap_u : BLITREF_WRAP_CLAMP],
               *v = blitref_wrap_names[sampler->wrap_v ? sampler->wrap_v : BLITREF_WRAP_CLAMP];
    if (sampler->wrap_u || sampler->wrap_v)
        put(a, entry, "wrap", u == v ? json_string(u) : json_pack("[ss]", u, v));
    if (sampler->wrap_u >= BLITREF_WRAP_BORDER || sampler->wrap_v >= BLITREF_WRAP_BORDER)
        put(a, entry, "border", color_entry(sampler->border_color));
    if (sampler->mip_filter == BLITREF_MIP_NEAREST &&
        blitref_sprite_has_mipmaps(&a->scene->sprites[desc->sprite - 1]))
        put(a, entry, "mip_filter", json_string(blitref_mip_filter_names[sampler->mip_filter]));
}
