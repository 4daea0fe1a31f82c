/* Checking one receipt, which is data from a stranger. */
#include "evidence/receipt/receipt.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/text/json.h"

#include <stdlib.h>
#include <string.h>

enum { NAMED_REASONS = 4 };

typedef struct auditor {
    const char *path;
    json_t *hashes;
    blitref_node root;
    const char *command;
    blitref_argument *arguments;
    char **paths; /* for each argument, its path from the working folder, or NULL */
    size_t argument_count;
    blitref_buffer stale;
    size_t reasons;
} auditor;

static void add_reason(auditor *a, const char *before, const char *name, const char *after) {
    if (a->reasons++ < NAMED_REASONS)
        blitref_appendf(&a->stale, "%s%s%.200s%s", a->stale.size ? "; " : "", before, name, after);
    else if (a->reasons == NAMED_REASONS + 1)
        blitref_appendf(&a->stale, "; and more");
}

static blitref_status read_argument(auditor *a, const blitref_node *node, size_t i, blitref_error *err) {
    blitref_argument *argument = &a->arguments[i];
    const char *written = NULL;
    BLITREF_TRY(blitref_node_object(node, (const char *const[]){"option", "value", "path", NULL}, err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "option", &argument->option, err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "value", &argument->value, err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "path", &written, err));
    if (!written)
        return argument->option || argument->value ? BLITREF_OK
                                                   : blitref_node_expected(node, "an argument", err);
    BLITREF_TRY(blitref_path_resolve(a->path, written, &a->paths[i], err));
    *argument = (blitref_argument){argument->option, a->paths[i], true};
    return blitref_input_check(a->paths[i], err);
}

static blitref_status read_head(auditor *a, blitref_error *err) {
    static const char *const required[] = {BLITREF_RECEIPT_KEY, "command", "arguments", "inputs",
                                           "fingerprints",      "result"};
    for (size_t i = 0; i < BLITREF_COUNT(required); i++)
        BLITREF_TRY(blitref_node_require(&a->root, required[i], err));
    int64_t version = 0;
    BLITREF_TRY(
        BLITREF_FIELD(integer, &a->root, BLITREF_RECEIPT_KEY, 1, BLITREF_RECEIPT_VERSION, &version, err));
    BLITREF_TRY(BLITREF_FIELD(string, &a->root, "command", &a->command, err));
    const blitref_node result = blitref_node_field(&a->root, "result");
    if (json_object_size(result.value) == 0)
        return blitref_node_expected(&result, "an object with the result in it", err);
    const blitref_node arguments = blitref_node_field(&a->root, "arguments");
    size_t count = 0;
    BLITREF_TRY(blitref_node_array(&arguments, &count, err));
    if (count > BLITREF_MAX_RECEIPT_ARGUMENTS)
        return blitref_node_fail(&arguments, err, "more than %d", BLITREF_MAX_RECEIPT_ARGUMENTS);
    a->arguments = calloc(count + 1, sizeof *a->arguments);
    a->paths = calloc(count + 1, sizeof *a->paths);
    if (!a->arguments || !a->paths)
        return blitref_fail_memory(err);
    for (a->argument_count = count; count-- > 0;) {
        const blitref_node item = blitref_node_item(&arguments, count);
        BLITREF_TRY(read_argument(a, &item, count, err));
    }
    return BLITREF_OK;
}

typedef blitref_status (*hasher)(const char *name, char hash[BLITREF_HASH_CHARS], blitref_error *err);

/* `now` is empty if there is nothing of that name to hash. Inputs' names are absolute, so none is a
 * feature's. */
static blitref_status hash_once(const auditor *a, hasher hash, const char *name, const char **now,
                                blitref_error *err) {
    if (!json_object_get(a->hashes, name)) {
        char text[BLITREF_HASH_CHARS];
        const blitref_status status = hash(name, text, NULL);
        if (status == BLITREF_ERR_MEMORY ||
            json_object_set_new_nocheck(a->hashes, name, json_string(status == BLITREF_OK ? text : "")) != 0)
            return blitref_fail_memory(err);
    }
    *now = json_string_value(json_object_get(a->hashes, name));
    return BLITREF_OK;
}

static blitref_status check_input(auditor *a, const blitref_node *node, blitref_error *err) {
    const char *written = "", *was = "", *now = "";
    BLITREF_TRY(blitref_node_require(node, "path", err));
    BLITREF_TRY(blitref_node_require(node, "sha256", err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "path", &written, err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "sha256", &was, err));
    char *path = NULL;
    if (blitref_path_resolve(a->path, written, &path, NULL) == BLITREF_ERR_MEMORY)
        return blitref_fail_memory(err);
    char *key = path ? blitref_path_canonical(path) : NULL;
    blitref_status status = BLITREF_OK;
    if (path)
        status = key ? hash_once(a, blitref_input_hash, key, &now, err) : blitref_fail_memory(err);
    free(key);
    free(path);
    if (!*now || strcmp(was, now) != 0)
        add_reason(a, "", written, *now ? " changed" : " cannot be read");
    return status;
}

static blitref_status find_edits(auditor *a, blitref_error *err) {
    const char *was = "";
    char now[BLITREF_HASH_CHARS];
    BLITREF_TRY(BLITREF_FIELD(string, &a->root, "checksum", &was, err));
    BLITREF_TRY(blitref_receipt_checksum(a->root.value, now, err));
    if (strcmp(was, now) != 0)
        add_reason(a, "", "the receipt was edited", "");
    return BLITREF_OK;
}

static blitref_status find_stale(auditor *a, blitref_error *err) {
    const blitref_node inputs = blitref_node_field(&a->root, "inputs");
    size_t count = 0;
    BLITREF_TRY(blitref_node_array(&inputs, &count, err));
    if (count == 0 || json_is_true(json_object_get(a->root.value, "inputs_unknown")))
        add_reason(a, "", "it does not record every input", "");
    for (size_t i = 0; i < count; i++) {
        const blitref_node item = blitref_node_item(&inputs, i);
        BLITREF_TRY(check_input(a, &item, err));
    }
    const blitref_node prints = blitref_node_field(&a->root, "fingerprints");
    if (!json_is_object(prints.value))
        return blitref_node_expected(&prints, "an object", err);
    for (void *at = json_object_iter(prints.value); at; at = json_object_iter_next(prints.value, at)) {
        const char *feature = json_object_iter_key(at), *was = "", *now = "";
        BLITREF_TRY(BLITREF_FIELD(string, &prints, feature, &was, err));
        if (*feature != '/')
            BLITREF_TRY(hash_once(a, blitref_fingerprint, feature, &now, err));
        if (!*now || strcmp(was, now) != 0)
            add_reason(a, "the renderer's ", feature, *now ? " changed" : " is not known to this release");
    }
    BLITREF_TRY(a->reasons ? BLITREF_OK : find_edits(a, err));
    return a->stale.failed ? blitref_fail_memory(err) : BLITREF_OK;
}

static blitref_status repeat(const auditor *a, const blitref_repeater *repeater, blitref_audit *audit,
                             blitref_error *err) {
    if (!repeater->repeat)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "there is no repeater to make the measurement again");
    blitref_receipt *fresh = NULL;
    BLITREF_TRY(blitref_receipt_create(a->path, a->command, &fresh, err));
    blitref_status status =
        repeater->repeat(repeater->context, a->command, a->arguments, a->argument_count, fresh, err);
    json_t *now = json_object_get(fresh->document, "result");
    if (status == BLITREF_OK && !(audit->now = json_dumps(now, BLITREF_RESULT_FLAGS)))
        status = blitref_fail_memory(err);
    if (status == BLITREF_OK)
        status = blitref_results_compare(json_object_get(a->root.value, "result"), now, audit, err);
    blitref_receipt_free(fresh);
    return status;
}

static blitref_status examine(auditor *a, const blitref_ledger_check_options *options, blitref_audit *audit,
                              blitref_error *err) {
    BLITREF_TRY(blitref_input_check(a->path, err));
    BLITREF_TRY(blitref_json_load(a->path, &a->root.value, err));
    blitref_status status = read_head(a, err);
    if (status == BLITREF_OK)
        status = find_stale(a, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", a->path));
    audit->was = json_dumps(json_object_get(a->root.value, "result"), BLITREF_RESULT_FLAGS);
    if (!audit->was)
        return blitref_fail_memory(err);
    return a->reasons || options->repeat_all ? repeat(a, &options->repeater, audit, err) : BLITREF_OK;
}

blitref_status blitref_receipt_audit(const char *path, const blitref_ledger_check_options *options,
                                     json_t *hashes, blitref_audit *audit, blitref_error *err) {
    auditor a = {.path = path, .hashes = hashes};
    blitref_error problem = {0};
    *audit = (blitref_audit){.path = strdup(path)};
    const blitref_status status = examine(&a, options, audit, &problem);
    audit->stale = a.stale.data;
    audit->problem = status == BLITREF_OK ? NULL : strdup(problem.message);
    audit->standing = status != BLITREF_OK  ? BLITREF_UNCHECKED
                      : audit->change_count ? BLITREF_CHANGED
                                            : BLITREF_HOLDS;
    for (size_t i = 0; i < a.argument_count; i++)
        free(a.paths[i]);
    free(a.paths);
    free(a.arguments);
    json_decref(a.root.value);
    if (status == BLITREF_ERR_CANCELLED)
        return blitref_fail(err, status, "%s", problem.message);
    const bool no_memory =
        status == BLITREF_ERR_MEMORY || !audit->path || (status != BLITREF_OK && !audit->problem);
    return no_memory ? blitref_fail_memory(err) : BLITREF_OK;
}

void blitref_audit_free(blitref_audit *audit) {
    for (size_t i = 0; i < audit->change_count; i++) {
        free(audit->changes[i].place);
        free(audit->changes[i].was);
        free(audit->changes[i].now);
    }
    free(audit->changes);
    free(audit->path);
    free(audit->stale);
    free(audit->problem);
    free(audit->was);
    free(audit->now);
    *audit = (blitref_audit){0};
}
