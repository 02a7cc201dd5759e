/* Gathers each trial's times into series, and turns those into speed-ups. */
#include "opari/compare/scaling.h"

#include "opari/compare/matching.h"
#include "opari/compare/scaling_words.h"
#include "opari/compare/timing.h"

#include <math.h>

enum { FIRST_PHASE = 1, FIRST_REGION = FIRST_PHASE + PHASE_COUNT };

static const double SMALL_SHARE = 0.01;
static const double GOOD_EFFICIENCY = 0.95;

typedef struct {
    unsigned threads;
    WallTime time;
} Sample;

static void series_free(gpointer data)
{
    Series *series = data;
    g_free(series->title);
    g_free(series->place);
    g_array_unref(series->samples);
    g_array_unref(series->points);
    g_free(series);
}

static void trial_clear(gpointer trial)
{
    run_free(((Trial *)trial)->run);
}

Scaling *scaling_new(void)
{
    Scaling *scaling = g_new(Scaling, 1);
    *scaling = (Scaling){.trials = g_array_new(FALSE, FALSE, sizeof(Trial)),
                         .series = g_ptr_array_new_with_free_func(series_free),
                         .notes = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(scaling->trials, trial_clear);
    return scaling;
}

void scaling_free(Scaling *scaling)
{
    g_ptr_array_unref(scaling->series);
    g_ptr_array_unref(scaling->notes);
    g_array_unref(scaling->trials);
    g_free(scaling->verdict);
    g_free(scaling);
}

void scaling_add(Scaling *scaling, Run *run, unsigned threads)
{
    g_array_append_vals(scaling->trials, &(Trial){run, threads ? threads : timing_threads(run)}, 1);
}

/* Takes the title. */
static Series *add_series(Scaling *scaling, const char *kind, const char *name, char *title)
{
    Series *series = g_new(Series, 1);
    *series = (Series){.kind = kind,
                       .name = name,
                       .title = title,
                       .samples = g_array_new(FALSE, FALSE, sizeof(Sample)),
                       .points = g_array_new(FALSE, FALSE, sizeof(Point))};
    g_ptr_array_add(scaling->series, series);
    return series;
}

static void add_run_and_phases(Scaling *scaling, const char *program)
{
    static const char *const words[PHASE_COUNT][2] = {
        [PHASE_START_UP] = {"start_up", "start-up"},
        [PHASE_SERIAL] = {"serial", "serial code"},
        [PHASE_PARALLEL] = {"parallel", "parallel code"},
        [PHASE_WIND_DOWN] = {"wind_down", "wind-down"}};
    add_series(scaling, "program", program, g_strdup("whole run"));
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        add_series(scaling, "phase", words[phase][0], g_strdup(words[phase][1]));
}

static void add_sample(Series *series, const Trial *trial, WallTime time)
{
    g_array_append_vals(series->samples, &(Sample){trial->threads, time}, 1);
}

static GPtrArray *followed_regions(const Run *run)
{
    GPtrArray *regions = g_ptr_array_new();
    for (unsigned index = 0; index < run->regions->len; index++)
        if (run_region(run, index)->kind == KIND_PARALLEL ||
            run_region(run, index)->kind == KIND_USER)
            g_ptr_array_add(regions, (gpointer)run_region(run, index));
    return regions;
}

/* `known` maps the region that stands for each series to that series. */
static void add_region_samples(Scaling *scaling, const Trial *trial, const Timing *timing,
                               GHashTable *known)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    for (unsigned index = FIRST_REGION; index < scaling->series->len; index++)
        g_ptr_array_add(earlier, (gpointer)scaling_series(scaling, index)->region);
    g_autoptr(GPtrArray) regions = followed_regions(trial->run);
    g_autoptr(GHashTable) partners = matching_pair(earlier, regions);
    g_autoptr(Places) places = run_places(trial->run);
    for (unsigned index = 0; index < regions->len; index++) {
        const Region *region = g_ptr_array_index(regions, index);
        Series *series = g_hash_table_lookup(known, g_hash_table_lookup(partners, region));
        if (!series) {
            series = add_series(scaling, region->kind_name, region->name, region_title(region));
            series->region = region;
            series->place = places_describe(places, region->file, region->first_line);
            g_hash_table_insert(known, (gpointer)region, series);
        }
        add_sample(series, trial, timing->regions[region->index]);
    }
}

static void add_samples(Scaling *scaling, const Trial *trial, GHashTable *known)
{
    g_auto(Timing) timing = timing_of_run(trial->run);
    add_sample(g_ptr_array_index(scaling->series, 0), trial,
               (WallTime){.wall = nanos_to_seconds(trial->run->duration)});
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        add_sample(g_ptr_array_index(scaling->series, FIRST_PHASE + phase), trial,
                   timing.phases[phase]);
    add_region_samples(scaling, trial, &timing, known);
}

static int compare_reals(gconstpointer left, gconstpointer right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double sort_for_median(double *values, unsigned count)
{
    qsort(values, count, sizeof *values, compare_reals);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static Point summarise(const Sample *samples, unsigned count)
{
    Point point = {.threads = samples->threads, .runs = count};
    g_autofree double *walls = g_new(double, count);
    g_autofree double *owns = g_new(double, count);
    for (unsigned index = 0; index < count; index++) {
        walls[index] = samples[index].time.wall;
        owns[index] = samples[index].time.own;
        point.estimated |= samples[index].time.estimated;
    }
    point.wall = sort_for_median(walls, count);
    point.own = sort_for_median(owns, count);
    point.least = walls[0];
    point.most = walls[count - 1];
    return point;
}

/* The serial fraction is Karp and Flatt's: Amdahl's law solved for it, here from any baseline. */
static void relate(Point *point, const Point *base)
{
    double now = 1.0 / point->threads;
    double then = 1.0 / base->threads;
    point->speedup = base->wall > 1e-9 && point->wall > 1e-9 ? base->wall / point->wall : NAN;
    point->efficiency = point->speedup * now / then;
    point->serial_fraction =
        point == base ? NAN
                      : (then - point->speedup * now) / (point->speedup * (1 - now) - (1 - then));
    point->loss = point->own - base->own * now / then;
}

static void make_points(Series *series)
{
    const Sample *samples = &g_array_index(series->samples, Sample, 0);
    for (unsigned first = 0, end = 0; first < series->samples->len; first = end) {
        while (end < series->samples->len && samples[end].threads == samples[first].threads)
            end++;
        Point point = summarise(samples + first, end - first);
        g_array_append_val(series->points, point);
    }
    for (unsigned index = 0; index < series->points->len; index++)
        relate(&g_array_index(series->points, Point, index), series_point(series, 0));
}

static int compare_threads(gconstpointer left, gconstpointer right)
{
    unsigned a = ((const Trial *)left)->threads;
    unsigned b = ((const Trial *)right)->threads;
    return (a > b) - (a < b);
}

static int compare_longest(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    return compare_reals(&series_last(*(const Series *const *)right)->wall,
                         &series_last(*(const Series *const *)left)->wall);
}

static const Series *find_limit(const Scaling *scaling)
{
    const Point *whole = series_last(scaling_series(scaling, 0));
    const Series *limit = NULL;
    double most = 0;
    for (unsigned index = FIRST_PHASE; index < scaling->series->len; index++) {
        const Point *point = series_last(scaling_series(scaling, index));
        if (point->threads == whole->threads && point->loss > most) {
            limit = scaling_series(scaling, index);
            most = point->loss;
        }
    }
    return whole->efficiency < GOOD_EFFICIENCY ? limit : NULL;
}

/* Where the number of ranks varies too, what counts is the threads of all ranks. */
static void count_across_ranks(Scaling *scaling)
{
    Trial *trials = &g_array_index(scaling->trials, Trial, 0);
    bool varies = false;
    for (unsigned index = 1; index < scaling->trials->len; index++)
        varies |= timing_ranks(trials[index].run) != timing_ranks(trials->run);
    if (!varies)
        return;
    for (unsigned index = 0; index < scaling->trials->len; index++)
        trials[index].threads *= timing_ranks(trials[index].run);
    g_ptr_array_add(scaling->notes,
                    g_strdup("The number of ranks varies, so threads are counted over all ranks."));
}

void scaling_finish(Scaling *scaling)
{
    g_array_sort(scaling->trials, compare_threads);
    scaling_words_add_notes(scaling);
    count_across_ranks(scaling);
    g_array_sort(scaling->trials, compare_threads);
    add_run_and_phases(scaling, g_array_index(scaling->trials, Trial, 0).run->program);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (unsigned index = 0; index < scaling->trials->len; index++)
        add_samples(scaling, &g_array_index(scaling->trials, Trial, index), known);
    for (unsigned index = 0; index < scaling->series->len; index++)
        make_points(g_ptr_array_index(scaling->series, index));
    g_qsort_with_data(scaling->series->pdata + FIRST_REGION,
                      (int)(scaling->series->len - FIRST_REGION), sizeof(gpointer), compare_longest,
                      NULL);
    scaling->limit = find_limit(scaling);
    scaling->verdict = scaling_words_verdict(scaling);
}

bool scaling_matters(const Scaling *scaling, const Series *series)
{
    if (!series->region || series == scaling->limit)
        return true;
    const Series *whole = scaling_series(scaling, 0);
    return series_point(series, 0)->wall >= SMALL_SHARE * series_point(whole, 0)->wall ||
           series_last(series)->wall >= SMALL_SHARE * series_last(whole)->wall;
}
