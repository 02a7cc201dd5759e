#include "opari/compare/scaling_words.h"

#include "opari/compare/timing.h"
#include "opari/table/text.h"

#include <stdlib.h>
#include <unistd.h>

static G_GNUC_PRINTF(2, 3) void note(Scaling *scaling, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (!g_ptr_array_find_with_equal_func(scaling->notes, text, g_str_equal, NULL))
        g_ptr_array_add(scaling->notes, g_steal_pointer(&text));
}

static bool note_crowding(Scaling *scaling, unsigned threads, unsigned cpus)
{
    bool crowded = cpus > 0 && threads > cpus;
    if (crowded)
        note(scaling,
             "%u threads exceed the %u CPU%s that they may use, so they take turns: speed-ups from "
             "there on say little about the program.",
             threads, cpus, cpus == 1 ? "" : "s");
    return crowded;
}

/* A run records the CPUs of each process, but not whether ranks share them. */
static bool check_cpus(Scaling *scaling, const Run *run)
{
    unsigned here = 0;
    for (unsigned index = 0; index < run->processes->len; index++) {
        const Process *process = run_process(run, index);
        if (note_crowding(scaling, timing_team_size(process), process->cpus))
            return true;
        if (process_is_rank(process) && g_str_equal(process->host, g_get_host_name()))
            here += timing_team_size(process);
    }
    return note_crowding(scaling, here, g_get_num_processors());
}

static void check_trial(Scaling *scaling, const Trial *trial, const Trial *first)
{
    const Run *run = trial->run;
    if (timing_threads(run) != trial->threads)
        note(scaling, "With OMP_NUM_THREADS=%u, the program's largest team had %u.", trial->threads,
             timing_threads(run));
    if (!g_str_equal(run->program, first->run->program))
        note(scaling, "The runs are of different programs: %s and %s.", first->run->program,
             run->program);
    for (unsigned index = 0; index < run->notes->len; index++)
        note(scaling, "%s: %s", run->folder, (const char *)g_ptr_array_index(run->notes, index));
}

void scaling_words_add_notes(Scaling *scaling)
{
    const Trial *trials = &g_array_index(scaling->trials, Trial, 0);
    bool crowded = false;
    for (unsigned index = 0; index < scaling->trials->len; index++) {
        crowded = crowded || check_cpus(scaling, trials[index].run);
        check_trial(scaling, &trials[index], trials);
    }
}

void scaling_words_note_load(Scaling *scaling)
{
    double load = 0;
    long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    if (getloadavg(&load, 1) == 1 && load > (double)cpus)
        note(scaling,
             "The machine was busy, with a load of %.1f on %ld CPUs, so the speed-ups may be too "
             "low.",
             load, cpus);
}

static char *name_limit(const Series *limit, bool has_ranks)
{
    if (limit->region)
        return g_strdup_printf("%s%s%s%s",
                               limit->region->kind == KIND_USER ? "serial code in " : "",
                               limit->title, *limit->place ? " at " : "", limit->place);
    if (g_str_equal(limit->name, "serial"))
        return g_strdup(has_ranks ? "MPI calls and serial code outside user regions"
                                  : "serial code outside user regions");
    return g_strdup(limit->title);
}

static void append_limit(GString *text, const Scaling *scaling, const Point *whole)
{
    const Series *limit = scaling->limit;
    const Run *run = g_array_index(scaling->trials, Trial, scaling->trials->len - 1).run;
    g_autofree char *name = name_limit(limit, timing_ranks(run) > 1);
    g_autofree char *loss = text_seconds(series_last(limit)->loss);
    g_string_append_printf(text,
                           " Scaling is limited by %s, which takes %s longer than it would with "
                           "perfect scaling: %.0f%% of that run.",
                           name, loss, 100 * series_last(limit)->loss / whole->wall);
    if (limit->region && limit->region->kind == KIND_PARALLEL)
        g_string_append(text, " 'opari run --trace' can tell why.");
}

char *scaling_words_verdict(const Scaling *scaling)
{
    const Series *whole = scaling_series(scaling, 0);
    const Point *base = series_point(whole, 0);
    const Point *last = series_last(whole);
    if (last == base)
        return g_strdup_printf("Every run has %u thread%s, so there is no speed-up to give.",
                               base->threads, base->threads == 1 ? "" : "s");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "On %u threads, %s runs %.2f times as fast as on %u (%.0f%% efficiency).",
                    last->threads, whole->name, last->speedup, base->threads,
                    100 * last->efficiency);
    if (scaling->limit)
        append_limit(text, scaling, last);
    else
        g_string_append(text, " Nothing limits scaling up to there.");
    return g_string_free(text, FALSE);
}
