/* The opari command: picks a subcommand, or the pre-pass when it is given a file. */
#include "opari/base/command.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(symbol) extern const Command symbol;
#include "commands.def"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(symbol) &(symbol),
#include "commands.def"
#undef COMMAND
    NULL};

static const Command *find_command(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return *command;
    return NULL;
}

static void print_help(FILE *stream)
{
    fputs("Opari shows which source lines waste an OpenMP program's time, and why.\n\n"
          "  make CC=\"opari-cc gcc\" && ./program && opari report\n\n"
          "Usage:\n"
          "  opari COMMAND [ARGUMENTS]\n"
          "  opari [OPTIONS] FILE [OUT] [-- FLAGS]    short for 'opari rewrite'\n\n"
          "Commands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'opari COMMAND --help' describes one command; 'opari --version' prints the release.\n",
          stream);
}

static int start_command(const Command *command, int argc, char **argv)
{
    g_autofree char *name = g_strconcat("opari ", command->name, NULL);
    g_set_prgname(name);
    return command->run(argc, argv);
}

static int dispatch(int argc, char **argv)
{
    if (command_is_called_as_opari2() && g_strcmp0(argv[1], "--version") != 0)
        return start_command(&rewrite_command, argc, argv);
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    const char *word = argv[1];
    if (g_str_equal(word, "--help") || g_str_equal(word, "-h") || g_str_equal(word, "help")) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (g_str_equal(word, "--version")) {
        puts("opari " OPARI_VERSION);
        return STATUS_OK;
    }
    const Command *command = find_command(word);
    if (command)
        return start_command(command, argc - 1, argv + 1);
    if (strpbrk(word, "./") || *word == '-' || g_file_test(word, G_FILE_TEST_IS_REGULAR))
        return start_command(&rewrite_command, argc, argv);
    command_fail("'%s' is not a command; 'opari --help' lists them", word);
    return STATUS_USAGE;
}

int main(int argc, char **argv)
{
    /* Only the character set follows the user's locale: numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    int status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == STATUS_OK)
        return command_fail("cannot write to standard output: %s", g_strerror(errno));
    return status;
}
