/* The files of a scene: its pictures, then the document that names them. */
#include "formats/scene_file/write.h"

#include "base/engine.h"
#include "base/image.h"
#include "blitref/files.h"
#include "formats/direct3d/dds.h"
#include "formats/files/path.h"
#include "formats/files/unique.h"
#include "formats/picture/picture.h"
#include "formats/text/json_values.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_DIGITS = 15, ALL_DIGITS = 17, INDENT = 2 };

/* Whether every number in the value reads back the same from its short form. */
static bool short_form_holds(json_t *value) {
    bool holds = true;
    if (json_is_real(value)) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", SHORT_DIGITS, json_real_value(value));
        return strtod(text, NULL) == json_real_value(value);
    }
    for (size_t i = 0; holds && i < json_array_size(value); i++)
        holds = short_form_holds(json_array_get(value, i));
    for (void *at = json_object_iter(value); holds && at; at = json_object_iter_next(value, at))
        holds = short_form_holds(json_object_iter_value(at));
    return holds;
}

static bool holds_object(json_t *value) {
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (json_is_object(json_object_iter_value(at)) || holds_object(json_object_iter_value(at)))
            return true;
    json_t *first = json_array_get(value, 0);
    return json_is_object(first) || (first && holds_object(first));
}

static void append_line(blitref_buffer *text, json_t *value) {
    const size_t digits = short_form_holds(value) ? SHORT_DIGITS : ALL_DIGITS;
    blitref_append_json(text, value, JSON_REAL_PRECISION(digits));
}

/* A line for each key and each sprite, where Jansson would give one to each number. */
static void append_value(blitref_buffer *text, json_t *value, int depth) {
    if (!holds_object(value)) {
        append_line(text, value);
        return;
    }
    const bool array = json_is_array(value);
    void *at = json_object_iter(value);
    for (size_t i = 0; at || i < json_array_size(value); i++, at = json_object_iter_next(value, at)) {
        blitref_appendf(text, "%c\n%*s", i ? ',' : array ? '[' : '{', (depth + 1) * INDENT, "");
        if (!array) {
            json_t *key = json_string(json_object_iter_key(at));
            append_line(text, key);
            json_decref(key);
            blitref_appendf(text, ": ");
        }
        append_value(text, array ? json_array_get(value, i) : json_object_iter_value(at), depth + 1);
    }
    blitref_appendf(text, "\n%*s%c", depth * INDENT, "", array ? ']' : '}');
}

blitref_status blitref_document_put(const char *path, json_t *document, blitref_put_mode mode,
                                    blitref_error *err) {
    blitref_buffer text = {0};
    append_value(&text, document, 0);
    blitref_appendf(&text, "\n");
    json_decref(document);
    return blitref_file_put(path, &text, mode, err);
}

blitref_status blitref_document_write(const char *path, json_t *document, blitref_error *err) {
    const blitref_status status = blitref_output_check_kind(path, BLITREF_OUTPUT_SCENE, err);
    if (status == BLITREF_OK)
        return blitref_document_put(path, document, BLITREF_PUT_WRITE, err);
    json_decref(document);
    return status;
}

typedef struct writer {
    const blitref_scene *scene;
    const char **files; /* of each sprite, from the scene file's folder */
    char **paths;       /* of each picture that is written here; else NULL */
    blitref_put_mode mode;
} writer;

/* A PNG holds neither raw texels nor a fourth byte that the rules of an API may yet make alpha. */
static bool needs_dds(const blitref_scene *scene, const blitref_picture *picture) {
    if (blitref_picture_is_paletted(picture))
        return blitref_scene_describe(scene).api && (picture->raw || picture->raw_palette);
    return picture->raw != NULL;
}

static blitref_status name_pictures(const writer *w, const blitref_scene_output *output, json_t *taken,
                                    size_t *pictures, blitref_error *err) {
    const char *path = output->path;
    const size_t stem = strlen(path) - (blitref_path_has_extension(path, ".json") ? strlen(".json") : 0);
    for (uint32_t i = 0; i < blitref_scene_sprite_count(w->scene); i++) {
        const blitref_sprite_desc *sprite = blitref_scene_sprite(w->scene, i + 1);
        if (w->scene->sprites[i].is_slice)
            continue;
        w->files[i] = output->files ? output->files[i] : NULL;
        if (!w->files[i] && sprite->same_texture_as)
            w->files[i] = w->files[sprite->same_texture_as - 1];
        if (w->files[i])
            continue;
        char *name = blitref_unique_stem(taken, sprite->name, false);
        w->paths[i] = name ? blitref_format("%.*s.sprites/%s.%s", (int)stem, path, name,
                                            needs_dds(w->scene, sprite->texture.picture) ? "dds" : "png")
                           : NULL;
        free(name);
        if (!w->paths[i])
            return blitref_fail_memory(err);
        w->files[i] = w->paths[i] + (blitref_path_name(path) - path);
        BLITREF_TRY(blitref_guard_check(output->inputs, w->paths[i], err));
        ++*pictures;
    }
    return blitref_guard_check(output->inputs, path, err);
}

static blitref_status write_picture(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const writer *w = context;
    const blitref_picture *picture = blitref_scene_sprite(w->scene, (uint32_t)index + 1)->texture.picture;
    if (!w->paths[index])
        return BLITREF_OK;
    if (!needs_dds(w->scene, picture))
        return blitref_picture_put(w->paths[index], picture, w->mode, err);
    blitref_buffer dds = blitref_dds_encode(picture);
    return blitref_file_put(w->paths[index], &dds, w->mode, err);
}

blitref_status blitref_scene_write(const blitref_scene *scene, const blitref_scene_output *output,
                                   size_t *pictures, blitref_error *err) {
    if (blitref_scene_is_recorded(scene))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%s: a trace is saved a frame at a time; name one with -t",
                            blitref_scene_source(scene, 0));
    const size_t count = blitref_scene_sprite_count(scene);
    writer w = {scene, calloc(count + 1, sizeof *w.files), calloc(count + 1, sizeof *w.paths),
                output->pictures};
    json_t *taken = json_object(), *document = NULL;
    *pictures = 0;
    blitref_status status =
        w.files && w.paths ? name_pictures(&w, output, taken, pictures, err) : blitref_fail_memory(err);
    if (status == BLITREF_OK) {
        status = blitref_scene_document(scene, w.files, &document, err);
        status = blitref_locate(err, status, "%s", output->path);
    }
    if (status == BLITREF_OK)
        status = blitref_parallel_for(count, output->threads, write_picture, &w, NULL, err);
    if (status == BLITREF_OK)
        status = blitref_document_put(output->path, json_incref(document), output->document, err);
    for (size_t i = 0; w.paths && i < count; i++)
        free(w.paths[i]);
    free(w.paths);
    free(w.files);
    json_decref(taken);
    json_decref(document);
    return status;
}

blitref_status blitref_scene_save(const blitref_scene *scene, const char *path, const blitref_engine *engine,
                                  blitref_error *err) {
    blitref_engine resolved;
    BLITREF_TRY(blitref_engine_resolve(engine, &resolved, err));
    BLITREF_TRY(blitref_output_check_kind(path, BLITREF_OUTPUT_SCENE, err));
    json_t *inputs = json_object();
    size_t pictures;
    blitref_status status = blitref_guard_add_sources(inputs, scene, err);
    if (status == BLITREF_OK)
        status = blitref_scene_write(scene, &(blitref_scene_output){path, NULL, inputs, resolved.threads},
                                     &pictures, err);
    json_decref(inputs);
    return status;
}
