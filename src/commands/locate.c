#include "commands/commands.h"

static const blitref_option own_options[] = {
    {"output", 'o', "SCENE", "write the scene to this file", BLITREF_OPTION_WRITES},
    {"from", 0, "SCENE", "correct this rough scene, and look for its sprites too", BLITREF_OPTION_READS},
    {"time", 't', "T", "the tick of that scene which the screenshot shows (default: 0)"},
    {0},
};

static blitref_status give(const blitref_args *args, const blitref_location *found, blitref_error *err) {
    const char *output = blitref_arg_text(args, "output");
    blitref_draw_list list = {0};
    const blitref_status status = blitref_scene_draw_list(found->scene, found->t, &list, err);
    json_t *result = status == BLITREF_OK ? blitref_location_result(found, &list, output) : NULL;
    blitref_draw_list_free(&list);
    return status == BLITREF_OK ? blitref_give_result(args, result, err) : status;
}

static blitref_status run(const blitref_args *args, blitref_verdict *verdict, blitref_error *err) {
    blitref_locate_desc desc = {args->operands[0], args->operands + 1, args->operand_count - 1,
                                blitref_arg_text(args, "from"), .engine = args->engine};
    if (!desc.from && (desc.sprite_count == 0 || blitref_arg_flag(args, "time")))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            desc.sprite_count
                                ? "-t is the time of the scene that --from names"
                                : "name the sprites after the screenshot, or a scene with --from");
    BLITREF_TRY(blitref_arg_number(args, "time", -BLITREF_MAX_TICK, BLITREF_MAX_TICK, &desc.t, err));
    BLITREF_TRY(blitref_read_compare_options(args, &desc.compare, err));
    desc.output = blitref_arg_output(args, "output");
    desc.progress = args->console->progress("sprites placed:");
    blitref_location found;
    blitref_status status = blitref_locate_sprites(&desc, &found, err);
    args->console->end_progress();
    *verdict = found.verdict;
    if (status == BLITREF_OK)
        status = give(args, &found, err);
    blitref_location_free(&found);
    blitref_image_free(&desc.compare.mask);
    return status;
}

const blitref_command blitref_command_locate = {
    .name = "locate",
    .summary = "Find a game's sprites in a screenshot, and write the scene that draws it",
    .usage = "SCREENSHOT SPRITES... -o SCENE",
    .details =
        "SPRITES are pictures, folders, atlas descriptions, scene files or a game's archives. Each is\n"
        "found with its position, order, blend, alpha, tint, mirroring and scale. The exit code is 0\n"
        "only if the scene reproduces every pixel; what it does not is listed.",
    .examples = "blitref locate menu.png data/images -o menu.json\n"
                "blitref locate menu.png atlas.json logo.png -o menu.json\n"
                "blitref locate menu.png --from rough.json -o menu.json",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = {own_options, blitref_compare_option_group},
    .run = run,
};
