/* Where a command's result goes: to the terminal as text or JSON, to a page, and into a receipt. */
#ifndef BLITREF_CLI_RESULT_H
#define BLITREF_CLI_RESULT_H

#include "base/array.h"
#include "cli/cli.h"
#include "report/rows/rows.h"

#include <jansson.h>

/* A command with the receipt option is listed in repeat.c. It is then run with --json and with no option that
 * writes, so it must give its result to cli_give or cli_give_rows, and print and write nothing else. */
extern const cli_option cli_receipt_options[];
extern const cli_option cli_report_options[];

/* Prints the text and empties it. It keeps its styles on a terminal, unless NO_COLOR is set. */
blitref_status cli_show(FILE *stream, blitref_buffer *text, blitref_error *err);

/* What a command has to say. It starts zeroed. */
typedef struct cli_result {
    json_t *json;           /* set it if cli_wants_json; NULL then means that memory ran out */
    blitref_buffer text;    /* fill it unless args->json */
    blitref_buffer remarks; /* likewise; these lines go to standard error */
} cli_result;

static inline bool cli_wants_json(const cli_args *args) {
    return args->json || args->receipt;
}

/* Saves the receipt if one is wanted, prints the JSON or the text, and releases the result. */
blitref_status cli_give(const cli_args *args, cli_result *result, blitref_error *err);

/* The same for rows, which are streamed. `write` is called again for a receipt, which holds `caveats` too. */
typedef blitref_status (*cli_row_writer)(blitref_rows rows, const void *context, blitref_error *err);
blitref_status cli_give_rows(const cli_args *args, cli_row_writer write, const void *context,
                             const blitref_scene *scene, const blitref_caveats *caveats, blitref_error *err);

/* blitref_scene_caveats. An unknown among them makes the verdict undetermined. */
blitref_status cli_caveats(const blitref_scene *scene, blitref_frames frames,
                           const blitref_caveat_scope *scope, blitref_caveats *caveats,
                           blitref_verdict *verdict, blitref_error *err);

/* Makes each problem a line on standard error, the last by failing with it. With none, `err` is left alone.
 */
blitref_status cli_report_problems(const blitref_problems *problems, blitref_error *err);

#endif
