/* bench-targets SEED: times one sprite over what a 1280x720 target holds, for each pixel format, stride and
 * direction. It prints a line of JSON for each, with the time for packed RGBA. */
#include "base/image.h"
#include "support/random_scene.h"
#include "turns.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, MOST_SIDE = 512, PADDING = 20, LAYOUTS = 9 };

typedef struct contestant {
    const blitref_draw_list *list;
    blitref_image target;
} contestant;

static blitref_error error;

static void draw(const void *context) {
    const contestant *c = context;
    test_require(
        blitref_draw(c->list, &c->target, &(blitref_draw_options){.engine.threads = 1, .keep = true}, &error),
        &error);
}

static blitref_image layout(size_t index) {
    static _Alignas(64) uint8_t pixels[(4 * WIDTH + PADDING) * HEIGHT];
    const blitref_pixel_format format = (blitref_pixel_format)(index / 3);
    const ptrdiff_t stride = WIDTH * (ptrdiff_t)blitref_pixel_bytes(format) + (index % 3 == 1 ? PADDING : 0);
    const bool bottom_up = index % 3 == 2;
    return (blitref_image){pixels + (bottom_up ? stride * (HEIGHT - 1) : 0), WIDTH, HEIGHT,
                           bottom_up ? -stride : stride, format};
}

static void time_sprite(test_rng *rng, int32_t side, double scale) {
    static const char *const formats[] = {"RGBA", "BGRA", "RGB"}, *const rows[] = {"packed", "padded",
                                                                                   "bottom-up"};
    static uint8_t texels[4 * MOST_SIDE * MOST_SIDE];
    test_fill(rng, texels, sizeof texels);
    blitref_texture *texture;
    test_require(blitref_texture_create(&(blitref_texture_desc){&(blitref_picture){{texels, side, side}}},
                                        &texture, &error),
                 &error);
    blitref_quad quad = {texture, .transform = {scale, 0, 384, 0, scale, 30}, .color = {255, 255, 255, 255}};
    const blitref_draw_list list = {WIDTH, HEIGHT, .quads = &quad, .count = 1};
    contestant contestants[LAYOUTS];
    bench_turn turns[LAYOUTS];
    for (size_t i = 0; i < LAYOUTS; i++) {
        contestants[i] = (contestant){&list, layout(i)};
        turns[i] = (bench_turn){draw, &contestants[i]};
    }
    bench_take_turns(turns, LAYOUTS);
    for (size_t i = 1; i < LAYOUTS; i++)
        printf("[\"%dx%d at %g, %s, %s\", %g, %g]\n", side, side, scale, formats[i / 3], rows[i % 3],
               turns[i].seconds, turns[0].seconds);
    blitref_texture_free(texture);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    test_rng rng = {strtoull(argv[1], NULL, 10)};
    time_sprite(&rng, 8, 1);
    time_sprite(&rng, 64, 1);
    time_sprite(&rng, MOST_SIDE, 1);
    time_sprite(&rng, MOST_SIDE, 1.3);
    return 0;
}
