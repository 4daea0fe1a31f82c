/* Where a command's result goes: to the terminal as text or JSON, to a page, and into a receipt. */
#ifndef BLITREF_COMMANDS_RUN_ANSWER_H
#define BLITREF_COMMANDS_RUN_ANSWER_H

#include "base/array.h"
#include "commands/run/command.h"
#include "report/rows/rows.h"

#include <jansson.h>

/* A command with the receipt option is listed in repeat.c. It is then run with --json and with no option that
 * writes, so it must give its result to blitref_give or blitref_give_rows, and print and write nothing else.
 */
extern const blitref_option blitref_receipt_option_group[];
extern const blitref_option blitref_report_option_group[];

/* What a command has to say. It starts zeroed. */
typedef struct blitref_answer {
    json_t *json;           /* set it if blitref_wants_json; NULL then means that memory ran out */
    blitref_buffer text;    /* fill it unless args->json */
    blitref_buffer remarks; /* likewise; these lines go to standard error */
} blitref_answer;

static inline bool blitref_wants_json(const blitref_args *args) {
    return args->json || args->receipt;
}

/* Saves the receipt if one is wanted, prints the JSON or the text, and releases the result. */
blitref_status blitref_give(const blitref_args *args, blitref_answer *result, blitref_error *err);

/* The same for a document of report/result, which it takes. */
blitref_status blitref_give_result(const blitref_args *args, json_t *result, blitref_error *err);

/* The same for rows, which are streamed. `write` is called again for a receipt, which holds `caveats` too. */
typedef blitref_status (*blitref_row_writer)(blitref_rows rows, const void *context, blitref_error *err);
blitref_status blitref_give_rows(const blitref_args *args, blitref_row_writer write, const void *context,
                                 const blitref_scene *scene, const blitref_caveats *caveats,
                                 blitref_error *err);

/* blitref_scene_caveats. An unknown among them makes the verdict undetermined. */
blitref_status blitref_gather_caveats(const blitref_scene *scene, blitref_frames frames,
                                      const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                      blitref_verdict *verdict, blitref_error *err);

/* Makes each problem a line on standard error, the last by failing with it. With none, `err` is left alone.
 */
blitref_status blitref_give_problems(const blitref_args *args, const blitref_problems *problems,
                                     blitref_error *err);

#endif
