/* Any text as a rule file: it is refused with a message, or it rewrites C and Fortran. */
#include "opari/rewrite/rewrite.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char c_sample[] = "void f(int n) {\n"
                               "#pragma pomp inst begin(all)\n"
                               "#pragma omp parallel for if(n) schedule(dynamic, n++) ordered\n"
                               "for (int i = 0; i < n; i++) {\n"
                               "#pragma omp critical(name)\n"
                               "omp_set_lock(&lock);\n"
                               "}\n"
                               "#pragma omp parallel sections default(none) num_threads(2)\n"
                               "{\n"
                               "#pragma omp task untied\n"
                               "{\n"
                               "#pragma omp taskwait\n"
                               "}\n"
                               "#pragma omp section\n"
                               "#pragma omp taskloop\n"
                               "for (int i = 0; i < n; i++) f(i);\n"
                               "}\n"
                               "#pragma pomp inst end(all)\n"
                               "}\n";

static const char fortran_sample[] = "      subroutine f(n)\n"
                                     "!$omp parallel do if(n > 1)\n"
                                     "      do 10 i = 1, n\n"
                                     "!$omp task\n"
                                     "      call omp_set_lock(lock)\n"
                                     "!$omp end task\n"
                                     "   10 continue\n"
                                     "!$omp single\n"
                                     "!$omp end single nowait\n"
                                     "      end\n";

static void try_on(const char *path, const char *text, Language language, char *rules_file)
{
    RewriteInput input = {.path = path,
                          .text = text,
                          .length = strlen(text),
                          .language = language,
                          .preprocessed = true,
                          .openmp = true,
                          .family = FAMILY_CLANG,
                          .takes_companion = true};
    g_auto(RewriteResult) result = rewrite(&input, &(RewriteOptions){.rules_file = rules_file});
    if (result.outcome == REWRITE_FAILED ? !strstr(result.messages->str, "error: ")
                                         : !result.output)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("rules", 0);
    if (write(file, data, size) != (ssize_t)size)
        abort();
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    try_on("sample.i", c_sample, LANGUAGE_C, path);
    try_on("sample.f", fortran_sample, LANGUAGE_FORTRAN, path);
    close(file);
    return 0;
}
