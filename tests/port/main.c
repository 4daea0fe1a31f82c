/* The port's command line. */
#include "port.h"

#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: gles-port SCENE [-t T | --frames A:B] -o OUT [-m MISTAKE]... [options]\n"
    "       gles-port --batch [--hardware]\n\n"
    "  -o OUT          x.png for one frame; any other name, or -, gets raw RGB\n"
    "  -m MISTAKE      such as blend=over@:add, offset=2,-1@logo or gamma=1.2\n"
    "  --frames A:B    frames A to B inclusive\n"
    "  --speed X       frame N shows the time N * X\n"
    "  --every N       the time advances only on every Nth tick\n"
    "  --float-color   correct: tint and alpha are not rounded to 8 bits\n"
    "  --straight      correct: the blender multiplies by alpha, not the shader\n"
    "  --y-down        correct: draws upside down, and reads back without a flip\n"
    "  --hardware      a GPU, not llvmpipe\n"
    "  --batch         prints the renderer's name, then reads a line of tab-separated arguments\n"
    "                  for each job and answers \"done\"";

typedef struct job {
    port port;
    const char *scene, *output;
    float first, last, speed, every;
    bool batch, hardware;
} job;

void *port_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        errx(2, "out of memory");
    return memory;
}

static float number(const char *text) {
    char *end = NULL;
    const float value = text ? strtof(text, &end) : 0;
    if (!text || end == text || *end)
        errx(2, "expected a number, found \"%s\"", text ? text : "");
    return value;
}

static job parse(int count, char **words) {
    static const struct option options[] = {
        {"frames", required_argument, NULL, 'f'}, {"speed", required_argument, NULL, 's'},
        {"every", required_argument, NULL, 'e'},  {"float-color", no_argument, NULL, 'F'},
        {"straight", no_argument, NULL, 'S'},     {"y-down", no_argument, NULL, 'Y'},
        {"hardware", no_argument, NULL, 'H'},     {"batch", no_argument, NULL, 'B'},
        {"help", no_argument, NULL, 'h'},         {0},
    };
    job parsed = {.speed = 1};
    optind = 0;
    for (int option; (option = getopt_long(count, words, "t:o:m:h", options, NULL)) != -1;) {
        char *value = optarg;
        switch (option) {
        case 't':
            parsed.first = parsed.last = number(value);
            break;
        case 'f':
            parsed.first = number(strsep(&value, ":"));
            parsed.last = number(value);
            break;
        case 'o':
            parsed.output = value;
            break;
        case 'm':
            port_mistakes_add(&parsed.port.mistakes, value);
            break;
        case 's':
            parsed.speed = number(value);
            break;
        case 'e':
            parsed.every = number(value);
            break;
        case 'h':
            puts(usage);
            port_mistakes_print_help();
            exit(0);
        case '?':
            exit(2);
        default:
            parsed.port.style.float_color |= option == 'F';
            parsed.port.style.straight |= option == 'S';
            parsed.port.style.y_down |= option == 'Y';
            parsed.hardware |= option == 'H';
            parsed.batch |= option == 'B';
        }
    }
    parsed.scene = optind + 1 == count ? words[optind] : NULL;
    return parsed;
}

static float time_of(const job *work, float frame) {
    const float t = frame * work->speed;
    return work->every > 0 ? floorf(t / work->every) * work->every : t;
}

static void write_png(const job *work, port_canvas *canvas) {
    if (work->last != work->first)
        errx(2, "%s: a PNG holds one frame", work->output);
    port_canvas_draw(canvas, time_of(work, work->first));
    blitref_error error;
    if (blitref_picture_save(work->output, &(blitref_picture){.image = canvas->frame}, &error) != BLITREF_OK)
        errx(2, "%s", error.message);
}

static void write_raw(const job *work, port_canvas *canvas) {
    FILE *stream = strcmp(work->output, "-") == 0 ? stdout : fopen(work->output, "wb");
    if (!stream)
        err(2, "%s", work->output);
    const blitref_image *frame = &canvas->frame;
    for (int32_t i = 0; i <= (int32_t)(work->last - work->first); i++) {
        port_canvas_draw(canvas, time_of(work, work->first + (float)i));
        if (fwrite(frame->pixels, 3 * (size_t)frame->width * (size_t)frame->height, 1, stream) != 1)
            err(2, "%s", work->output);
    }
    if (stream == stdout ? fflush(stream) : fclose(stream))
        err(2, "%s", work->output);
}

static void run(job work, GLuint program) {
    if (!work.scene || !work.output)
        errx(2, "name one scene and an output; --help says how");
    blitref_scene *scene = NULL;
    blitref_error error;
    if (blitref_scene_load(work.scene, &(blitref_load_options){.engine.threads = 1}, &scene, &error) !=
        BLITREF_OK)
        errx(2, "%s", error.message);
    port_mistakes_check_targets(&work.port.mistakes, scene);
    work.port.scene = scene;

    port_canvas canvas = port_canvas_create(&work.port, program);
    const char *extension = strrchr(work.output, '.');
    if (extension && strcmp(extension, ".png") == 0)
        write_png(&work, &canvas);
    else
        write_raw(&work, &canvas);
    port_canvas_free(&canvas);
    blitref_scene_free(scene);
}

static void serve(char *name, GLuint program) {
    enum { MAX_WORDS = 64 };
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%s, %s\n", (const char *)glGetString(GL_RENDERER), (const char *)glGetString(GL_VERSION));
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        char *words[MAX_WORDS + 1] = {name};
        int count = 1;
        for (char *rest = line; rest; count++) {
            if (count == MAX_WORDS)
                errx(2, "more than %d arguments", MAX_WORDS);
            words[count] = strsep(&rest, "\t");
        }
        run(parse(count, words), program);
        puts("done");
    }
    free(line);
}

int main(int argc, char **argv) {
    const job first = parse(argc, argv);
    const GLuint program = port_device_open(first.hardware);
    if (first.batch)
        serve(argv[0], program);
    else
        run(first, program);
    return 0;
}
