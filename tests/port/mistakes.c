#include "mistakes.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

typedef struct cause_row {
    const char *name;
    const char *usual;   /* the value when none is written */
    const char *words;   /* every word allowed, each between spaces */
    const char *numbers; /* the numeric form, or NULL */
    const char *meaning;
} cause_row;

static const cause_row causes[CAUSE_COUNT] = {
    {"blend", "other", " other over add opaque multiply ", NULL, "other: add for over, else over"},
    {"missing", "", "", NULL, "not drawn"},
    {"alpha", "255", "", "A", "in place of the keys' alpha"},
    {"tint", "255,255,255", " swapped ", "R,G,B", "in place of the keys' tint; swapped: red for blue"},
    {"offset", "1,0", "", "X,Y", "moved on the screen"},
    {"scale", "ignored", " ignored ", "X,Y", "times the keys' scale"},
    {"rotation", "reversed", " reversed ignored radians ", "DEGREES", "degrees are added"},
    {"pivot", "ignored", " ignored center origin ", NULL, "origin: x and y place the pivot"},
    {"flip", "y", " x y ", NULL, "the picture is mirrored within its quad"},
    {"order", "-1", " front back reversed ", "PLACES", "drawn that many quads later"},
    {"filter", "other", " other nearest bilinear ", NULL, "the sampler's filter"},
    {"wrap", "", "", NULL, "the sampler repeats and does not clamp"},
    {"half-pixel", "-0.5,-0.5", "", "X,Y", "moved on the screen"},
    {"premultiplied-twice", "", "", NULL, "the shader and the blender both multiply by alpha"},
    {"not-premultiplied", "", "", NULL, "neither does"},
    {"alpha-128", "vertex", " vertex texture halved ", NULL, "128 is taken for opaque; halved: the reverse"},
    {"alpha-test", "127", "", "A", "only greater alphas are drawn"},
    {"key-ignored", "", "", NULL, "keyed texels are drawn"},
    {"key-by-color", "", "", NULL, "every index of the key's colour is keyed"},
    {"palette", "swapped", " swapped opaque 6-bit ", "SHIFT",
     "red for blue; no alpha; unwidened; index + SHIFT"},
    {"hold", "", "", NULL, "each key holds until the next"},
    {"easing", "smoothstep", " smoothstep sine in out ", NULL, "in and out are quadratic"},
    {"clock", "-1", "", "TICKS", "added to the time"},
    {"linear-light", "textures", " textures all ", NULL,
     "what is decoded from sRGB; all: tints and background too"},
    {"gamma", "2.2", "", "POWER", "the frame is raised to this power"},
    {"channel-swap", "bgr", " bgr rbg grb gbr brg ", NULL, "the frame's channels"},
    {"limited-range", "squeezed", " squeezed stretched ", NULL, "to 16..235, or from it"},
    {"frame-flip", "y", " x y ", NULL, "the frame is mirrored"},
    {"16-bit", "565", " 565 555 565-shifted 555-shifted target ", NULL, "target: blended in 565 too"},
};

static bool has_word(const char *words, const char *word) {
    char spaced[32];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(words, spaced) != NULL;
}

static int count_numbers(const char *form) {
    int count = 1;
    for (; *form; form++)
        count += *form == ',';
    return count;
}

static bool read_amounts(port_mistake *mistake, int count) {
    const char *next = mistake->word;
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        mistake->amounts[i] = strtof(next, &end);
        if (end == next || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        next = end + 1;
    }
    mistake->amount_count = count;
    return true;
}

void port_mistakes_add(port_mistakes *mistakes, char *text) {
    char *target = text;
    char *value = strsep(&target, "@");
    const char *name = strsep(&value, "=");
    port_cause cause = 0;
    while (cause < CAUSE_COUNT && strcmp(causes[cause].name, name) != 0)
        cause++;
    if (cause == CAUSE_COUNT)
        errx(2, "unknown mistake \"%s\"; --help lists them", name);
    if (target && cause >= CAUSE_LINEAR_LIGHT)
        errx(2, "%s is a mistake of the whole frame, and takes no target", name);
    if (mistakes->count == PORT_MAX_MISTAKES)
        errx(2, "more than %d mistakes", PORT_MAX_MISTAKES);

    const cause_row *row = &causes[cause];
    port_mistake mistake = {.cause = cause, .word = value ? value : row->usual, .target = target};
    const bool known = has_word(row->words, mistake.word) ||
                       (row->numbers && read_amounts(&mistake, count_numbers(row->numbers)));
    if (value && !known)
        errx(2, "%s cannot be \"%s\"; --help lists its values", name, value);
    mistakes->items[mistakes->count++] = mistake;
}

bool port_says(const port_mistake *mistake, const char *word) {
    return mistake && strcmp(mistake->word, word) == 0;
}

blitref_blend port_declared_blend(const blitref_scene *scene, const blitref_element_desc *element) {
    blitref_blend blend = element->state.blend;
    if (blend.color.source == BLITREF_FACTOR_DEFAULT && element->kind == BLITREF_ELEMENT_SPRITE)
        blend = blitref_scene_sprite(scene, element->sprite)->blend;
    return blend.color.source == BLITREF_FACTOR_DEFAULT ? blitref_blend_over() : blend;
}

static bool is_target(const char *target, const blitref_scene *scene, const blitref_element_desc *element) {
    if (!target || strcmp(target, element->name) == 0)
        return true;
    if (element->kind == BLITREF_ELEMENT_GROUP)
        return false;
    const blitref_blend blend = port_declared_blend(scene, element);
    if (strcmp(target, ":add") == 0)
        return blitref_blend_classify(&blend) == BLITREF_BLEND_ADD;
    if (strcmp(target, ":over") == 0)
        return blitref_blend_classify(&blend) == BLITREF_BLEND_OVER;
    if (element->kind == BLITREF_ELEMENT_FILL)
        return strcmp(target, ":fill") == 0;
    const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
    if (strcmp(target, ":keyed") == 0)
        return sprite->texture.key.kind != BLITREF_KEY_NONE;
    return strncmp(target, ":sprite=", 8) == 0 && strcmp(target + 8, sprite->name) == 0;
}

port_faults port_faults_of(const port_mistakes *mistakes, const blitref_scene *scene, uint32_t id) {
    port_faults faults = {0};
    for (size_t i = 0; i < mistakes->count; i++) {
        const port_mistake *mistake = &mistakes->items[i];
        if (id ? is_target(mistake->target, scene, blitref_scene_element(scene, id)) : !mistake->target)
            faults.of[mistake->cause] = mistake;
    }
    return faults;
}

void port_mistakes_check_targets(const port_mistakes *mistakes, const blitref_scene *scene) {
    for (size_t i = 0; i < mistakes->count; i++) {
        const char *target = mistakes->items[i].target;
        bool found = !target;
        for (uint32_t id = 1; !found && id <= blitref_scene_element_count(scene); id++)
            found = is_target(target, scene, blitref_scene_element(scene, id));
        if (!found)
            errx(2, "no element is \"%s\"", target);
    }
}

void port_mistakes_print_help(void) {
    puts("\nA mistake is CAUSE[=VALUE][@TARGET]. The target is an element, a group, or one of :add, :over,\n"
         ":fill, :keyed and :sprite=NAME; with none, every element. From linear-light on there is no "
         "target.\n");
    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        const cause_row *row = &causes[i];
        printf("  %-20s %s\n", row->name, row->meaning);
        if (*row->usual)
            printf("  %-20s  =%s%s%s (default %s)\n", "", row->words, *row->words ? "" : " ",
                   row->numbers ? row->numbers : "", row->usual);
    }
}
