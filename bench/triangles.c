/* bench-triangles SEED: times meshes on blitref and on OpenGL ES, and prints a line of JSON for each job.
 * Both clear the canvas and set up their triangles in each frame, from vertices and textures that they
 * already hold. */
#include "port/list.h"
#include "support/random_scene.h"
#include "turns.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, SIDE = 256, MOST_SQUARES = 4000 };

/* Squares of two triangles each, at random places. */
typedef struct job {
    const char *name;
    double pixels, texels; /* along a side; no texels: no texture */
    int32_t squares;
    bool turned, colored, tilted, clipped;
    blitref_state state;
} job;

static const job jobs[] = {
    {"Vertex colours", 200, 0, 60, true, true},
    {"Vertex colours on a texture", 200, 150, 60, true, true},
    {"Repeated", 200, 2 * SIDE, 60, true, .state.sampler = {BLITREF_WRAP_REPEAT, BLITREF_WRAP_REPEAT}},
    {"Mirrored", 200, 2 * SIDE, 60, true, .state.sampler = {BLITREF_WRAP_MIRROR, BLITREF_WRAP_MIRROR}},
    {"Clipped", 200, 150, 60, true, .clipped = true},
    {"Mipmaps, trilinear", 100, SIDE, 240, true, .state.sampler.mip_filter = BLITREF_MIP_LINEAR},
    {"Perspective, trilinear", 100, SIDE, 240, true, .tilted = true,
     .state.sampler.mip_filter = BLITREF_MIP_LINEAR},
    {"Linear light", 200, 150, 60, true, .state.srgb = {true, false, true}},
    {"Glyphs of 12x12", 12, 12, MOST_SQUARES},
};

static blitref_image canvas;
static blitref_error error;

static void add_square(test_rng *rng, const job *how, blitref_vertex *out) {
    const double x = test_between(rng, 0, WIDTH), y = test_between(rng, 0, HEIGHT);
    const double angle = how->turned ? test_real(rng, 0, 6.28) : 0, c = cos(angle) * how->pixels,
                 s = sin(angle) * how->pixels;
    const double span = how->texels / SIDE,
                 start = span < 1 ? test_between(rng, 0, SIDE - (int32_t)how->texels) / (double)SIDE : 0;
    blitref_vertex corners[4];
    for (int32_t i = 0; i < 4; i++) {
        const double u = i & 1, v = i >> 1;
        corners[i] =
            (blitref_vertex){x + c * (u - 0.5) - s * (v - 0.5),
                             y + s * (u - 0.5) + c * (v - 0.5),
                             start + u * span,
                             start + v * span,
                             how->tilted ? (float)(1 + u) : 1,
                             how->colored ? test_random_color(rng) : (blitref_color){255, 255, 255, 255}};
    }
    for (int32_t i = 0; i < 6; i++)
        out[i] = corners[i < 3 ? i : i - 2];
}

static void draw_ours(const void *list) {
    const char *name = getenv("BLITREF_CPU");
    blitref_draw_options options = {.engine.threads = 1};
    if (name)
        test_require(blitref_cpu_from_name(name, &options.engine.cpu, &error), &error);
    test_require(blitref_draw(list, &canvas, &options, &error), &error);
}

static void draw_theirs(const void *list) {
    port_list_draw(list);
}

/* A driver that drew something else would make its time meaningless. */
static void check_picture(const port_list *on_gpu, const char *name) {
    static uint8_t theirs[4 * WIDTH * HEIGHT];
    port_list_read(on_gpu, &(blitref_image){theirs, WIDTH, HEIGHT});
    int64_t levels = 0;
    for (size_t i = 0; i < sizeof theirs; i++)
        levels += abs(theirs[i] - canvas.pixels[i]);
    if (levels > (int64_t)sizeof theirs)
        errx(2, "%s: the driver drew another picture", name);
}

static void time_job(test_rng *rng, const job *how, const blitref_texture *texture) {
    static blitref_vertex vertices[6 * MOST_SQUARES];
    for (int32_t i = 0; i < how->squares; i++)
        add_square(rng, how, vertices + 6 * i);
    blitref_quad quad = {how->texels > 0 ? texture : NULL,
                         .transform = {.xx = 1, .yy = 1},
                         .color = {255, 255, 255, 255},
                         .state = how->state,
                         .clipped = how->clipped,
                         .clip = {201, 99, 803, 505},
                         .mesh = {vertices, 6 * (uint32_t)how->squares}};
    quad.state.blend.color = (blitref_equation){BLITREF_FACTOR_SRC_ALPHA, BLITREF_FACTOR_INV_SRC_ALPHA};
    const blitref_draw_list list = {WIDTH,          HEIGHT,    {20, 30, 40, 255}, how->state.srgb.target,
                                    .quads = &quad, .count = 1};
    port_list *on_gpu = port_list_create(&list, true);
    bench_turn turns[] = {{draw_ours, &list}, {draw_theirs, on_gpu}};
    bench_take_turns(turns, 2);
    check_picture(on_gpu, how->name);
    port_list_free(on_gpu);
    printf("[\"%s\", %g, %g]\n", how->name, turns[0].seconds, turns[1].seconds);
}

int main(int argc, char **argv) {
    static uint8_t texels[4 * SIDE * SIDE];
    if (argc != 2)
        return 2;
    test_rng rng = {strtoull(argv[1], NULL, 10)};
    test_fill(&rng, texels, sizeof texels);
    blitref_texture *texture;
    const blitref_texture_desc desc = {&(blitref_picture){{texels, SIDE, SIDE}}, .generate_mipmaps = true};
    test_require(blitref_texture_create(&desc, &texture, &error), &error);
    test_require(blitref_image_create(WIDTH, HEIGHT, BLITREF_RGBA, &canvas, &error), &error);
    port_context_open(false);
    for (const job *how = jobs; how < jobs + sizeof jobs / sizeof *jobs; how++)
        time_job(&rng, how, texture);
    return 0;
}
