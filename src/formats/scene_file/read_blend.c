/* A blend, in any of its spellings. */
#include "base/names.h"
#include "base/text.h"
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"
#include "raster/state.h"

#include <string.h>
#include <strings.h>

/* By Direct3D's number or its name, with or without the header's prefix. */
static blitref_status read_factor(const blitref_node *node, blitref_factor *factor, blitref_error *err) {
    static const char prefix[] = "D3DBLEND_";
    const char *name = json_string_value(node->value);
    int64_t number = 0;
    size_t index = 0;
    if (name) {
        name += strncasecmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
        const blitref_status status = blitref_name_lookup(
            name, blitref_factor_names, BLITREF_COUNT(blitref_factor_names), "blend factor", &index, err);
        BLITREF_TRY(blitref_node_locate(node, status, err));
    } else {
        BLITREF_TRY(
            blitref_node_integer(node, BLITREF_FACTOR_ZERO, BLITREF_FACTOR_INV_CONSTANT, &number, err));
    }
    *factor = name ? (blitref_factor)index : (blitref_factor)number;
    return BLITREF_OK;
}

static blitref_status read_equation(const blitref_node *node, blitref_equation *equation,
                                    blitref_error *err) {
    const size_t count = json_array_size(node->value);
    if (count != 2 && count != 3)
        return blitref_node_expected(
            node, "[source factor, destination factor], with or without an operation after them", err);
    const blitref_node source = blitref_node_item(node, 0), destination = blitref_node_item(node, 1),
                       op = blitref_node_item(node, 2);
    size_t op_index = BLITREF_OP_ADD;
    BLITREF_TRY(read_factor(&source, &equation->source, err));
    BLITREF_TRY(read_factor(&destination, &equation->destination, err));
    BLITREF_TRY(blitref_node_choice(&op, blitref_blend_op_names, BLITREF_COUNT(blitref_blend_op_names),
                                    &op_index, err));
    equation->op = (blitref_blend_op)op_index;
    return BLITREF_OK;
}

static blitref_status read_separate(const blitref_node *node, blitref_blend *blend, blitref_error *err) {
    BLITREF_TRY(blitref_node_object(node, (const char *const[]){"color", "alpha", "constant", NULL}, err));
    BLITREF_TRY(blitref_node_require(node, "color", err));
    const blitref_node color = blitref_node_field(node, "color"), alpha = blitref_node_field(node, "alpha");
    int64_t constant[4] = {255, 255, 255, 255};
    BLITREF_TRY(BLITREF_FIELD(integers, node, "constant", 4, 0, 255, constant, err));
    blend->constant = (blitref_color){(uint8_t)constant[0], (uint8_t)constant[1], (uint8_t)constant[2],
                                      (uint8_t)constant[3]};
    BLITREF_TRY(read_equation(&color, &blend->color, err));
    return alpha.value ? read_equation(&alpha, &blend->alpha, err) : BLITREF_OK;
}

static blitref_status read_word(const blitref_node *node, blitref_blend *blend, blitref_error *err) {
    uint32_t word = 0;
    if (!blitref_parse_hex(json_string_value(node->value), &word))
        return blitref_node_expected(node, "a blend word of up to 8 hex digits, such as \"0x01010101\"", err);
    return blitref_node_locate(node, blitref_blend_from_word(word, blend, err), err);
}

static blitref_status read_spelling(const blitref_node *node, blitref_blend *blend, blitref_error *err) {
    *blend = (blitref_blend){.constant = {255, 255, 255, 255}};
    if (json_is_array(node->value))
        return read_equation(node, &blend->color, err);
    if (json_is_object(node->value))
        return read_separate(node, blend, err);
    const char *text = json_string_value(node->value);
    if (!text)
        return blitref_node_expected(
            node, "\"over\", \"add\", a pair of factors, or a blend word such as \"0x01010101\"", err);
    if (strncasecmp(text, "0x", 2) == 0)
        return read_word(node, blend, err);
    if (strpbrk(text, ",/ "))
        return blitref_node_expected(node, "a pair of factors as an array, such as [\"SRCALPHA\", \"ONE\"]",
                                     err);
    size_t kind = BLITREF_BLEND_OVER;
    BLITREF_TRY(
        blitref_node_choice(node, blitref_blend_names, BLITREF_COUNT(blitref_blend_names), &kind, err));
    *blend = kind == BLITREF_BLEND_ADD ? blitref_blend_add() : blitref_blend_over();
    return BLITREF_OK;
}

blitref_status blitref_read_blend(const blitref_node *owner, blitref_blend *blend, blitref_error *err) {
    const blitref_node node = blitref_node_field(owner, "blend");
    if (node.value) {
        BLITREF_TRY(read_spelling(&node, blend, err));
        BLITREF_TRY(
            blitref_node_locate(&node, blitref_state_check(&(blitref_state){.blend = *blend}, err), err));
    }
    *blend = blitref_blend_resolve(*blend);
    return BLITREF_FIELD(bool, owner, "premultiply", &blend->premultiply, err);
}
