/* Other readings of an instance that draw the screenshot as well. */
#include "formats/text/json_values.h"
#include "verify/locate/amend.h"
#include "verify/locate/fit.h"
#include "verify/locate/support.h"

#include <math.h>
#include <stdlib.h>

/* The share of an instance that may be wrong before it is called covered. */
static const double slightly_wrong = 0.02;

static bool does_as_well(const blitref_instance_fit *fit, const blitref_insertion *other) {
    blitref_instance_fit scratch = *fit;
    if (!blitref_instance_fit_offer(&scratch, other, true))
        return false;
    /* The fit sees only some rows, and much of its cost may be that of other things. */
    const blitref_support own = blitref_support_measure(fit->composite, &fit->best),
                          rival = blitref_support_measure(fit->composite, other);
    return rival.right >= own.right && rival.shown - rival.right <= own.shown - own.right;
}

/* Frees `text`. */
static json_t *add_doubt(json_t *doubts, const char *name, char *text) {
    doubts = blitref_json_push(doubts, json_pack("{ss ss}", "name", name, "text", text));
    free(text);
    return doubts;
}

static json_t *doubt_blend(json_t *doubts, const blitref_instance_fit *fit) {
    blitref_insertion other = fit->best;
    blitref_blend *blend = &other.instance.quad.state.blend;
    const bool adds = blitref_blend_classify(blend) == BLITREF_BLEND_ADD;
    /* Nobody adds a backdrop to black. */
    if (!adds && 4 * blitref_box_area(fit->sampling.box) >
                     blitref_box_area(blitref_image_box(&fit->composite->screenshot)))
        return doubts;
    *blend = adds ? blitref_blend_over() : blitref_blend_add();
    if (!does_as_well(fit, &other))
        return doubts;
    return add_doubt(doubts, "blend",
                     blitref_format("`%s` gives the same pixels here, as it does on black. A screenshot with "
                                    "something brighter behind the sprite would settle it.",
                                    adds ? "over" : "add"));
}

static json_t *doubt_color(json_t *doubts, const blitref_instance_fit *fit) {
    const blitref_color c = fit->best.instance.quad.color;
    const int32_t brightest = blitref_max(blitref_max(c.r, c.g), c.b);
    if (blitref_min(brightest, c.a) > 240 || brightest == 0)
        return doubts;
    blitref_insertion other = fit->best;
    const double alpha = c.a < 255 ? 255 : brightest, share = c.a / alpha;
    other.instance.quad.color = (blitref_color){(uint8_t)lround(c.r * share), (uint8_t)lround(c.g * share),
                                                (uint8_t)lround(c.b * share), (uint8_t)alpha};
    const blitref_support rival = blitref_support_measure(fit->composite, &other),
                          own = blitref_support_measure(fit->composite, &fit->best);
    if (rival.right < (1 - slightly_wrong) * own.right)
        return doubts;
    return add_doubt(
        doubts, "alpha-or-tint",
        blitref_format("Only the product of its alpha and its tint shows here, so the two could be "
                       "shared out differently."));
}

static json_t *doubt_sprite(json_t *doubts, const blitref_sprite_search *search,
                            const blitref_instance_fit *fit) {
    const blitref_instance *own = &fit->best.instance;
    for (uint32_t id = 1; id <= search->sprite_count; id++) {
        const blitref_instance rival = blitref_instance_of(search->scene, id);
        if (!search->wanted[id] || id == own->sprite || rival.size[0] != own->size[0] ||
            rival.size[1] != own->size[1])
            continue;
        /* The same picture under a guessed key is listed next. */
        if (id == own->sprite + 1 &&
            blitref_scene_sprite(search->scene, id)->texture.key.kind != BLITREF_KEY_NONE &&
            blitref_scene_sprite(search->scene, own->sprite)->texture.key.kind == BLITREF_KEY_NONE)
            continue;
        blitref_insertion other = fit->best;
        other.instance.quad.texture = rival.quad.texture;
        if (does_as_well(fit, &other))
            return add_doubt(doubts, "sprite",
                             blitref_format("`%s` gives the same pixels here.",
                                            blitref_scene_sprite(search->scene, id)->name));
    }
    return doubts;
}

/* A flat sprite could reach further where it is covered or leaves the screen. */
static json_t *doubt_extent(json_t *doubts, const blitref_instance_fit *fit) {
    const blitref_instance *own = &fit->best.instance;
    if (!blitref_instance_upright(own) ||
        (fabs(own->quad.transform.xx) == 1 && fabs(own->quad.transform.yy) == 1))
        return doubts;
    const blitref_sprite_extent extent = blitref_instance_extent(own);
    for (int32_t move = BLITREF_UNIFORM_MOVES; move < BLITREF_MOVES; move++) {
        blitref_insertion other = fit->best;
        const blitref_sprite_extent moved = blitref_sprite_extent_moved(&extent, move, 2);
        blitref_instance_place(&other.instance, &moved);
        const blitref_instance_fit wider = blitref_instance_fit_start(fit->composite, &fit->best, 3);
        if (does_as_well(&wider, &other))
            return add_doubt(doubts, "extent",
                             blitref_format("One of its edges does not show, so its place and its scale "
                                            "could be a little different."));
    }
    return doubts;
}

json_t *blitref_instance_doubts(blitref_sprite_search *search, size_t depth) {
    blitref_composite *composite = &search->composite;
    const blitref_insertion own = {blitref_composite_take(composite, depth), depth};
    const blitref_instance_fit fit = blitref_instance_fit_start(composite, &own, 0);
    json_t *doubts = doubt_sprite(doubt_color(doubt_blend(json_array(), &fit), &fit), search, &fit);
    doubts = doubt_extent(doubts, &fit);
    const blitref_support support = blitref_support_measure(composite, &own);
    if (support.right < (1 - slightly_wrong) * support.shown)
        doubts =
            add_doubt(doubts, "covered",
                      blitref_format("Part of it is not reproduced. Something that is not among the sprites "
                                     "lies over or under it, or it only resembles the right sprite."));
    blitref_composite_insert(composite, depth, &own.instance);
    return doubts;
}
