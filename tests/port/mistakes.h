/* The mistakes that the port can be told to make, written CAUSE[=VALUE][@TARGET]. */
#ifndef PORT_MISTAKES_H
#define PORT_MISTAKES_H

#include <blitref.h>

typedef enum port_cause {
    CAUSE_BLEND,
    CAUSE_MISSING,
    CAUSE_ALPHA,
    CAUSE_TINT,
    CAUSE_OFFSET,
    CAUSE_SCALE,
    CAUSE_ROTATION,
    CAUSE_PIVOT,
    CAUSE_FLIP,
    CAUSE_ORDER,
    CAUSE_FILTER,
    CAUSE_WRAP,
    CAUSE_HALF_PIXEL,
    CAUSE_PREMULTIPLIED_TWICE,
    CAUSE_NOT_PREMULTIPLIED,
    CAUSE_ALPHA_128,
    CAUSE_ALPHA_TEST,
    CAUSE_KEY_IGNORED,
    CAUSE_KEY_BY_COLOR,
    CAUSE_PALETTE,
    CAUSE_HOLD,
    CAUSE_EASING,
    CAUSE_CLOCK,
    CAUSE_LINEAR_LIGHT, /* from here on they take no target */
    CAUSE_GAMMA,
    CAUSE_CHANNEL_SWAP,
    CAUSE_LIMITED_RANGE,
    CAUSE_FRAME_FLIP,
    CAUSE_16_BIT,
    CAUSE_COUNT,
} port_cause;

typedef struct port_mistake {
    port_cause cause;
    const char *word;   /* the value as written */
    float amounts[3];   /* where the value is numbers */
    int amount_count;   /* 0 where it is a word */
    const char *target; /* an element's name, or a class such as ":add" */
} port_mistake;

enum { PORT_MAX_MISTAKES = 16 };

typedef struct port_mistakes {
    port_mistake items[PORT_MAX_MISTAKES];
    size_t count;
} port_mistakes;

/* For each cause, the mistake that applies, or NULL. */
typedef struct port_faults {
    const port_mistake *of[CAUSE_COUNT];
} port_faults;

/* Cuts `text` up and keeps pointers into it. */
void port_mistakes_add(port_mistakes *mistakes, char *text);
void port_mistakes_check_targets(const port_mistakes *mistakes, const blitref_scene *scene);
void port_mistakes_print_help(void);

/* The mistakes aimed at element `id` itself; with 0, those of the whole frame. */
port_faults port_faults_of(const port_mistakes *mistakes, const blitref_scene *scene, uint32_t id);

/* The mistake is made, and its value is `word`. */
bool port_says(const port_mistake *mistake, const char *word);

/* The blend that a sprite or fill element declares. */
blitref_blend port_declared_blend(const blitref_scene *scene, const blitref_element_desc *element);

#endif
