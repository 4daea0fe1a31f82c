#include "verify/coverage/substitute.h"

#include "scene/scene.h"

#include <stdlib.h>

blitref_status blitref_cut_out_sprite(const blitref_trial_scene *trial_scene, blitref_substitute *substitute,
                                      blitref_error *err) {
    const blitref_trial_element *element = &trial_scene->trial_elements[substitute->mistake.subject.id];
    const blitref_sprite *sprite = &trial_scene->scene->sprites[element->sprite - 1];
    if (blitref_box_empty(element->layer.box))
        return BLITREF_OK;
    blitref_picture picture = *sprite->desc.texture.picture;
    picture.profile.present = false; /* or the texture cache would know it by an address that does not last */
    const blitref_texture_desc desc = {&picture, sprite->box, sprite->desc.texture.key,
                                       .generate_mipmaps = blitref_sprite_has_mipmaps(sprite)};
    return blitref_texture_create(&desc, &substitute->texture, err);
}

blitref_status blitref_set_text_without(const blitref_trial_scene *trial_scene,
                                        blitref_substitute *substitute, blitref_error *err) {
    const uint32_t id = substitute->mistake.subject.id;
    const blitref_text_part part = (blitref_text_part)substitute->mistake.amounts[0];
    blitref_text_desc text = trial_scene->scene->elements[id - 1].text;
    text.align = part == BLITREF_TEXT_ALIGNMENT ? BLITREF_ALIGN_LEFT : text.align;
    text.spacing = part == BLITREF_TEXT_SPACING ? 0 : text.spacing;
    text.line_height = part == BLITREF_TEXT_LINE_HEIGHT ? 0 : text.line_height;
    substitute->places = calloc(trial_scene->family_ends[id] - id, sizeof *substitute->places);
    if (!substitute->places)
        return blitref_fail_memory(err);
    blitref_typesetter setter =
        blitref_typesetter_start(trial_scene->scene, &text, part != BLITREF_TEXT_KERNING);
    for (size_t i = 0; blitref_next_glyph(&setter, &substitute->places[i]);)
        i++;
    return BLITREF_OK;
}

/* By `x` and `y` of its own space. */
static void move_quad(blitref_quad *quad, double x, double y) {
    blitref_transform *m = &quad->transform;
    const double w = 1 + quad->tilt_x * x + quad->tilt_y * y;
    m->x += (m->xx * x + m->xy * y) / w;
    m->y += (m->yx * x + m->yy * y) / w;
}

void blitref_edit_substitute(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    const blitref_substitute *substitute = (const blitref_substitute *)mistake;
    blitref_quad *quad = drawing->quad;
    if (substitute->places) {
        const blitref_glyph_place *place = &substitute->places[quad->element - mistake->subject.id - 1];
        move_quad(quad, place->x - drawing->element->pose.x, place->y - drawing->element->pose.y);
    } else if (substitute->texture) {
        const blitref_box cut = drawing->trial_scene->scene->sprites[drawing->element->sprite - 1].box;
        quad->texture = substitute->texture;
        quad->source.x -= cut.x;
        quad->source.y -= cut.y;
    }
}

void blitref_substitute_free(blitref_substitute *substitute) {
    free(substitute->places);
    blitref_texture_free(substitute->texture);
}
