/* bench-drawing SCENE FOLDER: times each renderer on frames of the scene, drawn whole and over what the
 * canvas holds. It prints the quads, for Skia, and then for each line on standard input one round's seconds a
 * frame, both as JSON. Into the folder go the textures, and each renderer's last frame, to show that it drew
 * the same. */
#include "peer.h"

#include "base/array.h"
#include "base/image.h"

#include <jansson.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const double round_seconds = 0.01;

static blitref_image canvas, copied;
static blitref_error err;

static void draw_with(const blitref_draw_list *list, blitref_engine engine) {
    blitref_image target = canvas;
    target.format = BLITREF_RGBA;
    bench_require(blitref_draw(list, &target, &(blitref_draw_options){engine, .keep = true}, &err), &err);
}

static void draw_one_thread(const blitref_draw_list *list) {
    const char *name = getenv("BLITREF_CPU");
    blitref_cpu cpu = BLITREF_CPU_AUTO;
    if (name)
        bench_require(blitref_cpu_from_name(name, &cpu, &err), &err);
    draw_with(list, (blitref_engine){cpu, 1});
}

static void draw_two_threads(const blitref_draw_list *list) {
    draw_with(list, (blitref_engine){.threads = 2});
}

static void draw_avx2(const blitref_draw_list *list) {
    draw_with(list, (blitref_engine){
                        blitref_cpu_available(BLITREF_CPU_AVX2) ? BLITREF_CPU_AVX2 : BLITREF_CPU_AUTO, 1});
}

static void prepare_copy(const blitref_draw_list *list, const blitref_image *to) {
    (void)to;
    const blitref_box box = blitref_quad_box(list, &list->quads[0]);
    bench_require(blitref_image_create(box.width, box.height, BLITREF_BGRA, &copied, &err), &err);
    memset(copied.pixels, 1, (size_t)(copied.stride * copied.height));
}

/* The first quad's box, a row at a time. */
static void draw_copy(const blitref_draw_list *list) {
    const blitref_image part = blitref_image_part(&canvas, blitref_quad_box(list, &list->quads[0]));
    blitref_image_convert(&part, &copied);
}

static void save(const char *folder, const char *name, size_t number, blitref_image image) {
    char *path = blitref_format("%s/%s-%zu.png", folder, name, number);
    bench_require(blitref_picture_save(path, &(blitref_picture){image}, &err), &err);
    free(path);
}

static void save_last_frame(const bench_peer *peer, const blitref_draw_list *list, const char *folder) {
    blitref_image frame = canvas;
    frame.format = peer->prepare ? BLITREF_BGRA : BLITREF_RGBA;
    for (ptrdiff_t i = 0; i < canvas.stride * canvas.height; i++)
        canvas.pixels[i] = i % 4 == 3 ? 255 : 0;
    peer->draw(list);
    save(folder, peer->name, 0, frame);
}

static json_t *quads_json(const blitref_draw_list *list) {
    json_t *quads = json_array();
    for (const blitref_quad *quad = list->quads; quad < list->quads + list->count; quad++) {
        const blitref_transform *m = &quad->transform;
        json_array_append_new(
            quads, json_pack("{s:[ffffff], s:i, s:b, s:b}", "matrix", m->xx, m->yx, m->xy, m->yy, m->x, m->y,
                             "alpha", quad->color.a, "add",
                             blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_ADD, "smooth",
                             quad->state.filter == BLITREF_FILTER_BILINEAR && !bench_is_one_to_one(quad)));
    }
    return quads;
}

static double seconds_a_frame(const bench_peer *peer, const blitref_draw_list *lists, size_t frames) {
    peer->draw(&lists[0]);
    const double start = omp_get_wtime();
    size_t drawn = 0;
    do
        peer->draw(&lists[drawn++ % frames]);
    while (drawn % frames || omp_get_wtime() - start < round_seconds);
    return (omp_get_wtime() - start) / (double)drawn;
}

static void print_line(json_t *value) {
    json_dumpf(value, stdout, 0);
    json_decref(value);
    puts("");
    fflush(stdout);
}

static void time_peers(const blitref_draw_list *lists, size_t frames, json_t *quads, const char *folder) {
    const bench_peer peers[] = {
        {"blitref", NULL, draw_one_thread}, {"two threads", NULL, draw_two_threads}, bench_pixman,
        {"AVX2", NULL, draw_avx2},          {"memcpy", prepare_copy, draw_copy},     bench_sdl};
    for (size_t i = 0; i < BLITREF_COUNT(peers); i++) {
        if (peers[i].prepare)
            peers[i].prepare(&lists[0], &canvas);
        save_last_frame(&peers[i], &lists[frames - 1], folder);
    }
    print_line(quads);
    while (getchar() != EOF) {
        json_t *seconds = json_object();
        for (size_t i = 0; i < BLITREF_COUNT(peers); i++)
            json_object_set_new(seconds, peers[i].name, json_real(seconds_a_frame(&peers[i], lists, frames)));
        print_line(seconds);
    }
}

int main(int argc, char **argv) {
    blitref_scene *scene;
    if (argc != 3)
        return 2;
    bench_require(blitref_scene_load(argv[1], NULL, &scene, &err), &err);
    if (blitref_scene_element_count(scene) > BENCH_MAX_QUADS)
        return 2;
    /* Eight frames, spread over the timeline. */
    enum { MOST_FRAMES = 8 };
    static blitref_draw_list lists[MOST_FRAMES];
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const size_t frames = (size_t)blitref_clamp(desc.length, 1, MOST_FRAMES);
    json_t *quads = json_array();
    for (size_t i = 0; i < frames; i++) {
        const int64_t tick = desc.length * (int64_t)(2 * i + 1) / (int64_t)(2 * frames);
        bench_require(blitref_scene_draw_list(scene, (double)tick, &lists[i], &err), &err);
        json_array_append_new(quads, quads_json(&lists[i]));
    }
    for (size_t i = 0; i < lists[0].count; i++) {
        blitref_image texels = bench_texels(&lists[0].quads[i], false);
        save(argv[2], "texture", i, texels);
        blitref_image_free(&texels);
    }
    const size_t stride = 4 * (size_t)desc.width;
    canvas = (blitref_image){aligned_alloc(64, stride * (size_t)desc.height), desc.width, desc.height,
                             (ptrdiff_t)stride, BLITREF_BGRA};
    time_peers(lists, frames, quads, argv[2]);
    return 0;
}
