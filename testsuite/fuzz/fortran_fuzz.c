/* The Fortran statement grammar and all that follows it, short of running a preprocessor. */
#include "opari/rewrite/rewrite.h"

#include <stdint.h>
#include <string.h>

/* Fixed form is told by the text, so that a change to a seed most often keeps its form. */
static bool looks_fixed(const char *text)
{
    return strstr(text, "\n      ") && !strstr(text, "\n  !");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    if (strcasestr(text->str, "include") && strchr(text->str, '/'))
        return -1; /* it could name any file */
    char *flags[] = {"-ffixed-line-length-40",
                     "-ffree-line-length-30",
                     "-fd-lines-as-code",
                     "-fno-automatic",
                     "-std=f2003",
                     NULL};
    RewriteInput input = {.path = looks_fixed(text->str) ? "none/a.F" : "none/a.F90",
                          .text = text->str,
                          .length = size,
                          .language = LANGUAGE_FORTRAN,
                          .preprocessed = size % 3 || memchr(data, '#', size),
                          .openmp = size % 11,
                          .offloading = true,
                          .family = FAMILY_GCC,
                          .compiler_flags = size % 5 ? NULL : flags};
    g_auto(RewriteResult) result = rewrite(&input, &(RewriteOptions){.functions = size % 2});
    g_assert(result.output || result.messages->len > 0);
    g_autoptr(GString) blanked = rewrite_blank_pomp_directives(&input);
    g_assert(!blanked || blanked->len == size);
    return 0;
}
