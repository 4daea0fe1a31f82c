/* An emulator's self-check: its blitter draws into its own frame buffer, and blitref checks each frame
 * there, in memory. With the argument --bug the blitter ignores the blend mode, and blitref says so. */
#include <blitref.h>

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 120, SIDE = 32, TOP = 44, FRAMES = 60, BACKDROP = 96 };

/* ---- The emulator ---- */

typedef struct machine {
    uint8_t frame[HEIGHT][WIDTH][4]; /* blue, green, red, unused */
    uint8_t sprite[SIDE][SIDE][4];   /* blue, green, red, alpha */
    bool ignores_blend_mode;
} machine;

static void load_sprite(machine *m) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(m->sprite[y][x], (uint8_t[]){40, (uint8_t)(8 * y), 255, (uint8_t)(8 * x)}, 4);
}

/* The guest adds its sprite to a grey screen, two pixels further right at each tick. */
static void run_frame(machine *m, int tick) {
    memset(m->frame, BACKDROP, sizeof m->frame);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const uint8_t *texel = m->sprite[y][x];
            uint8_t *pixel = m->frame[TOP + y][2 * tick + x];
            const int kept = m->ignores_blend_mode ? 255 - texel[3] : 255;
            for (int channel = 0; channel < 3; channel++) {
                const int sum = (texel[channel] * texel[3] + pixel[channel] * kept) / 255;
                pixel[channel] = (uint8_t)(sum < 255 ? sum : 255);
            }
        }
    }
}

/* ---- The check ---- */

static void must(blitref_status status, const blitref_error *err) {
    if (status != BLITREF_OK) {
        fprintf(stderr, "%s\n", err->message);
        exit(2);
    }
}

/* What the guest asks for. */
static blitref_scene *declare(machine *m) {
    blitref_error err;
    blitref_scene *scene;
    const blitref_scene_desc screen = {
        .width = WIDTH, .height = HEIGHT, .background = {BACKDROP, BACKDROP, BACKDROP}};
    must(blitref_scene_create(&screen, &scene, &err), &err);

    const blitref_picture texels = {.image = {(uint8_t *)m->sprite, SIDE, SIDE, .format = BLITREF_BGRA}};
    const blitref_sprite_desc sprite = {.name = "flare", .texture = {&texels}, .blend = blitref_blend_add()};
    blitref_key keys[] = {{0, blitref_pose_default()}, {FRAMES, blitref_pose_default()}};
    keys[0].pose.y = keys[1].pose.y = TOP;
    keys[1].pose.x = 2 * FRAMES;
    blitref_element_desc element = {.name = "flare", .keys = keys, .key_count = 2};
    must(blitref_scene_add_sprite(scene, &sprite, &element.sprite, &err), &err);
    must(blitref_scene_add_element(scene, &element, NULL, &err), &err);
    return scene;
}

static bool frame_is_right(blitref_checker *checker, machine *m, int tick) {
    const blitref_observed frame = {.image = {(uint8_t *)m->frame, WIDTH, HEIGHT, .format = BLITREF_BGRA}};
    blitref_error err;
    blitref_check check;
    must(blitref_check_frame(checker, &frame, tick, &check, &err), &err);
    if (check.passed)
        return true;
    blitref_causes causes;
    must(blitref_diagnose(checker, &frame, tick, &causes, &err), &err);
    printf("frame %d: %s: %s\n", tick, blitref_cause_name(causes.items[0].kind), causes.items[0].sentence);
    blitref_causes_free(&causes);
    return false;
}

int main(int argc, char **argv) {
    static machine m;
    m.ignores_blend_mode = argc > 1 && strcmp(argv[1], "--bug") == 0;
    load_sprite(&m);

    blitref_error err;
    blitref_checker *checker;
    blitref_scene *scene = declare(&m);
    must(blitref_checker_create(scene, NULL, &checker, &err), &err);
    bool right = true;
    for (int tick = 0; tick < FRAMES && right; tick++) {
        run_frame(&m, tick);
        right = frame_is_right(checker, &m, tick);
    }
    if (right)
        printf("%d frames match\n", FRAMES);
    blitref_checker_free(checker);
    blitref_scene_free(scene);
    return right ? BLITREF_MATCH : BLITREF_DIFFERS;
}
