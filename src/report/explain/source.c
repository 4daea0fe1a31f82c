/* Where a fragment's texel and colour came from. */
#include "formats/scene_file/names.h"
#include "raster/sample.h"
#include "raster/state.h"
#include "report/explain/explain.h"

#include <math.h>

static blitref_detail detail_of(const blitref_quad *quad, const blitref_fragment *fragment) {
    blitref_state state = quad->state;
    state.filter = blitref_filter_resolve(state.filter, quad->texture);
    return blitref_detail_at(quad->texture, &state, (int32_t)lround(fragment->lod * BLITREF_LOD_STEPS));
}

const char *blitref_fragment_filter(const blitref_quad *quad, const blitref_fragment *fragment) {
    if (!quad->texture || quad->shader)
        return NULL;
    return blitref_filter_names[detail_of(quad, fragment).nearest ? BLITREF_FILTER_NEAREST
                                                                  : BLITREF_FILTER_BILINEAR];
}

double blitref_fragment_level(const blitref_quad *quad, const blitref_fragment *fragment) {
    const blitref_detail detail = detail_of(quad, fragment);
    return detail.level + (double)detail.next_share / BLITREF_LOD_STEPS;
}

static bool varies_in_w(const blitref_quad *quad, const blitref_fragment *fragment) {
    blitref_shape shape;
    blitref_shape_at(quad, fragment->primitive, &shape);
    return shape.corners[0].w != shape.corners[1].w || shape.corners[0].w != shape.corners[2].w;
}

void blitref_append_sampling(blitref_buffer *text, const blitref_quad *quad,
                             const blitref_fragment *fragment) {
    static const char *const wraps[] = {"default", "clamp", "repeat", "mirror", "border", "legacy clamp"};
    const blitref_sampler_state *sampler = &quad->state.sampler;
    blitref_appendf(text, "%s at %.3f, %.3f", blitref_fragment_filter(quad, fragment), fragment->u,
                    fragment->v);
    if (sampler->wrap_u > BLITREF_WRAP_CLAMP || sampler->wrap_v > BLITREF_WRAP_CLAMP)
        blitref_appendf(text, ", wrap %s", wraps[sampler->wrap_u ? sampler->wrap_u : BLITREF_WRAP_CLAMP]);
    if ((sampler->wrap_u > BLITREF_WRAP_CLAMP || sampler->wrap_v > BLITREF_WRAP_CLAMP) &&
        sampler->wrap_u != sampler->wrap_v)
        blitref_appendf(text, " and %s", wraps[sampler->wrap_v ? sampler->wrap_v : BLITREF_WRAP_CLAMP]);
    if (varies_in_w(quad, fragment))
        blitref_appendf(text, ", in perspective");
    if (blitref_fragment_level(quad, fragment) > 0)
        blitref_appendf(text, ", mipmap level %.3g", blitref_fragment_level(quad, fragment));
    if (quad->state.srgb.texture)
        blitref_appendf(text, ", as light");
}

const char *blitref_primitive_name(const blitref_quad *quad) {
    static const char *const names[] = {"triangle", "line", "point"};
    return quad->mesh.vertices ? names[quad->mesh.primitive] : NULL;
}
