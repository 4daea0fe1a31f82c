#include "cli/help/help.h"

#include "cli/console.h"
#include "report/text/say.h"

#include <string.h>

const char cli_purpose[] =
    "draws what a game's UI data declares, compares a capture with it, and names the cause";

const char *const cli_usages[] = {"COMMAND [ARGUMENTS]", "COMMAND --help",
                                  "--version | --manual | --completions bash|zsh|fish", NULL};

const cli_term cli_exit_codes[] = {
    {"0", "done, or a match"},
    {"1", "different"},
    {"2", "bad arguments or a bad file"},
    {"3", "not known, or the check could not have failed"},
    {0},
};

const cli_term cli_environment[] = {
    {"BLITREF_CPU", "scalar, sse2, avx2, avx512 or neon; changes speed, never bytes"},
    {"NO_COLOR", "turns colour off"},
    {0},
};

static void print_heading(const char *heading) {
    blitref_buffer text = {0};
    blitref_say_in(&text, BLITREF_BOLD, "\n%s\n", heading);
    blitref_show(cli_console().out, &text, NULL);
}

/* The first name is the longest. */
static void print_terms(const char *heading, const cli_term *terms) {
    print_heading(heading);
    for (const cli_term *term = terms; term->name; term++)
        printf("  %-*s  %s\n", (int)strlen(terms->name), term->name, term->meaning);
}

void cli_print_overview(const blitref_command *const *commands, size_t count) {
    printf("blitref %s.\n\n", cli_purpose);
    for (size_t i = 0; cli_usages[i]; i++)
        printf("%-6s blitref %s\n", i ? "" : "Usage:", cli_usages[i]);
    print_heading("Commands");
    for (size_t i = 0; i < count; i++)
        printf("  %-10s%s\n", commands[i]->name, commands[i]->summary);
    print_terms("Exit codes", cli_exit_codes);
    print_terms("Environment", cli_environment);
    print_heading("Example");
    printf("  blitref render scene.json -t 30 -o frame.png\n");
}

static void print_option(const blitref_option *option) {
    const char letter[] = {'-', option->letter, ',', '\0'};
    char spelling[64];
    snprintf(spelling, sizeof spelling, "%3s --%s %s", option->letter ? letter : "", option->name,
             option->value ? option->value : "");
    printf("  %-26s %s\n", spelling, option->help);
}

void cli_print_help(const blitref_command *command) {
    printf("%s.\n\nUsage: blitref %s %s\n", command->summary, command->name, command->usage);
    if (command->details)
        printf("\n%s\n", command->details);
    print_heading("Options");
    const blitref_option *option;
    for (size_t i = 0; (option = blitref_option_at(command, i)); i++)
        print_option(option);
    print_heading("Examples");
    for (const char *line = command->examples; *line;) {
        const size_t length = strcspn(line, "\n");
        printf("  %.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}
