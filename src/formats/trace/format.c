/* The row of traces in the table of formats. */
#include "formats/files/file.h"
#include "formats/files/kind.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/load.h"
#include "formats/trace/calls/parser.h"
#include "formats/trace/freeze.h"
#include "formats/trace/trace.h"

enum { CACHE_BYTES = 1 << 30 };

/* Whether it begins with a whole call. */
static bool starts_as_trace(FILE *file) {
    blitref_heap heap;
    blitref_parser parser;
    if (blitref_heap_create(&heap, NULL) != BLITREF_OK)
        return false;
    blitref_parser_open(&parser, file, &heap);
    blitref_call *call = blitref_parser_next(&parser);
    const bool starts = call && call->signature->name[0];
    blitref_drop(call);
    blitref_parser_close(&parser);
    blitref_drop(heap.account);
    return starts;
}

bool blitref_is_trace(const char *path) {
    if (blitref_path_has_extension(path, ".trace"))
        return true;
    FILE *file = blitref_is_plain_file(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const bool has_magic = blitref_compression_of(file) != BLITREF_COMPRESSION_BROTLI;
    const bool named_otherwise = blitref_kind_by_name(path) || blitref_path_has_extension(path, ".json");
    const bool is_trace = (has_magic || !named_otherwise) && starts_as_trace(file);
    fclose(file);
    return is_trace;
}

static blitref_item_kind recognise(const blitref_content *content) {
    return content->path && blitref_is_trace(content->path) ? BLITREF_ITEM_SCENE : BLITREF_ITEM_OTHER;
}

static blitref_status open_trace(const blitref_screen_source *source, const blitref_load_options *options,
                                 blitref_built_screen *built, blitref_error *err) {
    *built = (blitref_built_screen){0};
    if (!blitref_is_plain_file(source->path))
        return blitref_fail(err, BLITREF_ERR_IO,
                            "%s: a trace must be a plain file, since it is read more than once",
                            source->path);
    FILE *file = fopen(source->path, "rb");
    if (!file)
        return blitref_fail_errno(err, source->path, "open");
    BLITREF_TRY(blitref_trace_read(file, source->path, options, CACHE_BYTES, &built->scene, err));
    if (!options->has_frame)
        return BLITREF_OK;
    blitref_scene *trace = built->scene;
    const blitref_status status = blitref_trace_freeze(trace, options->frame, &built->scene, err);
    blitref_scene_free(trace);
    return status;
}

static const blitref_assumption_row assumptions[] = {
    [BLITREF_TRACE_BACK_BUFFER] =
        {{"back-buffer",
          {"unknown", "kept"},
          "OpenGL does not say what a window holds after a swap, and this frame does "
          "not cover it all; clearing it first would settle it"}},
    [BLITREF_TRACE_WINDOW_SRGB] = {
        {"window-srgb",
         {"yes", "no"},
         "the program turns sRGB on in a window that it did not ask to have it; most "
         "drivers give it anyway"}}};

const blitref_format_row blitref_trace_format = {.recognise = recognise,
                                                 .open = open_trace,
                                                 .assumptions = assumptions,
                                                 .assumption_count = BLITREF_COUNT(assumptions)};
