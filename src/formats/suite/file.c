/* The suite file. */
#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/scene_file/read.h"
#include "formats/suite/suite.h"
#include "formats/text/json.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct suite_reader {
    blitref_suite *suite;
    const char *path;
    json_t *listings;
} suite_reader;

static const char *const case_fields[] = {
    "name",   "scene", "reference", "capture",  "t",      "exact",  "tolerance", "outliers", "mask",
    "crop",   "alpha", "undo",      "viewport", "resize", "rate",   "hold",      "names",    "assume",
    "expect", "cause", "element",   "reason",   "ticks",  "accept", NULL};

static blitref_status read_text(const suite_reader *reader, const blitref_node *object, const char *field,
                                const char **text, blitref_error *err) {
    const char *written = NULL;
    BLITREF_TRY(BLITREF_FIELD(string, object, field, &written, err));
    return written ? blitref_suite_keep(reader->suite, strdup(written), text, err) : BLITREF_OK;
}

static blitref_status read_path(const suite_reader *reader, const blitref_node *object, const char *field,
                                const char **path, blitref_error *err) {
    const blitref_node node = blitref_node_field(object, field);
    const char *written = NULL;
    BLITREF_TRY(blitref_node_string(&node, &written, err));
    if (!written)
        return BLITREF_OK;
    if (!*written)
        return blitref_node_expected(&node, "a path", err);
    char *resolved = NULL;
    BLITREF_TRY(blitref_node_locate(
        &node, blitref_path_resolve_among(reader->listings, reader->path, written, &resolved, err), err));
    return blitref_suite_keep(reader->suite, resolved, path, err);
}

static blitref_status read_box(const blitref_node *object, const char *field, blitref_box *box,
                               blitref_error *err) {
    const blitref_node node = blitref_node_field(object, field);
    int64_t values[4] = {box->x, box->y, box->width, box->height};
    BLITREF_TRY(blitref_node_integers(&node, 4, 0, BLITREF_MAX_SIDE, values, err));
    if (node.value && (!values[2] || !values[3]))
        return blitref_node_fail(&node, err, "the width and the height must be at least 1");
    *box = (blitref_box){(int32_t)values[0], (int32_t)values[1], (int32_t)values[2], (int32_t)values[3]};
    return BLITREF_OK;
}

static blitref_status read_ticks(const blitref_node *object, blitref_frames *ticks, blitref_error *err) {
    const blitref_node node = blitref_node_field(object, "ticks");
    int64_t ends[2] = {0};
    BLITREF_TRY(blitref_node_integers(&node, 2, 0, BLITREF_MAX_TICK, ends, err));
    if (ends[1] < ends[0])
        return blitref_node_fail(&node, err, "the last tick is before the first");
    *ticks = node.value ? (blitref_frames){(double)ends[0], ends[1] - ends[0] + 1} : *ticks;
    return BLITREF_OK;
}

/* A list of names, or one string as on the command line. It replaces the default. */
static blitref_status read_accept(const blitref_node *object, blitref_cause_set *accept, blitref_error *err) {
    const blitref_node node = blitref_node_field(object, "accept");
    const bool is_list = !json_is_string(node.value);
    size_t count = 1;
    if (!node.value)
        return BLITREF_OK;
    BLITREF_TRY(is_list ? blitref_node_array(&node, &count, err) : BLITREF_OK);
    *accept = 0;
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = is_list ? blitref_node_item(&node, i) : node;
        const char *names = "";
        BLITREF_TRY(blitref_node_string(&item, &names, err));
        if (blitref_conventions_parse(names, accept, err) != BLITREF_OK)
            return blitref_node_locate(&item, BLITREF_ERR_FORMAT, err);
    }
    return BLITREF_OK;
}

static blitref_status read_comparison(const suite_reader *reader, const blitref_node *node,
                                      blitref_case *item, blitref_error *err) {
    int64_t tolerance = item->compare.tolerance;
    BLITREF_TRY(BLITREF_FIELD(integer, node, "tolerance", 0, 255, &tolerance, err));
    item->compare.tolerance = (int32_t)tolerance;
    BLITREF_TRY(BLITREF_FIELD(integer, node, "outliers", 0, INT32_MAX, &item->compare.outliers, err));
    BLITREF_TRY(read_path(reader, node, "mask", &item->mask, err));
    BLITREF_TRY(read_box(node, "crop", &item->compare.crop, err));
    BLITREF_TRY(BLITREF_FIELD(bool, node, "alpha", &item->compare.alpha, err));
    BLITREF_TRY(BLITREF_FIELD(bool, node, "exact", &item->exact, err));
    BLITREF_TRY(read_accept(node, &item->compare.accept, err));
    BLITREF_TRY(BLITREF_FIELD(bool, node, "undo", &item->undo, err));
    BLITREF_TRY(read_box(node, "viewport", &item->saved.viewport, err));
    BLITREF_TRY(BLITREF_FIELD(bool, node, "resize", &item->saved.resize, err));
    BLITREF_TRY(read_ticks(node, &item->ticks, err));
    return BLITREF_FIELD(number, node, "rate", 0, BLITREF_MAX_FRAME_RATE, &item->rate, err);
}

static blitref_status read_time(const blitref_node *object, blitref_case *item, blitref_error *err) {
    const blitref_node node = blitref_node_field(object, "t");
    if (!node.value)
        return BLITREF_OK;
    item->has_time = json_is_number(node.value);
    item->load.at_rest = json_is_string(node.value) && strcasecmp(json_string_value(node.value), "rest") == 0;
    if (item->has_time)
        return blitref_node_number(&node, -BLITREF_MAX_TICK, BLITREF_MAX_TICK, &item->time, err);
    if (item->load.at_rest || json_is_null(node.value))
        return BLITREF_OK;
    return blitref_node_expected(&node, "a tick, \"rest\" or null", err);
}

static blitref_status read_scene_options(const suite_reader *reader, const blitref_node *node,
                                         blitref_case *item, blitref_error *err) {
    int64_t hold = item->load.hold;
    BLITREF_TRY(BLITREF_FIELD(integer, node, "hold", 0, BLITREF_MAX_TICK, &hold, err));
    item->load.hold = (int32_t)hold;
    BLITREF_TRY(read_path(reader, node, "names", &item->load.names, err));
    BLITREF_TRY(blitref_read_readings(node, &item->load.assume, err));
    return read_time(node, item, err);
}

static blitref_status read_expectation(const suite_reader *reader, const blitref_node *node,
                                       blitref_case *item, blitref_error *err) {
    const char *const verdicts[] = {[BLITREF_MATCH] = blitref_verdict_name(BLITREF_MATCH),
                                    [BLITREF_DIFFERS] = blitref_verdict_name(BLITREF_DIFFERS),
                                    [BLITREF_UNDETERMINED] = blitref_verdict_name(BLITREF_UNDETERMINED)};
    BLITREF_TRY(read_text(reader, node, "cause", &item->cause, err));
    BLITREF_TRY(read_text(reader, node, "element", &item->element, err));
    BLITREF_TRY(read_text(reader, node, "reason", &item->reason, err));
    const bool names_cause = item->cause || item->element;
    size_t expect = names_cause ? BLITREF_DIFFERS : item->expect;
    BLITREF_TRY(BLITREF_FIELD(choice, node, "expect", verdicts, BLITREF_COUNT(verdicts), &expect, err));
    item->expect = (blitref_verdict)expect;
    if (names_cause && item->expect != BLITREF_DIFFERS)
        return blitref_node_fail(node, err, "a case with a \"cause\" or an \"element\" expects \"differs\"");
    return BLITREF_OK;
}

/* Over what `item` holds already. */
static blitref_status read_fields(const suite_reader *reader, const blitref_node *node, blitref_case *item,
                                  blitref_error *err) {
    BLITREF_TRY(blitref_node_object(node, case_fields, err));
    const bool has_scene = json_object_get(node->value, "scene"),
               has_reference = json_object_get(node->value, "reference");
    if (has_scene && has_reference)
        return blitref_node_fail(node, err,
                                 "give a \"scene\" to verify or a \"reference\" to diff, not both");
    if (has_scene || has_reference)
        item->scene = item->reference = NULL;
    BLITREF_TRY(read_text(reader, node, "name", &item->name, err));
    BLITREF_TRY(read_path(reader, node, "scene", &item->scene, err));
    BLITREF_TRY(read_path(reader, node, "reference", &item->reference, err));
    BLITREF_TRY(read_path(reader, node, "capture", &item->capture, err));
    BLITREF_TRY(read_comparison(reader, node, item, err));
    BLITREF_TRY(read_scene_options(reader, node, item, err));
    return read_expectation(reader, node, item, err);
}

/* A field that the case's kind would pass over in silence. */
static blitref_status refuse_unused(const blitref_node *node, const blitref_case *item, blitref_error *err) {
    static const char *const verify_only[] = {"t",     "exact",   "hold",   "names", "assume",
                                              "cause", "element", "accept", NULL};
    static const char *const diff_only[] = {"alpha", "undo", NULL};
    for (const char *const *field = item->scene ? diff_only : verify_only; *field; field++) {
        const blitref_node given = blitref_node_field(node, *field);
        if (given.value)
            return blitref_node_fail(&given, err, "only a case with a \"%s\" has this",
                                     item->scene ? "reference" : "scene");
    }
    return BLITREF_OK;
}

static blitref_status read_case(const suite_reader *reader, const blitref_node *node, blitref_case item,
                                blitref_error *err) {
    BLITREF_TRY(read_fields(reader, node, &item, err));
    if (!item.scene && !item.reference)
        return blitref_node_fail(node, err, "a case needs a \"scene\" to verify or a \"reference\" to diff");
    if (!item.capture)
        BLITREF_TRY(blitref_node_require(node, "capture", err));
    BLITREF_TRY(refuse_unused(node, &item, err));
    if (!item.name)
        BLITREF_TRY(read_text(reader, node, "capture", &item.name, err));
    if (!item.name)
        item.name = item.capture;
    return blitref_suite_add(reader->suite, &item, err);
}

static blitref_status read_suite(const suite_reader *reader, const blitref_node *root, blitref_case defaults,
                                 blitref_error *err) {
    static const char *const fields[] = {"$schema", "defaults", "cases", NULL};
    blitref_node cases = *root;
    if (!json_is_array(root->value)) {
        if (json_object_get(root->value, "blitref"))
            return blitref_fail(err, BLITREF_ERR_FORMAT,
                                "this is a scene, not a suite; give a folder of captures after it");
        BLITREF_TRY(blitref_node_object(root, fields, err));
        BLITREF_TRY(blitref_node_require(root, "cases", err));
        const blitref_node shared = blitref_node_field(root, "defaults");
        if (shared.value)
            BLITREF_TRY(read_fields(reader, &shared, &defaults, err));
        cases = blitref_node_field(root, "cases");
    }
    size_t count = 0;
    BLITREF_TRY(blitref_node_array(&cases, &count, err));
    if (!count)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the suite is empty: with no case it could not fail");
    BLITREF_TRY(blitref_suite_check_count(count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(&cases, i);
        BLITREF_TRY(read_case(reader, &item, defaults, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_suite_parse(const char *text, size_t size, const char *path,
                                   const blitref_case *defaults, blitref_suite *suite, blitref_error *err) {
    BLITREF_TRY(blitref_suite_start(suite, err));
    json_t *root = NULL, *listings = json_object();
    blitref_status status = blitref_json_parse(text, size, &root, err);
    if (status == BLITREF_OK)
        status = read_suite(&(suite_reader){suite, path, listings}, &(blitref_node){.value = root},
                            defaults ? *defaults : (blitref_case){0}, err);
    json_decref(root);
    json_decref(listings);
    if (status != BLITREF_OK)
        blitref_suite_free(suite);
    return path ? blitref_locate(err, status, "%s", path) : status;
}

blitref_status blitref_suite_load(const char *path, const blitref_case *defaults, blitref_suite *suite,
                                  blitref_error *err) {
    *suite = (blitref_suite){0};
    blitref_buffer text;
    BLITREF_TRY(blitref_file_read(path, BLITREF_MAX_JSON_BYTES, &text, err));
    const blitref_status status = blitref_suite_parse(text.data, text.size, path, defaults, suite, err);
    free(text.data);
    return status;
}
