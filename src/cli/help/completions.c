/* Completion scripts for bash, zsh and fish. */
#include "base/names.h"
#include "cli/help/help.h"

#include <string.h>

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"

static bool takes_file(const blitref_option *option) {
    return option->value && option->role != BLITREF_OPTION_SETS;
}

/* The words that are typed as they stand in a usage, such as "check" in "[check VECTORS]". */
static void print_verbs(const blitref_command *command) {
    for (const char *word = command->usage; *(word += strspn(word, " []|\n"));) {
        const size_t length = strcspn(word, " []|\n");
        if (strspn(word, LOWER_CASE) == length)
            printf(" %.*s", (int)length, word);
        word += length;
    }
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_bash_case(const blitref_command *command) {
    const blitref_option *option;
    printf("    %s)\n        options='", command->name);
    for (size_t i = 0; (option = blitref_option_at(command, i)); i++)
        printf(" --%s", option->name);
    printf("'\n        settings='");
    for (size_t i = 0; (option = blitref_option_at(command, i)); i++) {
        if (option->value && !takes_file(option))
            printf(option->letter ? " --%s -%c" : " --%s", option->name, option->letter);
    }
    printf("'\n        verbs='");
    print_verbs(command);
    puts("' ;;");
}

static void print_bash(const blitref_command *const *commands, size_t count) {
    printf("_blitref() {\n    local options settings verbs commands='");
    for (size_t i = 0; i < count; i++)
        printf(" %s", commands[i]->name);
    puts("'\n    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < count; i++)
        print_bash_case(commands[i]);
    puts("    esac\n"
         "    COMPREPLY=()\n"
         "    if ((COMP_CWORD == 1)); then\n"
         "        compopt +o default 2>/dev/null\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$commands --help --version\" -- \"$2\")\n"
         "    elif [[ \"$settings \" == *\" $3 \"* ]]; then\n"
         "        compopt +o default 2>/dev/null\n"
         "    elif [[ $2 == -* ]]; then\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$2\")\n"
         "    elif ((COMP_CWORD == 2)) && [[ $verbs ]]; then\n"
         "        mapfile -t COMPREPLY < <(compgen -W \"$verbs\" -- \"$2\"; compgen -f -- \"$2\")\n"
         "    fi\n"
         "}\n"
         "complete -o default -o filenames -F _blitref blitref");
}

static void print_zsh_option(const blitref_option *option) {
    const char *joiner = option->value ? "=" : "";
    if (option->letter)
        printf(" \\\n        '*'{-%c,--%s%s}'[", option->letter, option->name, joiner);
    else
        printf(" \\\n        '*--%s%s[", option->name, joiner);
    print_quoted(option->help, "\\[]:");
    putchar(']');
    if (option->value) {
        putchar(':');
        print_quoted(option->value, "\\:");
        fputs(takes_file(option) ? ":_files" : ": ", stdout);
    }
    putchar('\'');
}

static void print_zsh(const blitref_command *const *commands, size_t count) {
    puts("#compdef blitref\nlocal -a commands=(");
    for (size_t i = 0; i < count; i++) {
        printf("    '%s:", commands[i]->name);
        print_quoted(commands[i]->summary, "\\");
        puts("'");
    }
    puts(")\nif ((CURRENT == 2)); then\n    _describe command commands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (size_t i = 0; i < count; i++) {
        printf("%s)\n    _arguments '1:file:{compadd --", commands[i]->name);
        print_verbs(commands[i]);
        printf("; _files}' '*:file:_files'");
        const blitref_option *option;
        for (size_t k = 0; (option = blitref_option_at(commands[i], k)); k++)
            print_zsh_option(option);
        puts(" ;;");
    }
    puts("esac");
}

static void print_fish_description(const char *text) {
    fputs(" -d '", stdout);
    print_quoted(text, "\\");
    puts("'");
}

static void print_fish(const blitref_command *const *commands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *name = commands[i]->name;
        printf("complete -c blitref -n __fish_use_subcommand -f -a %s", name);
        print_fish_description(commands[i]->summary);
        printf("complete -c blitref -n '__fish_prev_arg_in %s' -a '", name);
        print_verbs(commands[i]);
        puts("'");
        const blitref_option *option;
        for (size_t k = 0; (option = blitref_option_at(commands[i], k)); k++) {
            printf("complete -c blitref -n '__fish_seen_subcommand_from %s' -l %s", name, option->name);
            if (option->letter)
                printf(" -s %c", option->letter);
            if (option->value)
                fputs(takes_file(option) ? " -r" : " -x", stdout);
            print_fish_description(option->help);
        }
    }
}

blitref_status cli_print_completions(const char *shell, const blitref_command *const *commands, size_t count,
                                     blitref_error *err) {
    static const char *const shells[] = {"bash", "zsh", "fish"};
    static void (*const printers[])(const blitref_command *const *, size_t) = {print_bash, print_zsh,
                                                                               print_fish};
    size_t index = 0;
    BLITREF_TRY(blitref_name_lookup(shell, shells, BLITREF_COUNT(shells), "shell", &index, err));
    printers[index](commands, count);
    return BLITREF_OK;
}
