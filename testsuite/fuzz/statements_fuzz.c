/* The C and C++ statement grammar and all that follows it, short of libclang. */
#include "opari/rewrite/rewrite.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    RewriteInput input = {.path = "a.c",
                          .text = (const char *)data,
                          .length = size,
                          .language = size % 2 ? LANGUAGE_C : LANGUAGE_CXX,
                          .preprocessed = size % 3 || memchr(data, '#', size),
                          .openmp = true,
                          .offloading = true,
                          .family = FAMILY_CLANG};
    g_auto(RewriteResult) result = rewrite(&input, &(RewriteOptions){0});
    g_assert(result.output || result.messages->len > 0);
    g_autoptr(GString) blanked = rewrite_blank_pomp_directives(&input);
    g_assert(!blanked || blanked->len == size);
    return 0;
}
