/* The directive grammar, and the splitting of whatever it accepts. */
#include "opari/rewrite/rewrite.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *directive = g_strndup(size ? (const char *)data : "", size);
    g_autofree char *text =
        g_strconcat("void f(void) {\n#pragma omp ", g_strdelimit(directive, "\r\n", ' '),
                    "\nfor (i = 0; i < n; i++) g();\n}\n", NULL);
    RewriteInput input = {.path = "a.c",
                          .text = text,
                          .length = strlen(text),
                          .preprocessed = true,
                          .openmp = true,
                          .family = size % 2 ? FAMILY_GCC : FAMILY_CLANG};
    g_auto(RewriteResult) result = rewrite(&input, &(RewriteOptions){0});
    g_assert(result.output || result.messages->len > 0);
    return 0;
}
