/* The pre-pass: `opari FILE`, or in full `opari rewrite FILE`. */
#include "opari/base/command.h"
#include "opari/rewrite/source_file.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

extern const Command rewrite_command;

static char *default_output(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/'))
        return g_strconcat(path, ".mod", NULL);
    return g_strdup_printf("%.*s.mod%s", (int)(dot - path), path, dot);
}

static bool is_same_file(const char *first, const char *second)
{
    GStatBuf a, b;
    return g_stat(first, &a) == 0 && g_stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* A file is replaced in one step, so no partial output is ever left. A device is written to. */
static int write_output(const char *path, const GString *text)
{
    if (g_str_equal(path, "-")) {
        fwrite(text->str, 1, text->len, stdout);
        return STATUS_OK;
    }
    bool is_special =
        g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(
            path, text->str, (gssize)text->len,
            is_special ? G_FILE_SET_CONTENTS_NONE : G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        return command_fail("cannot write '%s': %s", path, error->message);
    return STATUS_OK;
}

static int rewrite_file(const Arguments *arguments, const RewriteOptions *options)
{
    const char *path = arguments->operands[0], *named_output = arguments->operands[1];
    g_autofree char *output = named_output ? g_strdup(named_output) : default_output(path);
    if (is_same_file(path, output))
        return command_fail("'%s' is the input file, which is never overwritten", output);
    g_auto(SourceFile) file = {0};
    if (!source_file_open(&file, path, arguments->trailing))
        return STATUS_FAILURE;
    g_auto(RewriteResult) result = rewrite(&file.input, options);
    fputs(result.messages->str, stderr);
    return result.outcome == REWRITE_FAILED ? STATUS_FAILURE : write_output(output, result.output);
}

static int run(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(RewriteOptions) options = {0};
    g_autofree GOptionEntry *entries = rewrite_option_entries(&options);
    g_auto(Arguments) arguments = {0};
    if (!command_parse(&rewrite_command, entries, argv, &arguments))
        return STATUS_USAGE;
    guint count = g_strv_length(arguments.operands);
    if (count < 1 || count > 2)
        return command_usage_error(&rewrite_command,
                                   "expected a source file and at most one output");
    return rewrite_file(&arguments, &options);
}

const Command rewrite_command = {
    .name = "rewrite",
    .operands = "FILE [OUT] [-- FLAGS]",
    .summary = "Put POMP calls around the OpenMP directives of one source file",
    .details = "OUT defaults to NAME.mod.EXT beside FILE; '-' is standard output. FLAGS are the\n"
               "compiler's -I, -D, -std and -x options. Compile the output with the flags from\n"
               "'opari config --cflags' and link it with 'opari config --libs'.\n",
    .run = run,
};
