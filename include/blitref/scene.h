/* A scene: sprites, and elements that move them by keys. A scene and a time make a draw list.
 * Sprites and elements are numbered from 1 in the order they were added; 0 means none. */
#ifndef BLITREF_SCENE_H
#define BLITREF_SCENE_H

#include "assume.h"
#include "direct3d.h"
#include "draw.h"

enum {
    BLITREF_MAX_GLYPHS = 1 << 16,  /* in one font */
    BLITREF_MAX_KERNING = 1 << 22, /* pairs in all the fonts of one scene */
};

typedef struct blitref_scene blitref_scene;

/* ---- Building a scene ---- */

/* The numbers of a game screen's two counters, as in docs/scene.md. They run by that game's rules, so
 * libblitref-core refuses a scene that has a clock. */
typedef struct blitref_clock {
    double rate; /* ticks a second; 0: the scene's, which a scene's own clock always has */
    double loop; /* the period of the loop counter; 0: `end` */
    double wait;
    double end;   /* 0: there is no clock */
    bool repeats; /* the main counter does not wait, and starts again once it has reached `end` */
} blitref_clock;

typedef enum blitref_interpolation {
    BLITREF_INTERPOLATE_EXACT,
    BLITREF_INTERPOLATE_FLOAT, /* 32-bit floats, the division first */
} blitref_interpolation;

typedef struct blitref_scene_desc {
    int32_t width, height;
    double rate;    /* ticks a second; 0: 60 */
    int64_t length; /* frames; 0: 1 + the clock's end and the hold, or else the last key's time, rounded up */
    blitref_color background;
    bool target_alpha; /* as in blitref_draw_list */
    blitref_arithmetic arithmetic;
    blitref_readings assume;
    blitref_d3d_api api; /* whose rules the sprites and elements follow */
    blitref_d3d_contract contract;
    blitref_interpolation interpolation;
    blitref_clock clock;
    int32_t hold; /* the closing starts this many ticks after the clock's `wait` */
    bool at_rest; /* elements with no held stretch take the pose that the assumption "rest" gives */
    double rest;  /* given by blitref_scene_describe: the time of the still picture, the clock's `wait` */
} blitref_scene_desc;

typedef struct blitref_sprite_desc {
    const char *name;
    blitref_texture_desc texture; /* the texels are copied */
    uint32_t same_texture_as;     /* an earlier sprite whose texture this one shares, instead */
    blitref_blend blend;
    /* The texture holds the whole picture, and the filter reads past `texture.rect`, as a GPU does in an
     * atlas. With `same_texture_as`, the rect lies in that texture. */
    bool bleed;
} blitref_sprite_desc;

/* A sprite point p lands at (x, y) + pivot + Rotate(Scale(p - pivot)). */
typedef struct blitref_pose {
    double x, y;
    double scale_x, scale_y; /* negative mirrors */
    double rotate;           /* degrees, clockwise on screen */
    blitref_color color;     /* tint and alpha */
} blitref_pose;

/* At the origin, unscaled, white and opaque. Start a pose from this: zeros are a scale and an alpha of 0. */
BLITREF_API blitref_pose blitref_pose_default(void);

enum {
    BLITREF_CURVE_LINEAR,
    BLITREF_CURVE_STEP,           /* the key holds until the next; the named easings follow this one */
    BLITREF_CURVE_BEZIER = 0x100, /* its values are x1, y1, x2 and y2, as in CSS */
    /* Its two values are the slopes at the start and at the end, in the field's own units a tick. They act on
     * each number that differs between the two keys, and in a track of one field on that field. */
    BLITREF_CURVE_HERMITE,
};

/* The way from a key to the next one that sets the same fields. */
typedef struct blitref_easing {
    uint32_t curve;
    double values[4];
} blitref_easing;

/* "linear", "step", "cubic-out" and the other names of docs/scene.md. */
BLITREF_API blitref_status blitref_easing_from_name(const char *name, blitref_easing *easing,
                                                    blitref_error *err);

enum {
    BLITREF_FIELD_X = 1 << 0,
    BLITREF_FIELD_Y = 1 << 1,
    BLITREF_FIELD_SCALE = 1 << 2,
    BLITREF_FIELD_ROTATE = 1 << 3,
    BLITREF_FIELD_YAW = 1 << 4,
    BLITREF_FIELD_PITCH = 1 << 5,
    BLITREF_FIELD_ALPHA = 1 << 6,
    BLITREF_FIELD_TINT = 1 << 7,
    BLITREF_FIELDS_POSE = (1 << 8) - 1, /* all those above */
    BLITREF_FIELD_SIZE = 1 << 8,
    BLITREF_FIELD_SPRITE = 1 << 9,
    BLITREF_FIELD_UV_OFFSET = 1 << 10,
    BLITREF_FIELD_UV_SCALE = 1 << 11,
    BLITREF_FIELDS_ALL = (1 << 12) - 1,
};

/* The keys of an element that set the same fields are a track, and tracks have no field in common. When a key
 * is read back, each field that it does not set holds its value at that time. */
typedef struct blitref_key {
    double t;
    blitref_pose pose;
    double yaw, pitch; /* degrees about the y and the x axis; see the assumption "tilt" */
    uint32_t fields;   /* those that it sets; 0: BLITREF_FIELDS_POSE */
    uint32_t sprite;   /* of a sprite element, until the next key; it is drawn with the element's state */
    double size[2];    /* of a fill or a panel, or what a sprite is stretched to, before the pose */
    double uv_offset[2], uv_scale[2]; /* the part of the sprite that is shown, in shares of its size */
    blitref_easing easing;
} blitref_key;

typedef enum blitref_element_kind {
    BLITREF_ELEMENT_SPRITE,
    BLITREF_ELEMENT_FILL,  /* a white rectangle, coloured by the tint */
    BLITREF_ELEMENT_GROUP, /* draws nothing itself; passes its transform and colour to its children */
} blitref_element_kind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): released fields keep their order */
typedef struct blitref_element_desc {
    const char *name;
    blitref_element_kind kind;
    uint32_t sprite;
    double width, height; /* of a fill */
    uint32_t parent;      /* a group that is the last element added, or an ancestor of that one */
    double pivot_x, pivot_y;
    double loop;             /* this element and its children see the time modulo this; 0: no loop */
    const blitref_key *keys; /* in ascending time; none: the default pose */
    size_t key_count;
    /* A blend with no factors means the sprite's. With no mip filter, a sprite's mipmaps are mixed linearly.
     */
    blitref_state state;
    float z;
    /* NULL, or Direct3D's states, which need an `api`. They replace all of `state` but the filter, the
     * specular colour, and a blend that is named while they do not hold ALPHABLENDENABLE. */
    const blitref_d3d_states *states;
    blitref_clock clock;   /* of a group: what its children see, instead of the clock around it */
    bool on_loop_clock;    /* its keys see the loop counter, and lead from the last back to the first */
    double zoom_x, zoom_y; /* a fixed scale of its picture or children, before the pose; 0: 1 */
    uint32_t follows;      /* as blitref_scene_follow sets it; here only an earlier element */
    /* If `clipped`: x, y, width and height in its own space, outside which neither it nor its children draw.
     * On the canvas that is the upright box around it. */
    bool clipped, shaded;
    double clip[4];
    blitref_color corners[4]; /* if `shaded`, as in blitref_quad; a text gives them to each glyph */
    blitref_mesh mesh;        /* drawn in place of the rectangle of a sprite or a fill; it is copied */
    double
        perspective; /* the eye's distance from the pivot, for yaw and pitch; 0: by the assumption "tilt" */
} blitref_element_desc;

BLITREF_API blitref_status blitref_scene_create(const blitref_scene_desc *desc, blitref_scene **scene,
                                                blitref_error *err);
BLITREF_API void blitref_scene_free(blitref_scene *scene);

/* Both copy what they are given, and leave the scene as it was on failure. `id` may be NULL.
 * Elements are added in paint order, back to front, each group before its children. */
BLITREF_API blitref_status blitref_scene_add_sprite(blitref_scene *scene, const blitref_sprite_desc *desc,
                                                    uint32_t *id, blitref_error *err);
BLITREF_API blitref_status blitref_scene_add_element(blitref_scene *scene, const blitref_element_desc *desc,
                                                     uint32_t *id, blitref_error *err);

/* A nine-slice panel of the sprite in `desc`, whose keys give its size. `margins` are the left, top, right
 * and bottom ones, in texels. It becomes a group with a child for each slice, such as "NAME.top-left". */
BLITREF_API blitref_status blitref_scene_add_panel(blitref_scene *scene, const blitref_element_desc *desc,
                                                   const int32_t margins[4], uint32_t *id,
                                                   blitref_error *err);

/* The character of the glyph that is drawn for those that a font lacks. */
#define BLITREF_MISSING_CHARACTER UINT32_MAX

typedef struct blitref_font_glyph {
    uint32_t character; /* Unicode */
    uint32_t sprite;    /* 0: it draws nothing */
    double x, y;        /* from the pen, at the top of the line, to the sprite's corner */
    double advance;
} blitref_font_glyph;

typedef struct blitref_kerning {
    uint32_t first, second;
    double amount; /* added to the advance of the first */
} blitref_kerning;

/* Of two entries for one character or one pair, the later counts. */
typedef struct blitref_font_desc {
    const char *name;
    double line_height;
    const blitref_font_glyph *glyphs;
    const blitref_kerning *kerning;
    size_t glyph_count, kerning_count;
} blitref_font_desc;

/* Fonts are numbered from 1, and copied like the rest. */
BLITREF_API blitref_status blitref_scene_add_font(blitref_scene *scene, const blitref_font_desc *desc,
                                                  uint32_t *id, blitref_error *err);

typedef enum blitref_text_align {
    BLITREF_ALIGN_LEFT,
    BLITREF_ALIGN_CENTER, /* half the width is rounded down to whole pixels */
    BLITREF_ALIGN_RIGHT,
} blitref_text_align;

typedef struct blitref_text_desc {
    const char *text; /* UTF-8; '\n' starts a line */
    uint32_t font;
    blitref_text_align align; /* which point of each line lies at the element's x */
    double spacing;           /* added between each two characters */
    double line_height;       /* 0: the font's */
} blitref_text_desc;

/* `desc` names no sprite. The text becomes a group with a child for each glyph, such as "NAME[3] 'P'". */
BLITREF_API blitref_status blitref_scene_add_text(blitref_scene *scene, const blitref_element_desc *desc,
                                                  const blitref_text_desc *text, uint32_t *id,
                                                  blitref_error *err);

/* Puts `follower` inside the transform of `leader`, whose colour, clock and zoom do not pass on. They have
 * the same parent and any paint order. There is one level: a leader follows nothing. */
BLITREF_API blitref_status blitref_scene_follow(blitref_scene *scene, uint32_t follower, uint32_t leader,
                                                blitref_error *err);

/* A view of `scene` that draws natively on a canvas of another size: each axis of every draw is scaled, and
 * no frame is resampled. Poses keep the scene's own units. The view borrows the scene, which must not change
 * or be freed before it, and cannot itself be changed or saved. Release it with blitref_scene_free. */
BLITREF_API blitref_status blitref_scene_at_size(const blitref_scene *scene, int32_t width, int32_t height,
                                                 blitref_scene **view, blitref_error *err);

/* ---- Reading it back ---- */

/* What a scene holds, with the defaults filled in. Pointers live until the scene is changed or freed.
 * An id that is not in the scene gives NULL. */
BLITREF_API blitref_scene_desc blitref_scene_describe(const blitref_scene *scene);
BLITREF_API uint32_t blitref_scene_sprite_count(const blitref_scene *scene);
BLITREF_API uint32_t blitref_scene_element_count(const blitref_scene *scene);
BLITREF_API const blitref_sprite_desc *blitref_scene_sprite(const blitref_scene *scene, uint32_t id);
BLITREF_API const blitref_element_desc *blitref_scene_element(const blitref_scene *scene, uint32_t id);
BLITREF_API const blitref_font_desc *blitref_scene_font_at(const blitref_scene *scene, uint32_t id);

/* Whether its draw lists were recorded, as a trace's are. Such a scene has no keys and no sprites. Its
 * elements name the draws, whose number and order change from frame to frame. A list that it fills keeps its
 * textures alive until the list is filled again or freed. */
BLITREF_API bool blitref_scene_is_recorded(const blitref_scene *scene);

/* The files that the scene was read from: NULL once `index` is past the last. */
BLITREF_API const char *blitref_scene_source(const blitref_scene *scene, size_t index);

/* The first element of that name. If there is none, the error suggests the nearest. */
BLITREF_API blitref_status blitref_scene_find(const blitref_scene *scene, const char *name, uint32_t *id,
                                              blitref_error *err);

/* The rule of the contract that one step of an element follows, or NULL. With `fragment`, which may be NULL,
 * it is the rule for that fragment's texel. */
BLITREF_API const blitref_d3d_rule *blitref_scene_rule(const blitref_scene *scene, uint32_t element,
                                                       const blitref_fragment *fragment,
                                                       blitref_d3d_step step);

/* ---- At a time ---- */

/* The times `first`, `first` + 1, and so on. A count of 0 means the scene's whole timeline. */
typedef struct blitref_frames {
    double first;
    int64_t count;
} blitref_frames;

/* Where an element is at some time. */
typedef struct blitref_posed {
    double t;                    /* the time that its keys see, after loops */
    blitref_pose pose;           /* what its own keys give */
    blitref_transform transform; /* to the canvas, through its parents */
    blitref_color color;         /* through its parents */
    bool tilted;                 /* it has yaw or pitch with no `perspective`, itself or through them */
    uint32_t sprite;             /* the one that it shows now, or 0 */
    double width, height;        /* before the pose; 0 for a group that is no panel */
    /* The rest is as in blitref_quad. */
    blitref_source_rect source;
    double tilt_x, tilt_y;
    bool clipped;
    blitref_box clip;
} blitref_posed;

/* Poses every element at `t`, which may be fractional. Element `id` goes to posed[id - 1]. */
BLITREF_API blitref_status blitref_scene_pose(const blitref_scene *scene, double t, blitref_posed *posed,
                                              blitref_error *err);

/* Fills `list`, which is zeroed or was filled before, with one quad for each sprite and fill element,
 * visible or not: a quad's index is the same at every time. The quads borrow the scene's textures.
 * Release the list with blitref_draw_list_free, after a failure too. */
BLITREF_API blitref_status blitref_scene_draw_list(const blitref_scene *scene, double t,
                                                   blitref_draw_list *list, blitref_error *err);

/* The sprite that one of the scene's quads shows, which keys may have changed; or NULL. */
BLITREF_API const blitref_sprite_desc *blitref_scene_quad_sprite(const blitref_scene *scene,
                                                                 const blitref_quad *quad);

/* Whether the readings of the assumption "rest" give the element different poses. `posed` is its own at the
 * scene's rest. */
BLITREF_API bool blitref_scene_rest_disputed(const blitref_scene *scene, uint32_t id,
                                             const blitref_posed *posed);

/* ---- Caveats: what a scene's picture rests on that is not known ---- */

typedef enum blitref_caveat_kind {
    BLITREF_CAVEAT_ASSUMPTION, /* drawn by a named guess */
    BLITREF_CAVEAT_UNKNOWN,    /* not drawn, or drawn with no expected value: no check can match */
} blitref_caveat_kind;

typedef struct blitref_caveat {
    blitref_caveat_kind kind;
    const char *name;  /* as `--assume` takes it */
    const char *value; /* the reading that was drawn; may be NULL */
    const char *text;  /* one sentence: what is not known, and what would settle it */
    uint32_t element;  /* 0: the whole scene; in a result, a named assumption may give one that it touched */
} blitref_caveat;

BLITREF_API blitref_status blitref_scene_add_caveat(blitref_scene *scene, const blitref_caveat *caveat,
                                                    blitref_error *err);

typedef struct blitref_caveats {
    blitref_caveat *items; /* their strings belong to the scene */
    size_t count;
    bool undetermined; /* one of them is BLITREF_CAVEAT_UNKNOWN */
} blitref_caveats;

/* Every caveat that the scene carries, whether it touches a picture or not. */
BLITREF_API blitref_status blitref_scene_all_caveats(const blitref_scene *scene, blitref_caveats *caveats,
                                                     blitref_error *err);

/* A narrower result than whole frames. */
typedef struct blitref_caveat_scope {
    blitref_box box;  /* these pixels only; all zeros: the canvas */
    bool poses;       /* poses, seen or not, and no pixels */
    uint32_t element; /* with `poses`, this element's only; 0: all */
} blitref_caveat_scope;

/* Those that touch the picture in any of `frames`: another reading could change it. `scope` may be NULL. */
BLITREF_API blitref_status blitref_scene_caveats(const blitref_scene *scene, blitref_frames frames,
                                                 const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                                 blitref_error *err);
BLITREF_API void blitref_caveats_free(blitref_caveats *caveats);

#endif
