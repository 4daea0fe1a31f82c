#include "base/names.h"
#include "commands/commands.h"

const blitref_command *const blitref_commands[] = {
    &blitref_command_render, &blitref_command_trace,    &blitref_command_explain, &blitref_command_info,
    &blitref_command_export, &blitref_command_verify,   &blitref_command_locate,  &blitref_command_diff,
    &blitref_command_suite,  &blitref_command_contract, &blitref_command_claims,  &blitref_command_motion,
    &blitref_command_fit};
const size_t blitref_command_count = BLITREF_COUNT(blitref_commands);

static blitref_status refuse_command(const char *name, blitref_error *err) {
    static const char *const requests[] = {"--help", "--version", "--manual", "--completions"};
    blitref_nearest nearest = {.typed = name};
    for (size_t i = 0; i < BLITREF_COUNT(blitref_commands) && *name != '-'; i++)
        blitref_nearest_offer(&nearest, blitref_commands[i]->name);
    for (size_t i = 0; i < BLITREF_COUNT(requests); i++)
        blitref_nearest_offer(&nearest, requests[i]);
    if (blitref_nearest_is_close(&nearest))
        return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, *name == '-' ? "option" : "command", &nearest);
    if (*name == '-')
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%.200s: a command comes before its options; `blitref --help` lists them", name);
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown command \"%.200s\"; `blitref --help` lists them",
                        name);
}

blitref_status blitref_command_find(const char *name, const blitref_command **command, blitref_error *err) {
    const char *names[BLITREF_COUNT(blitref_commands)];
    for (size_t i = 0; i < BLITREF_COUNT(blitref_commands); i++)
        names[i] = blitref_commands[i]->name;
    size_t index = 0;
    const bool known =
        blitref_name_lookup(name, names, BLITREF_COUNT(names), "command", &index, NULL) == BLITREF_OK;
    *command = blitref_commands[index];
    return known ? BLITREF_OK : refuse_command(name, err);
}
