#include "raster/fragment.h"
#include "raster/srgb.h"
#include "raster/state.h"
#include "report/text/say.h"
#include "report/text/text.h"
#include "report/words.h"
#include "scene/recorded.h"

#include <inttypes.h>
#include <stdlib.h>

static void say_color(blitref_buffer *text, const char *label, blitref_color color) {
    blitref_appendf(text, "  %-9s %3d %3d %3d  alpha %3d", label, color.r, color.g, color.b, color.a);
}

static void say_canvas(blitref_buffer *text, const char *label, blitref_color color) {
    blitref_appendf(text, "%-11s %3d %3d %3d  #%02x%02x%02x", label, color.r, color.g, color.b, color.r,
                    color.g, color.b);
}

static void say_source(blitref_buffer *text, const blitref_quad *quad, const blitref_fragment *fragment) {
    const bool sprite = blitref_fragment_filter(quad, fragment) != NULL,
               shaded = quad->shader && fragment->outcome != BLITREF_DROPPED_BY_SHADER;
    if (shaded) {
        say_color(text, "shader", fragment->texel);
        blitref_appendf(text, "\n");
    }
    if (sprite) {
        say_color(text, "texel", fragment->texel);
        blitref_appendf(text, "  ");
        blitref_append_sampling(text, quad, fragment);
        if (fragment->index >= 0)
            blitref_appendf(text, ", index %d", fragment->index);
        blitref_appendf(text, "%s\n", fragment->is_key ? ", the key" : "");
    }
    if (fragment->outcome != BLITREF_DROPPED_BY_KEY && fragment->outcome != BLITREF_DROPPED_BY_SHADER) {
        say_color(text, "tint", fragment->color);
        if (blitref_primitive_name(quad))
            blitref_appendf(text, "  of %s %" PRIu32, blitref_primitive_name(quad), fragment->primitive);
        else if (quad->shaded)
            blitref_appendf(text, "  between the corners");
        blitref_appendf(text, "\n");
        say_color(text, "source", fragment->stages[1]);
        blitref_appendf(text, "%s\n",
                        blitref_uses_srgb(&quad->state)                   ? "  as light"
                        : sprite && blitref_state_modulates(&quad->state) ? "  texel * tint / 255"
                                                                          : "");
    }
    if (fragment->outcome != BLITREF_BLENDED)
        blitref_appendf(text, "  %s\n", blitref_outcome_names[fragment->outcome]);
}

static void say_steps(blitref_buffer *text, const blitref_account *account,
                      const blitref_fragment *fragment) {
    const uint32_t element = account->list.quads[fragment->quad].element;
    for (blitref_d3d_step step = 0; step < BLITREF_D3D_STEP_COUNT; step++) {
        blitref_buffer detail = {0};
        const blitref_d3d_rule *rule = blitref_scene_rule(account->scene, element, fragment, step);
        if (blitref_append_step(&detail, account, fragment, step) && !detail.failed) {
            blitref_appendf(text, "  %-11s%s\n", blitref_step_names[step], detail.data);
            if (rule)
                blitref_appendf(text, "  %-11s  by %s (%s)\n", "", rule->name,
                                blitref_d3d_status_name(rule->status));
        }
        text->failed |= detail.failed;
        free(detail.data);
    }
}

static void say_fragment(blitref_buffer *text, const blitref_account *account,
                         const blitref_fragment *fragment) {
    static const char *const channels[] = {"red", "green", "blue"};
    const blitref_quad *quad = &account->list.quads[fragment->quad];
    const blitref_element_desc *element = blitref_scene_element(account->scene, quad->element);
    const blitref_sprite_desc *sprite = blitref_scene_quad_sprite(account->scene, quad);
    if (blitref_scene_is_recorded(account->scene))
        blitref_say(text, "\n%s (call %llu, %s)\n", element->name, (unsigned long long)quad->call,
                    blitref_quad_is_unknown(quad) ? "not modelled"
                                                  : blitref_blend_label_of(&quad->state.blend).text);
    else
        blitref_say(text, "\n%s (%s%s, %s)\n", element->name,
                    sprite                ? "sprite "
                    : quad->mesh.vertices ? "mesh"
                                          : "fill",
                    sprite ? sprite->name : "", blitref_blend_label_of(&quad->state.blend).text);
    const bool direct3d = blitref_scene_describe(account->scene).api != BLITREF_D3D_NONE;
    if (direct3d)
        say_steps(text, account, fragment);
    else
        say_source(text, quad, fragment);
    for (size_t i = 0; i < BLITREF_COUNT(channels) && fragment->outcome == BLITREF_BLENDED; i++) {
        blitref_appendf(text, "  %-*s ", direct3d ? 10 : 9, channels[i]);
        blitref_append_sum(text, &account->list, fragment, i);
        blitref_appendf(text, "\n");
    }
}

void blitref_say_account(blitref_buffer *text, const blitref_account *account) {
    blitref_appendf(text, "Pixel %d,%d at tick %.15g\n\n", account->x, account->y, account->t);
    say_canvas(text, "background", blitref_clear_color(&account->list));
    blitref_appendf(text, "\n");
    for (size_t i = 0; i < account->explanation.count; i++)
        say_fragment(text, account, &account->explanation.fragments[i]);
    for (size_t i = 0; i < account->clipped_count; i++) {
        const blitref_quad *quad = &account->list.quads[account->clipped[i]];
        blitref_say(text, "\n%s\n  cut off by its clip, %dx%d at %d,%d\n",
                    blitref_scene_element(account->scene, quad->element)->name, quad->clip.width,
                    quad->clip.height, quad->clip.x, quad->clip.y);
    }
    blitref_appendf(text, "\n");
    if (account->known)
        say_canvas(text, "result", account->explanation.result);
    else
        blitref_appendf(text, "%-11s not known", "result");
    blitref_appendf(text, "\n");
    for (size_t i = 0; i < account->reading_count; i++) {
        say_canvas(text, "", account->readings[i].result);
        blitref_appendf(text, "  if %s\n", account->readings[i].assume);
    }
}
