/* The progress line, with its moment to draw set by hand. */
#include "opari/base/progress.h"
#include "testsuite/unit/unit.h"

#include <stdio.h>
#include <unistd.h>

/* What one update and the finish write to a standard error that is a file. */
static char *drawing(bool is_due)
{
    g_autofree char *path = NULL;
    int file = g_file_open_tmp("opari-progress-XXXXXX", &path, NULL);
    int saved = dup(STDERR_FILENO);
    dup2(file, STDERR_FILENO);
    Progress progress = progress_start("Work");
    if (is_due)
        progress.next_draw = 0;
    progress_update(&progress, 0.5);
    progress_finish(&progress);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(file);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    remove(path);
    return text;
}

static void a_file_gets_nothing(void)
{
    g_autofree char *text = drawing(false);
    CU_ASSERT_STRING_EQUAL(text, "");
}

static void the_line_is_drawn_and_then_erased(void)
{
    static const char line[] = "Work [###############               ]  50%";
    g_autofree char *wanted = g_strdup_printf("\r%s\r%*s\r", line, (int)sizeof line - 1, "");
    g_autofree char *text = drawing(true);
    CU_ASSERT_STRING_EQUAL(text, wanted);
}

UNIT_MAIN(UNIT_TEST(a_file_gets_nothing), UNIT_TEST(the_line_is_drawn_and_then_erased))
