/* An element's clip, corner colours, mesh and sampler. */
#include "base/text.h"
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"

#include <stdlib.h>

static const char *const mesh_fields[] = {"vertices", "triangles", NULL};
static const char *const vertex_fields[] = {"x", "y", "u", "v", "w", "color", NULL};

/* "#rrggbb" or "#rrggbbaa". */
static blitref_status blitref_node_rgba(const blitref_node *node, blitref_color *color, blitref_error *err) {
    const char *text = json_string_value(node->value);
    const size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    uint32_t value = 0;
    if (!node->value)
        return BLITREF_OK;
    if ((digits != 6 && digits != 8) || !blitref_parse_hex(text + 1, &value))
        return blitref_node_expected(node, "a colour as \"#rrggbb\" or \"#rrggbbaa\"", err);
    value = digits == 6 ? value << 8 | 255 : value;
    *color = (blitref_color){(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8),
                             (uint8_t)value};
    return BLITREF_OK;
}

static blitref_status read_corners(const blitref_node *element, blitref_element_desc *desc,
                                   blitref_error *err) {
    const blitref_node node = blitref_node_field(element, "corners");
    desc->shaded = node.value != NULL;
    if (desc->shaded && json_array_size(node.value) != 4)
        return blitref_node_expected(&node, "four colours: top left, top right, bottom left and bottom right",
                                     err);
    for (size_t i = 0; desc->shaded && i < 4; i++) {
        const blitref_node item = blitref_node_item(&node, i);
        BLITREF_TRY(blitref_node_rgba(&item, &desc->corners[i], err));
    }
    return BLITREF_OK;
}

static blitref_status read_vertex(const blitref_node *node, blitref_vertex *vertex, blitref_error *err) {
    double w = 1;
    *vertex = (blitref_vertex){.color = {255, 255, 255, 255}};
    BLITREF_TRY(blitref_node_object(node, vertex_fields, err));
    BLITREF_TRY(blitref_node_require(node, "x", err));
    BLITREF_TRY(blitref_node_require(node, "y", err));
    BLITREF_TRY(BLITREF_FIELD(amount, node, "x", &vertex->x, err));
    BLITREF_TRY(BLITREF_FIELD(amount, node, "y", &vertex->y, err));
    BLITREF_TRY(BLITREF_FIELD(amount, node, "u", &vertex->u, err));
    BLITREF_TRY(BLITREF_FIELD(amount, node, "v", &vertex->v, err));
    BLITREF_TRY(BLITREF_FIELD(number, node, "w", 1 / BLITREF_MOST_AMOUNT, BLITREF_MOST_AMOUNT, &w, err));
    vertex->w = (float)w;
    return BLITREF_FIELD(rgba, node, "color", &vertex->color, err);
}

static blitref_status read_mesh(const blitref_node *node, blitref_mesh *mesh, blitref_vertex **room,
                                blitref_error *err) {
    const blitref_node list = blitref_node_field(node, "vertices"),
                       triangles = blitref_node_field(node, "triangles");
    size_t listed = 0, indexed = 0;
    BLITREF_TRY(blitref_node_object(node, mesh_fields, err));
    BLITREF_TRY(blitref_node_require(node, "vertices", err));
    BLITREF_TRY(blitref_node_array(&list, &listed, err));
    BLITREF_TRY(blitref_node_array(&triangles, &indexed, err));
    if (listed < 3 || (!triangles.value && listed % 3))
        return blitref_node_fail(
            &list, err, "there are %zu; a mesh needs 3 or more, and without \"triangles\" 3 for each",
            listed);
    blitref_vertex *vertices = *room = malloc((listed + 3 * indexed) * sizeof *vertices);
    if (!vertices)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < listed; i++) {
        const blitref_node item = blitref_node_item(&list, i);
        BLITREF_TRY(read_vertex(&item, &vertices[i], err));
    }
    for (size_t i = 0; i < indexed; i++) {
        const blitref_node item = blitref_node_item(&triangles, i);
        int64_t indices[3] = {0};
        BLITREF_TRY(blitref_node_integers(&item, 3, 0, (int64_t)listed - 1, indices, err));
        for (size_t corner = 0; corner < 3; corner++)
            vertices[listed + 3 * i + corner] = vertices[indices[corner]];
    }
    *mesh = triangles.value ? (blitref_mesh){vertices + listed, 3 * (uint32_t)indexed}
                            : (blitref_mesh){vertices, (uint32_t)listed};
    return BLITREF_OK;
}

blitref_status blitref_read_shape(const blitref_node *element, blitref_element_desc *desc,
                                  blitref_vertex **vertices, blitref_error *err) {
    const blitref_node mesh = blitref_node_field(element, "mesh");
    desc->clipped = blitref_node_has(element, "clip");
    BLITREF_TRY(BLITREF_FIELD(amounts, element, "clip", 4, desc->clip, err));
    BLITREF_TRY(
        BLITREF_FIELD(number, element, "perspective", 1, BLITREF_MOST_AMOUNT, &desc->perspective, err));
    BLITREF_TRY(read_corners(element, desc, err));
    return mesh.value ? read_mesh(&mesh, &desc->mesh, vertices, err) : BLITREF_OK;
}

blitref_status blitref_read_sampler(const blitref_node *element, blitref_sampler_state *sampler,
                                    blitref_error *err) {
    const blitref_node node = blitref_node_field(element, "wrap");
    size_t wraps[2] = {0, 0}, mip_filter = BLITREF_MIP_NONE;
    if (json_is_array(node.value) && json_array_size(node.value) != 2)
        return blitref_node_expected(&node, "one mode, or one for each axis", err);
    for (size_t axis = 0; axis < 2; axis++) {
        const blitref_node mode = json_is_array(node.value) ? blitref_node_item(&node, axis) : node;
        BLITREF_TRY(blitref_node_choice(&mode, blitref_wrap_names, BLITREF_COUNT(blitref_wrap_names),
                                        &wraps[axis], err));
    }
    BLITREF_TRY(BLITREF_FIELD(choice, element, "mip_filter", blitref_mip_filter_names,
                              BLITREF_COUNT(blitref_mip_filter_names), &mip_filter, err));
    *sampler = (blitref_sampler_state){(blitref_wrap_mode)wraps[0], (blitref_wrap_mode)wraps[1],
                                       .mip_filter = (blitref_mip_filter)mip_filter};
    if (blitref_node_has(element, "border") && wraps[0] < BLITREF_WRAP_BORDER &&
        wraps[1] < BLITREF_WRAP_BORDER)
        return blitref_node_fail(element, err, "\"border\" has no effect without \"wrap\": \"border\"");
    return BLITREF_FIELD(rgba, element, "border", &sampler->border_color, err);
}
