/* A line on a terminal's standard error that shows how far slow work has come. */
#ifndef OPARI_BASE_PROGRESS_H
#define OPARI_BASE_PROGRESS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *label;
    gint64 next_draw; /* in g_get_monotonic_time's terms */
    bool drawn;
} Progress;

/* Nothing shows during the first second, or ever if standard error is no terminal. */
Progress progress_start(const char *label);

/* Done runs from 0 to 1. This reads the clock, so call it once in some thousand steps. */
void progress_update(Progress *progress, double done);

/* Erases the line. Call it before printing anything else. */
void progress_finish(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_finish)

#endif
