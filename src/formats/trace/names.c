#include "formats/trace/names.h"

#include "base/box.h"
#include "formats/trace/frame/pixel_shader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef enum kind { FILL, MESH, SHADER, UNKNOWN, TEXTURE, TARGET } kind;

typedef struct stem {
    kind kind;
    uint16_t texture, x, y;
    bool part;
} stem;

/* A block. */
typedef struct family {
    uint64_t round; /* in which `seen` was counted */
    size_t seen, count;
    uint32_t *elements;
} family;

static void destroy_family(void *block) {
    blitref_drop(((family *)block)->elements);
}

static stem stem_of(const blitref_traced_draw *draw) {
    const blitref_pixel_shader *shader = blitref_pixel_shader_of(draw);
    const blitref_traced_image *image = shader ? shader->bindings[0].image : draw->image;
    if (!image)
        return (stem){draw->doubt ? UNKNOWN : shader ? SHADER : draw->quad.mesh.vertices ? MESH : FILL};
    stem found = {image->drawn ? TARGET : TEXTURE, (uint16_t)image->name};
    const blitref_source_rect *s = &draw->quad.source;
    const blitref_box whole =
        blitref_box_given(image->whole) ? image->whole : blitref_traced_level_box(image, 0);
    const double x = fmin(s->x, s->x + s->width) - whole.x, y = fmin(s->y, s->y + s->height) - whole.y;
    /* What reaches outside the texture is tiled, and mostly scrolls. */
    found.part = s->width != 0 && (x > 0 || y > 0) && x >= 0 && y >= 0 && x + fabs(s->width) <= whole.width &&
                 y + fabs(s->height) <= whole.height && fabs(s->width) < whole.width;
    found.x = found.part ? (uint16_t)x : 0;
    found.y = found.part ? (uint16_t)y : 0;
    return found;
}

static uint32_t add_element(blitref_replay *replay, blitref_scene *scene, stem s, size_t ordinal,
                            const blitref_quad *first) {
    static const char *const kinds[] = {"fill", "mesh", "shader", "unknown", "tex", "target"};
    const uint32_t count = blitref_scene_element_count(scene);
    if (count == BLITREF_MAX_ELEMENTS)
        return count;
    char name[64], texture[8] = "", part[16] = "", place[24] = "";
    if (s.kind >= TEXTURE)
        snprintf(texture, sizeof texture, "%04" PRIx16, s.texture);
    if (s.part)
        snprintf(part, sizeof part, "+%" PRIu16 "+%" PRIu16, s.x, s.y);
    if (ordinal > 1)
        snprintf(place, sizeof place, ".%zu", ordinal);
    snprintf(name, sizeof name, "%s%s%s%s", kinds[s.kind], texture, part, place);
    uint32_t id = 0;
    const blitref_element_desc desc = {count == BLITREF_MAX_ELEMENTS - 1 ? "others" : name,
                                       BLITREF_ELEMENT_FILL, .width = first->width, .height = first->height,
                                       .state.blend = first->state.blend};
    blitref_scene_add_element(scene, &desc, &id, blitref_heap_error(&replay->heap));
    return id;
}

void blitref_name_draws(blitref_replay *replay, blitref_draw_names *names, blitref_scene *scene,
                        blitref_traced_image *frame) {
    names->round++;
    for (size_t i = 0; i < frame->count && !blitref_heap_failed(&replay->heap); i++) {
        const stem s = stem_of(&frame->draws[i]);
        const uint64_t key = (uint64_t)s.kind << 49 | (uint64_t)s.part << 48 | (uint64_t)s.texture << 32 |
                             (uint64_t)s.x << 16 | s.y;
        family *f = blitref_handles_make(&replay->heap, &names->families, key, sizeof *f, destroy_family);
        if (!f)
            return;
        f->seen = f->round == names->round ? f->seen : 0;
        f->round = names->round;
        if (f->seen == f->count) {
            if (!blitref_block_own(&replay->heap, &f->elements, (f->count + 1) * sizeof *f->elements))
                return;
            f->elements[f->count++] = add_element(replay, scene, s, f->seen + 1, &frame->draws[i].quad);
        }
        frame->draws[i].quad.element = f->elements[f->seen++];
    }
}
