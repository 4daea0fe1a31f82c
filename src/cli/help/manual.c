/* blitref(1), in roff. */
#include "cli/help/help.h"

/* Roff would take a leading dot for a request, and would set hyphens and quotes so that they cannot be
 * pasted. */
static void print_text(const char *text) {
    static const char *const escapes[UINT8_MAX + 1] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga", ['\n'] = "\n\\&"};
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (escapes[(uint8_t)*text])
            fputs(escapes[(uint8_t)*text], stdout);
        else
            putchar(*text);
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_text(text);
    fputs(after, stdout);
}

static void print_option(const blitref_option *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_between("\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        print_between(" \\fI", option->value, "\\fR");
    print_between("\n", option->help, "\n");
}

static void print_command(const blitref_command *command) {
    printf(".SS %s\n\\fBblitref %s\\fR", command->name, command->name);
    print_between(" ", command->usage, "\n");
    print_between(".PP\n", command->summary, ".\n");
    if (command->details)
        print_between(".PP\n.nf\n", command->details, "\n.fi\n");
    const blitref_option *option;
    for (size_t i = 0; (option = blitref_option_at(command, i)) != blitref_common_option_group; i++)
        print_option(option);
    print_between(".PP\n.EX\n", command->examples, "\n.EE\n");
}

static void print_terms(const char *heading, const cli_term *terms) {
    printf(".SH %s\n", heading);
    for (; terms->name; terms++) {
        printf(".TP\n.B %s", terms->name);
        print_between("\n", terms->meaning, "\n");
    }
}

void cli_print_manual(const blitref_command *const *commands, size_t count) {
    printf(".TH BLITREF 1 \"\" \"blitref %s\"\n.nh\n.ad l\n", blitref_version());
    print_between(".SH NAME\nblitref \\- ", cli_purpose, "\n.SH SYNOPSIS\n");
    for (size_t i = 0; cli_usages[i]; i++)
        print_between(".B blitref\n", cli_usages[i], "\n.br\n");
    puts(".SH OPTIONS\nEvery command takes these.");
    for (const blitref_option *option = blitref_common_option_group; option->name; option++)
        print_option(option);
    puts(".SH COMMANDS");
    for (size_t i = 0; i < count; i++)
        print_command(commands[i]);
    print_terms("EXIT STATUS", cli_exit_codes);
    print_terms("ENVIRONMENT", cli_environment);
    puts(".SH SEE ALSO\nThe manual in \\fIshare/doc/blitref\\fR, and \\fI<blitref.h>\\fR.");
}
