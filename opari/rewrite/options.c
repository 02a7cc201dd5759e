/* The rewriter's options, which the pre-pass, `opari list` and OPARI_FLAGS all take. */
#include "opari/rewrite/rewrite.h"

GOptionEntry *rewrite_option_entries_after(const GOptionEntry *others, RewriteOptions *options)
{
    const GOptionEntry entries[] = {
        {"disable", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->disabled,
         "Leave out these constructs, or the groups sync, locks, target, user", "LIST"},
        {"functions", 0, 0, G_OPTION_ARG_NONE, &options->functions,
         "Also measure the functions that matter to a call path", NULL},
        {"include-functions", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->included_functions,
         "Measure the functions whose name or file matches", "PATTERNS"},
        {"exclude-functions", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->excluded_functions,
         "Like --functions, but leave out those that match", "PATTERNS"},
        {"rules", 0, 0, G_OPTION_ARG_FILENAME, &options->rules_file,
         "Insert the calls that this rule file describes, not POMP's", "FILE"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict,
         "Fail where there would be a warning that something is not measured", NULL},
        {"keep", 0, 0, G_OPTION_ARG_NONE, &options->keep,
         "Make the wrapper keep the instrumented source", NULL},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &options->verbose,
         "Make the wrapper print the commands that it runs", NULL},
        G_OPTION_ENTRY_NULL};
    GArray *all = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
    for (; others && others->long_name; others++)
        g_array_append_vals(all, others, 1);
    g_array_append_vals(all, entries, G_N_ELEMENTS(entries));
    return (GOptionEntry *)g_array_free(all, FALSE);
}

GOptionEntry *rewrite_option_entries(RewriteOptions *options)
{
    return rewrite_option_entries_after(NULL, options);
}

void rewrite_options_clear(RewriteOptions *options)
{
    g_clear_pointer(&options->disabled, g_strfreev);
    g_clear_pointer(&options->included_functions, g_strfreev);
    g_clear_pointer(&options->excluded_functions, g_strfreev);
    g_clear_pointer(&options->rules_file, g_free);
}
