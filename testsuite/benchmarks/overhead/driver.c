/*
 * Prints, for each construct, the nanoseconds that a plain visit takes and that measuring adds.
 * Plain and measured batches alternate, in CPU time, and the extremes are dropped. So other
 * programs matter little, while page faults and system calls count.
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef void (*Batch)(int visits);
extern const Batch plain_batches[], measured_batches[];
void in_team(int threads, void (*body)(void));

enum { PARALLEL, FOR, BARRIER, CRITICAL, ATOMIC, TASK, USER };
enum { PAIRS = 16, SLOW_VISITS = 1500, QUICK_VISITS = 20000, WARMING_VISITS = 250000 };

static double time_batch(Batch batch, int visits)
{
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    batch(visits);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           visits;
}

static int compare(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double mean_of_middle(double values[PAIRS])
{
    double sum = 0;
    qsort(values, PAIRS, sizeof *values, compare);
    for (int index = PAIRS / 4; index < PAIRS - PAIRS / 4; index++)
        sum += values[index];
    return sum * 2 / PAIRS;
}

static void measure(const char *name, Batch plain, Batch measured, int visits)
{
    double times[PAIRS];
    double added[PAIRS];
    for (int pair = 0; pair < PAIRS; pair++) {
        times[pair] = time_batch(plain, visits);
        added[pair] = time_batch(measured, visits) - times[pair];
    }
    if (omp_get_thread_num() == omp_get_num_threads() - 1)
        printf("%s %.2f %.2f\n", name, mean_of_middle(times), mean_of_middle(added));
}

static void measure_construct(const char *name, int index)
{
    measure(name, plain_batches[index], measured_batches[index],
            index <= BARRIER ? SLOW_VISITS : QUICK_VISITS);
}

static void read_clock(int readings)
{
    for (int reading = 0; reading < readings; reading++) {
#ifdef __x86_64__
        __asm__ volatile("rdtsc" ::: "rax", "rdx");
#else
        clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
#endif
    }
}

static void on_one_thread(void)
{
    measure_construct("for", FOR);
    measure_construct("barrier", BARRIER);
    measure_construct("critical", CRITICAL);
    measure_construct("atomic", ATOMIC);
    measure_construct("task", TASK);
    measure_construct("user", USER);
}

static void on_two_threads(void)
{
    measure_construct("user*2", USER);
}

int main(void)
{
    /* A trace starts in small chunks, which a long run would not notice. */
    measured_batches[ATOMIC](WARMING_VISITS);
    measure("clock", read_clock, read_clock, QUICK_VISITS);
    measure_construct("parallel", PARALLEL);
    in_team(1, on_one_thread);
    in_team(2, on_two_threads);
    return 0;
}
