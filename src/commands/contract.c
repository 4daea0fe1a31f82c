#include "base/names.h"
#include "commands/commands.h"
#include "evidence/direct3d/vectors/vector.h"
#include "formats/files/file.h"
#include "formats/files/path.h"

#include <stdlib.h>
#include <string.h>

static const blitref_option own_options[] = {
    {"markdown", 0, NULL, "print the table as Markdown"},
    {"results", 0, "FILE", "with `check`: grade another implementation's results", BLITREF_OPTION_READS},
    {"assume", 0, "NAME=VALUE", "with `check`: draw an unknown cell by this reading"},
    {"contract", 0, "FILE", "with `check`: draw by a driver's contract", BLITREF_OPTION_READS},
    {"device", 0, "NAME", "with `import`: only hal, rgb, or one device such as dx7-hal"},
    {"output", 'o', "FILE", "with `vectors` (default: print) or `import` (default: RECEIPT.contract.json)",
     BLITREF_OPTION_WRITES},
    {0},
};

static blitref_status show_rules(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    if (blitref_arg_flag(args, "markdown") && !args->json) {
        blitref_buffer table = {0};
        blitref_say_rules_in_markdown(&table);
        return blitref_show(args->console->out, &table, err);
    }
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_d3d_rules_json() : NULL};
    if (!args->json)
        blitref_say_rules(&result.text);
    return blitref_give(args, &result, err);
}

static blitref_status show_rule(const blitref_args *args, const blitref_d3d_rule *rule, blitref_error *err) {
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_d3d_rule_json(rule) : NULL};
    if (!args->json)
        blitref_say_rule(&result.text, rule);
    return blitref_give(args, &result, err);
}

static blitref_status read_document(const char *path, blitref_buffer *content, blitref_document *document,
                                    blitref_error *err) {
    if (path)
        BLITREF_TRY(blitref_file_read(path, BLITREF_MAX_JSON_BYTES, content, err));
    *document = (blitref_document){path, content->data, content->size};
    return BLITREF_OK;
}

static blitref_status check(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_load_options load;
    BLITREF_TRY(blitref_read_load_options(args, &load, err));
    blitref_buffer contents[2] = {{0}};
    blitref_document vectors = {0}, results = {0};
    blitref_vector_report report = {0};
    blitref_status status =
        read_document(args->operand_count > 1 ? args->operands[1] : NULL, &contents[0], &vectors, err);
    if (status == BLITREF_OK)
        status = read_document(blitref_arg_text(args, "results"), &contents[1], &results, err);
    if (status == BLITREF_OK)
        status = blitref_vectors_check(&(blitref_vector_options){vectors.name ? &vectors : NULL,
                                                                 results.name ? &results : NULL, load.assume,
                                                                 load.contract},
                                       &report, err);
    free(contents[0].data);
    free(contents[1].data);
    BLITREF_TRY(status);
    *verdict = report.verdict;
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_vector_report_json(&report) : NULL};
    if (!args->json)
        blitref_say_vector_report(&result.text, &report);
    blitref_vector_report_free(&report);
    return blitref_give(args, &result, err);
}

static blitref_status write_vectors(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    *verdict = BLITREF_MATCH;
    const char *path = blitref_arg_output(args, "output");
    char *text = NULL;
    BLITREF_TRY(path ? blitref_output_check_kind(path, BLITREF_OUTPUT_VECTORS, err) : BLITREF_OK);
    BLITREF_TRY(blitref_vectors_create(&text, err));
    blitref_status status = BLITREF_OK;
    if (!path || strcmp(path, "-") == 0)
        fputs(text, args->console->out.file);
    else if ((status = blitref_file_write(path, text, strlen(text), err)) == BLITREF_OK && args->json)
        status =
            blitref_give(args, &(blitref_answer){json_pack("{so}", "output", blitref_text_json(path))}, err);
    free(text);
    return status;
}

static blitref_status import_to(const blitref_args *args, const char *output, blitref_verdict *verdict,
                                blitref_error *err) {
    blitref_buffer content = {0};
    blitref_document receipt;
    blitref_probe_report report;
    BLITREF_TRY(blitref_output_check(output, args->operands[1], err));
    BLITREF_TRY(read_document(args->operands[1], &content, &receipt, err));
    const blitref_status status =
        blitref_probe_import(&receipt, blitref_arg_text(args, "device"), &report, err);
    free(content.data);
    BLITREF_TRY(status);
    args->console->hold_interrupt();
    BLITREF_TRY(blitref_contract_save(output, &report, err));
    *verdict = report.verdict;
    blitref_answer result = {.json = blitref_wants_json(args) ? blitref_probe_report_json(&report, output)
                                                              : NULL};
    if (!args->json)
        blitref_say_probe_report(&result.text, &report, output);
    return blitref_give(args, &result, err);
}

static blitref_status import(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    if (args->operand_count < 2)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "contract import needs a RECEIPT");
    if (blitref_arg_flag(args, "output"))
        return import_to(args, blitref_arg_text(args, "output"), verdict, err);
    const char *name = blitref_path_name(args->operands[1]);
    const size_t stem = strlen(name) - (blitref_path_has_extension(name, ".json") ? strlen(".json") : 0);
    char *output = blitref_format("%.*s.contract.json", (int)stem, name);
    const blitref_status status = output ? import_to(args, output, verdict, err) : blitref_fail_memory(err);
    free(output);
    return status;
}

static const struct {
    const char *name;
    size_t max_operands;
    const char *takes; /* its options */
    blitref_status (*run)(const blitref_args *args, blitref_verdict *verdict, blitref_error *err);
} actions[] = {
    {"", 0, "markdown", show_rules},
    {"check", 2, "results assume contract", check},
    {"vectors", 1, "output", write_vectors},
    {"import", 2, "device output", import},
};

static blitref_status refuse_extras(const blitref_args *args, const char *action, const char *takes,
                                    size_t max_operands, blitref_error *err) {
    if (args->operand_count > max_operands)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "contract %s: one argument too many: %s", action,
                            args->operands[max_operands]);
    for (const blitref_option *option = own_options; option->name; option++)
        if (blitref_arg_flag(args, option->name) && !strstr(takes, option->name))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "contract%s%s does not take --%s",
                                *action ? " " : "", action, option->name);
    return BLITREF_OK;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_nearest nearest = {.typed = args->operand_count ? args->operands[0] : ""};
    for (size_t i = 0; i < BLITREF_COUNT(actions); i++) {
        if (strcmp(actions[i].name, nearest.typed) == 0) {
            BLITREF_TRY(refuse_extras(args, actions[i].name, actions[i].takes, actions[i].max_operands, err));
            return actions[i].run(args, verdict, err);
        }
        if (i > 0)
            blitref_nearest_offer(&nearest, actions[i].name);
    }
    const blitref_d3d_rule *rule;
    for (size_t i = 0; (rule = blitref_d3d_rule_at(i)); i++) {
        blitref_nearest_offer(&nearest, rule->name);
        if (strcmp(rule->name, nearest.typed) != 0)
            continue;
        BLITREF_TRY(refuse_extras(args, rule->name, "", 1, err));
        return show_rule(args, rule, err);
    }
    return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, "action or rule", &nearest);
}

const blitref_command blitref_command_contract = {
    .name = "contract",
    .summary = "Show the Direct3D 5 to 9 contract, test against it, or add a driver to it",
    .usage = "[RULE | check [VECTORS] | vectors | import RECEIPT]",
    .details =
        "With no argument, prints every rule: its API, case, result, status, source and limit.\n"
        "`vectors` writes single-pixel cases for other implementations; an unknown result is null.\n"
        "`check` runs a vector file on blitref's pipeline or, with --results, grades another's answers.\n"
        "`import` judges a receipt of the Windows probe, and stores what it shows of that one driver.\n"
        "It exits 1 if the driver contradicts the contract, and 3 if it could not draw an alpha palette.",
    .examples = "blitref contract alpha-palette-key\n"
                "blitref contract vectors -o vectors.json\n"
                "blitref contract check --results mine.json\n"
                "blitref contract import blitref-receipt.json -o voodoo3.json\n"
                "blitref render scene.json -t 0 --contract voodoo3.json -o frame.png",
    .max_operands = 2,
    .options = {own_options},
    .run = run,
};
