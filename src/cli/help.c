#include "cli/cli.h"

#include <string.h>

static void print_heading(const char *heading) {
    printf("\n%s%s%s\n", cli_color(CLI_BOLD), heading, cli_color(CLI_PLAIN));
}

void cli_print_overview(const cli_command *const *commands, size_t count) {
    printf(
        "blitref draws what a game's UI data declares, compares a capture with it, and names the cause.\n\n"
        "Usage: blitref COMMAND [ARGUMENTS]\n"
        "       blitref COMMAND --help\n"
        "       blitref --version\n");
    print_heading("Commands");
    for (size_t i = 0; i < count; i++)
        printf("  %-10s%s\n", commands[i]->name, commands[i]->summary);
    print_heading("Exit codes");
    printf("  0  done, or a match\n"
           "  1  different\n"
           "  2  bad arguments or a bad file\n"
           "  3  not known, or the check could not have failed\n");
    print_heading("Environment");
    printf("  BLITREF_CPU  scalar, sse2, avx2, avx512 or neon; changes speed, never bytes\n"
           "  NO_COLOR     turns colour off\n");
    print_heading("Example");
    printf("  blitref render scene.json -t 30 -o frame.png\n");
}

static void print_group(const cli_option *group) {
    for (const cli_option *option = group; option && option->name; option++) {
        const char letter[] = {'-', option->letter, ',', '\0'};
        char spelling[64];
        snprintf(spelling, sizeof spelling, "%3s --%s %s", option->letter ? letter : "", option->name,
                 option->value ? option->value : "");
        printf("  %-26s %s\n", spelling, option->help);
    }
}

void cli_print_help(const cli_command *command) {
    printf("%s.\n\nUsage: blitref %s %s\n", command->summary, command->name, command->usage);
    if (command->details)
        printf("\n%s\n", command->details);
    print_heading("Options");
    for (size_t i = 0; i < CLI_MAX_GROUPS; i++)
        print_group(command->options[i]);
    print_group(cli_common_options);
    print_heading("Examples");
    for (const char *line = command->examples; *line;) {
        const size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}
