#include "commands/commands.h"

static const blitref_option own_options[] = {
    {"pixel", 'p', "X,Y", "the pixel, counted from 0,0 at the top left"},
    {0},
};

static blitref_status explain(const blitref_args *args, blitref_account *account, blitref_verdict *verdict,
                              blitref_error *err) {
    const blitref_status status = blitref_account_fill(account, err);
    BLITREF_TRY(blitref_locate(err, status, "%s", args->operands[0]));
    const blitref_caveat_scope scope = {.box = {account->x, account->y, 1, 1}};
    blitref_caveats caveats;
    BLITREF_TRY(blitref_gather_caveats(account->scene, (blitref_frames){account->t, 1}, &scope, &caveats,
                                       verdict, err));
    blitref_answer result = {.json =
                                 blitref_wants_json(args) ? blitref_account_json(account, &caveats) : NULL};
    if (!args->json) {
        blitref_say_account(&result.text, account);
        blitref_say_caveats(&result.remarks, account->scene, &caveats);
    }
    blitref_caveats_free(&caveats);
    return blitref_give(args, &result, err);
}

static blitref_status explain_scene(const blitref_args *args, const blitref_scene *scene,
                                    blitref_verdict *verdict, blitref_error *err) {
    if (!blitref_arg_flag(args, "pixel"))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "no pixel given; add --pixel X,Y");
    double t = 0;
    int32_t pixel[2] = {0, 0};
    BLITREF_TRY(blitref_arg_time(args, scene, &t, err));
    BLITREF_TRY(blitref_arg_integers(args, "pixel", 2, 0, BLITREF_MAX_SIDE, pixel, err));
    blitref_account account = {scene, t, pixel[0], pixel[1]};
    const blitref_status status = explain(args, &account, verdict, err);
    blitref_account_free(&account);
    return status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    return blitref_with_scene(args, explain_scene, verdict, err);
}

const blitref_command blitref_command_explain = {
    .name = "explain",
    .summary = "Show each draw that touched a pixel, with its arithmetic",
    .usage = "SCENE [-t T] --pixel X,Y",
    .examples = "blitref explain scene.json -t 30 --pixel 320,120",
    .min_operands = 1,
    .max_operands = 1,
    .options = {own_options, blitref_time_option_group, blitref_scene_option_group,
                blitref_receipt_option_group},
    .run = run,
};
