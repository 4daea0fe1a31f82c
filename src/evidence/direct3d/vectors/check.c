/* Grading blitref's pipeline, or another implementation's results, against a file of vectors. */
#include "base/array.h"
#include "evidence/direct3d/document.h"
#include "evidence/direct3d/vectors/vector.h"
#include "formats/direct3d/states_json.h"

#include <stdlib.h>
#include <string.h>

typedef struct grading {
    const blitref_vector_options *options;
    blitref_d3d_states defaults;
    json_t *seen;    /* the ids of the vectors so far */
    json_t *results; /* from id to [rgb, depth_written]; NULL: the pipeline is graded */
    blitref_vector_report *report;
    size_t miss_capacity;
} grading;

static blitref_status read_result(const blitref_node *object, blitref_pixel_result *result,
                                  blitref_error *err) {
    const blitref_node rgb = blitref_node_field(object, "rgb"),
                       depth = blitref_node_field(object, "depth_written");
    *result = (blitref_pixel_result){-1, -1};
    BLITREF_TRY(blitref_node_require(object, "rgb", err));
    if (!json_is_null(rgb.value)) {
        const char *text = json_string_value(rgb.value);
        text = text && text[0] == '#' ? text + 1 : text;
        if (!text || strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
            return blitref_node_expected(&rgb, "\"RRGGBB\" or null", err);
        result->rgb = (int32_t)strtol(text, NULL, 16);
    }
    if (depth.value && !json_is_null(depth.value)) {
        bool written = false;
        BLITREF_TRY(blitref_node_bool(&depth, &written, err));
        result->depth_written = written;
    }
    return BLITREF_OK;
}

/* `known` holds the ids so far. */
static blitref_status read_id(const blitref_node *object, const json_t *known, const char **id,
                              blitref_error *err) {
    BLITREF_TRY(blitref_node_require(object, "id", err));
    BLITREF_TRY(BLITREF_FIELD(string, object, "id", id, err));
    return json_object_get(known, *id) ? blitref_node_fail(object, err, "the id \"%.200s\" stands twice", *id)
                                       : BLITREF_OK;
}

/* A copy of the vector file with its results replaced is a results file too, so other fields may be there. */
static blitref_status index_results(json_t *root_value, json_t *index, blitref_error *err) {
    const blitref_node root = {.value = root_value};
    const blitref_node list =
        json_is_array(root_value)
            ? root
            : blitref_node_field(&root, json_object_get(root_value, "cases") ? "cases" : "results");
    if (!json_is_array(list.value))
        return blitref_node_expected(&list, "an array of {\"id\", \"rgb\", \"depth_written\"}", err);
    for (size_t i = 0; i < json_array_size(list.value); i++) {
        const blitref_node item = blitref_node_item(&list, i);
        const char *id = NULL;
        blitref_pixel_result result;
        BLITREF_TRY(read_id(&item, index, &id, err));
        BLITREF_TRY(read_result(&item, &result, err));
        if (json_object_set_new(index, id, json_pack("[ii]", result.rgb, result.depth_written)) != 0)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

static bool agrees(blitref_pixel_result expected, blitref_pixel_result found, int64_t tolerance) {
    for (int32_t shift = 0; shift < 24; shift += 8)
        if (abs((expected.rgb >> shift & 255) - (found.rgb >> shift & 255)) > tolerance)
            return false;
    return expected.depth_written < 0 || found.depth_written < 0 ||
           expected.depth_written == found.depth_written;
}

static blitref_reading_tally *tally_of(blitref_vector_report *report, const char *assumption,
                                       const char *reading) {
    size_t i = 0;
    while (i < report->tally_count &&
           (report->tallies[i].assumption != assumption || report->tallies[i].reading != reading))
        i++;
    if (i == report->tally_count) /* the unknown cells have fewer readings in all than there are tallies */
        report->tallies[report->tally_count++] = (blitref_reading_tally){assumption, reading};
    return &report->tallies[i];
}

static blitref_status tally_readings(grading *g, const blitref_node *node, blitref_assumption_id unknown,
                                     blitref_pixel_result found, int64_t tolerance, blitref_error *err) {
    const blitref_assumption *assumption = blitref_assumption_at(unknown);
    for (size_t i = 1; assumption && found.rgb >= 0 && assumption->readings[i]; i++) {
        blitref_vector_run run;
        BLITREF_TRY(blitref_vector_draw_reading(node, &g->defaults, unknown, i, &run, err));
        if (run.result.rgb < 0)
            continue;
        blitref_reading_tally *tally = tally_of(g->report, assumption->name, assumption->readings[i]);
        ++*(agrees(run.result, found, tolerance) ? &tally->agree : &tally->disagree);
    }
    return BLITREF_OK;
}

/* An answer that the original test takes from some driver. It is for others: a reference gives the main one.
 */
static blitref_status meets_alternative(const blitref_node *node, blitref_pixel_result found, bool *meets,
                                        blitref_error *err) {
    const blitref_node list = blitref_node_field(node, "alternatives");
    for (size_t i = 0; !*meets && i < json_array_size(list.value); i++) {
        const blitref_node item = blitref_node_item(&list, i);
        blitref_pixel_result allowed;
        int64_t tolerance = 0;
        BLITREF_TRY(read_result(&item, &allowed, err));
        BLITREF_TRY(BLITREF_FIELD(integer, &item, "tolerance", 0, 255, &tolerance, err));
        *meets = allowed.rgb >= 0 && agrees(allowed, found, tolerance);
    }
    return BLITREF_OK;
}

static blitref_status add_miss(grading *g, const char *id, const char *rule, blitref_vector_miss miss,
                               blitref_error *err) {
    blitref_vector_report *report = g->report;
    ++*(miss.found.rgb < 0 ? &report->unanswered : &report->failed);
    BLITREF_TRY(BLITREF_RESERVE(report->misses, g->miss_capacity, report->miss_count + 1, err));
    miss.id = strdup(id);
    miss.rule = rule ? strdup(rule) : NULL;
    report->misses[report->miss_count++] = miss;
    return miss.id && (miss.rule || !rule) ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status grade_case(grading *g, const blitref_node *node, blitref_error *err) {
    static const char *const fields[] = {
        "id",  "api",       "file",          "test",         "rule",    "target",   "background", "draws",
        "rgb", "tolerance", "depth_written", "alternatives", "unknown", "readings", NULL};
    const char *id = NULL, *rule = NULL;
    int64_t tolerance = 0;
    blitref_vector_miss miss = {0};
    blitref_vector_run run;
    BLITREF_TRY(blitref_node_object(node, fields, err));
    BLITREF_TRY(read_id(node, g->seen, &id, err));
    if (json_object_set_new(g->seen, id, json_null()) != 0)
        return blitref_fail_memory(err);
    BLITREF_TRY(BLITREF_FIELD(string, node, "rule", &rule, err));
    BLITREF_TRY(BLITREF_FIELD(integer, node, "tolerance", 0, 255, &tolerance, err));
    BLITREF_TRY(read_result(node, &miss.expected, err));
    const blitref_scene_desc base =
        g->results ? (blitref_scene_desc){0}
                   : (blitref_scene_desc){.assume = g->options->assume, .contract = g->options->contract};
    BLITREF_TRY(blitref_vector_draw(node, &g->defaults, &base, &run, err));
    miss.tolerance = (int32_t)tolerance;
    miss.found = g->results ? (blitref_pixel_result){-1, -1} : run.result;
    if (json_object_get(g->results, id))
        json_unpack(json_object_get(g->results, id), "[ii]", &miss.found.rgb, &miss.found.depth_written);
    if (miss.expected.rgb < 0) {
        g->report->unknown++;
        return tally_readings(g, node, run.unknown, miss.found, tolerance, err);
    }
    bool passes = miss.found.rgb >= 0 && agrees(miss.expected, miss.found, tolerance);
    if (g->results && miss.found.rgb >= 0)
        BLITREF_TRY(meets_alternative(node, miss.found, &passes, err));
    g->report->passed += passes;
    g->report->no_depth += passes && miss.expected.depth_written >= 0 && miss.found.depth_written < 0;
    g->report->assumed += run.assumed && run.result.rgb >= 0;
    if (!g->results && run.unknown != BLITREF_NO_ASSUMPTION)
        miss.unknown = blitref_assumption_at(run.unknown)->name;
    return passes ? BLITREF_OK : add_miss(g, id, rule, miss, err);
}

static blitref_status grade_file(grading *g, json_t *root_value, blitref_error *err) {
    static const char *const fields[] = {"schema", "origin", "defaults", "cases", NULL};
    const blitref_node root = {.value = root_value}, cases = blitref_node_field(&root, "cases");
    int64_t schema = 1;
    size_t count = 0;
    BLITREF_TRY(blitref_node_object(&root, fields, err));
    BLITREF_TRY(BLITREF_FIELD(integer, &root, "schema", 1, 1, &schema, err));
    BLITREF_TRY(BLITREF_FIELD(states, &root, "defaults", &g->defaults, err));
    BLITREF_TRY(blitref_node_require(&root, "cases", err));
    BLITREF_TRY(blitref_node_array(&cases, &count, err));
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(&cases, i);
        BLITREF_TRY(grade_case(g, &item, err));
    }
    return BLITREF_OK;
}

static blitref_status load_results(grading *g, blitref_error *err) {
    json_t *root = NULL;
    BLITREF_TRY(blitref_document_parse(g->options->results, &root, err));
    g->results = json_object();
    const blitref_status status =
        g->results ? index_results(root, g->results, err) : blitref_fail_memory(err);
    json_decref(root);
    return blitref_locate(err, status, "%s", g->options->results->name);
}

/* Such a result most likely belongs to another file of vectors. */
static blitref_status refuse_strays(const grading *g, blitref_error *err) {
    for (void *at = json_object_iter(g->results); at; at = json_object_iter_next(g->results, at))
        if (!json_object_get(g->seen, json_object_iter_key(at)))
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s: \"%.200s\" is not a case of %s",
                                g->options->results->name, json_object_iter_key(at),
                                g->options->vectors ? g->options->vectors->name
                                                    : "the exported set; name the vector file too");
    return BLITREF_OK;
}

blitref_status blitref_vectors_check(const blitref_vector_options *options, blitref_vector_report *report,
                                     blitref_error *err) {
    *report = (blitref_vector_report){0};
    grading g = {.options = options, .seen = json_object(), .report = report};
    json_t *root = NULL;
    blitref_status status = g.seen ? BLITREF_OK : blitref_fail_memory(err);
    if (status == BLITREF_OK && !options->vectors && !options->results)
        status = blitref_fail(err, BLITREF_ERR_ARGUMENT,
                              "name a vector file or results: blitref cannot fail the vectors that it makes");
    if (status == BLITREF_OK)
        status = options->vectors ? blitref_document_parse(options->vectors, &root, err)
                                  : blitref_vector_set(&root, err);
    if (status == BLITREF_OK && options->results)
        status = load_results(&g, err);
    if (status == BLITREF_OK && (status = grade_file(&g, root, err)) != BLITREF_OK && options->vectors)
        blitref_error_prefix(err, "%s", options->vectors->name);
    if (status == BLITREF_OK)
        status = refuse_strays(&g, err);
    report->verdict = report->failed                          ? BLITREF_DIFFERS
                      : report->unanswered || !report->passed ? BLITREF_UNDETERMINED
                                                              : BLITREF_MATCH;
    json_decref(root);
    json_decref(g.seen);
    json_decref(g.results);
    if (status != BLITREF_OK)
        blitref_vector_report_free(report);
    return status;
}

void blitref_vector_report_free(blitref_vector_report *report) {
    if (!report)
        return;
    for (size_t i = 0; i < report->miss_count; i++) {
        free(report->misses[i].id);
        free(report->misses[i].rule);
    }
    free(report->misses);
    *report = (blitref_vector_report){0};
}
