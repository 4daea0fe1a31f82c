#include "cli/result.h"

#include "cli/progress.h"
#include "formats/files/file.h"
#include "report/json/json.h"
#include "report/text/say.h"

#include <stdlib.h>
#include <unistd.h>

const cli_option cli_receipt_options[] = {
    {"receipt", 0, "FILE", "record the inputs and the result, for `claims check`", CLI_WRITES,
     BLITREF_OUTPUT_RECEIPT},
    {0},
};

const cli_option cli_report_options[] = {
    {"report", 0, "PAGE.html", "write a page that shows the result, in one file", CLI_WRITES,
     BLITREF_OUTPUT_PAGE},
    {0},
};

blitref_status cli_show(FILE *stream, blitref_buffer *text, blitref_error *err) {
    const char *no_color = getenv("NO_COLOR");
    if (!isatty(fileno(stream)) || (no_color && *no_color))
        blitref_unstyle(text);
    const bool whole = !text->failed;
    if (whole && text->size) {
        fflush(stdout);
        fwrite(text->data, 1, text->size, stream);
    }
    free(text->data);
    *text = (blitref_buffer){0};
    return whole ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status record_result(const cli_args *args, const json_t *result, blitref_error *err) {
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(12));
    const blitref_status status =
        text ? blitref_receipt_set_result(args->receipt, text, err) : blitref_fail_memory(err);
    free(text);
    BLITREF_TRY(status);
    if (args->repeating)
        return BLITREF_OK;
    cli_hold_interrupt();
    return blitref_receipt_save(args->receipt, &args->engine, err);
}

static blitref_status deliver(const cli_args *args, cli_result *result, blitref_error *err) {
    if (cli_wants_json(args) && !result->json)
        return blitref_fail_memory(err);
    if (args->receipt)
        BLITREF_TRY(record_result(args, result->json, err));
    if (!args->json) {
        BLITREF_TRY(cli_show(stdout, &result->text, err));
        return cli_show(stderr, &result->remarks, err);
    }
    if (!args->repeating) {
        BLITREF_TRY(blitref_json_write(stdout, json_incref(result->json),
                                       JSON_INDENT(2) | JSON_REAL_PRECISION(12), err));
        putchar('\n');
    }
    return BLITREF_OK;
}

blitref_status cli_give(const cli_args *args, cli_result *result, blitref_error *err) {
    const blitref_status status = deliver(args, result, err);
    json_decref(result->json);
    free(result->text.data);
    free(result->remarks.data);
    return status;
}

static blitref_status record_rows(const cli_args *args, cli_row_writer write, const void *context,
                                  const blitref_scene *scene, const blitref_caveats *caveats,
                                  blitref_error *err) {
    blitref_buffer text;
    FILE *stream = blitref_spool_open(&text);
    if (!stream)
        return blitref_fail_memory(err);
    blitref_status status = write((blitref_rows){stream, .json = true}, context, err);
    json_t *result = blitref_spool_close(stream, &text)
                         ? json_pack("{so so}", "rows", json_loadb(text.data, text.size, 0, NULL), "caveats",
                                     blitref_caveats_json(scene, caveats))
                         : NULL;
    free(text.data);
    if (status == BLITREF_OK)
        status = record_result(args, result, err);
    json_decref(result);
    return status;
}

blitref_status cli_give_rows(const cli_args *args, cli_row_writer write, const void *context,
                             const blitref_scene *scene, const blitref_caveats *caveats, blitref_error *err) {
    if (args->receipt)
        BLITREF_TRY(record_rows(args, write, context, scene, caveats, err));
    return args->repeating ? BLITREF_OK : write((blitref_rows){stdout, args->json}, context, err);
}

blitref_status cli_caveats(const blitref_scene *scene, blitref_frames frames,
                           const blitref_caveat_scope *scope, blitref_caveats *caveats,
                           blitref_verdict *verdict, blitref_error *err) {
    BLITREF_TRY(blitref_scene_caveats(scene, frames, scope, caveats, err));
    if (caveats->undetermined)
        *verdict = BLITREF_UNDETERMINED;
    return BLITREF_OK;
}

blitref_status cli_report_problems(const blitref_problems *problems, blitref_error *err) {
    if (problems->count == 0)
        return BLITREF_OK;
    blitref_buffer text = {0};
    for (size_t i = 0; i + 1 < problems->count; i++)
        blitref_say(&text, "blitref: %s\n", problems->lines[i]);
    BLITREF_TRY(cli_show(stderr, &text, err));
    return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", problems->lines[problems->count - 1]);
}
