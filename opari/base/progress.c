#include "opari/base/progress.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { QUIET_TIME = G_USEC_PER_SEC, REDRAW_TIME = G_USEC_PER_SEC / 10 };

static const char FULL_BAR[] = "##############################";
enum { BAR_WIDTH = sizeof FULL_BAR - 1, LINE_WIDTH_WITHOUT_LABEL = BAR_WIDTH + 8 };

Progress progress_start(const char *label)
{
    gint64 first_draw = isatty(STDERR_FILENO) ? g_get_monotonic_time() + QUIET_TIME : G_MAXINT64;
    return (Progress){.label = label, .next_draw = first_draw};
}

void progress_update(Progress *progress, double done)
{
    gint64 now = g_get_monotonic_time();
    if (now < progress->next_draw)
        return;
    done = CLAMP(done, 0, 1);
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", progress->label, BAR_WIDTH, (int)(done * BAR_WIDTH),
            FULL_BAR, 100 * done);
    progress->next_draw = now + REDRAW_TIME;
    progress->drawn = true;
}

void progress_finish(Progress *progress)
{
    if (progress->drawn)
        fprintf(stderr, "\r%*s\r", (int)strlen(progress->label) + LINE_WIDTH_WITHOUT_LABEL, "");
    progress->drawn = false;
}
