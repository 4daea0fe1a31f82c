/* bench-check SCENE CAPTURE T: prints as JSON the seconds that the library's calls take on one thread, with
 * the capture in memory. */
#include <blitref.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

typedef struct setting {
    blitref_scene *scene;
    blitref_checker *checker;
    blitref_picture capture;
    blitref_image target;
    blitref_draw_list list;
    double t;
    blitref_error err;
} setting;

static blitref_status render(setting *s) {
    const blitref_status status = blitref_scene_draw_list(s->scene, s->t, &s->list, &s->err);
    return status ? status
                  : blitref_draw(&s->list, &s->target, &(blitref_draw_options){{.threads = 1}}, &s->err);
}

static blitref_status check(setting *s) {
    blitref_check result;
    return blitref_check_frame(s->checker, &(blitref_observed){s->capture.image}, s->t, &result, &s->err);
}

static blitref_status diagnose(setting *s) {
    blitref_causes causes;
    const blitref_status status =
        blitref_diagnose(s->checker, &(blitref_observed){s->capture.image}, s->t, &causes, &s->err);
    blitref_causes_free(&causes);
    return status;
}

static blitref_status find_blind_spots(setting *s) {
    blitref_blind_spots spots;
    const blitref_status status = blitref_find_blind_spots(s->checker, NULL, s->t, &spots, &s->err);
    blitref_blind_spots_free(&spots);
    return status;
}

static void require(const setting *s, blitref_status status) {
    if (status == BLITREF_OK)
        return;
    fprintf(stderr, "%s\n", s->err.message);
    exit(2);
}

static double fastest(setting *s, blitref_status (*work)(setting *)) {
    double best = INFINITY;
    const double end = omp_get_wtime() + 0.2;
    for (int32_t round = 0; round < 3 || omp_get_wtime() < end; round++) {
        const double start = omp_get_wtime();
        require(s, work(s));
        best = fmin(best, omp_get_wtime() - start);
    }
    return best;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    setting s = {.t = strtod(argv[3], NULL)};
    require(&s, blitref_scene_load(argv[1], NULL, &s.scene, &s.err));
    require(&s, blitref_picture_load(argv[2], &s.capture, &s.err));
    require(&s, blitref_image_create(s.capture.image.width, s.capture.image.height, BLITREF_RGBA, &s.target,
                                     &s.err));
    require(&s, blitref_checker_create(s.scene, &(blitref_verify_options){.engine.threads = 1}, &s.checker,
                                       &s.err));
    printf("{\"render\": %g, ", fastest(&s, render));
    printf("\"check\": %g, ", fastest(&s, check));
    printf("\"diagnose\": %g, ", fastest(&s, diagnose));
    printf("\"blind_spots\": %g}\n", fastest(&s, find_blind_spots));
    return 0;
}
