/*
 * Times each empty construct, plain and measured in turn. For each pair of batches it prints the
 * construct, how busy the core was, and the nanoseconds that a plain visit takes and that measuring
 * adds. Times are CPU time, so page faults and system calls count.
 *
 * With an argument it times them on two threads.
 */
#include <omp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef void (*Batch)(int visits);
extern const Batch plain_batches[], measured_batches[];
void in_team(int threads, void (*body)(void));

enum { PARALLEL, FOR, BARRIER, CRITICAL, ATOMIC, TASK, USER, PARALLEL_OF_TWO, PARALLEL_WITH_DATA };
enum { PAIRS = 32, SLOW_VISITS = 600, QUICK_VISITS = 10000, WARMING_BATCHES = 8, PROBES = 4000 };

static const char *const names[] = {"parallel", "for",  "barrier",  "critical",     "atomic",
                                    "task",     "user", "parallel", "parallel+data"};

static double time_batch(clockid_t clock, Batch batch, int visits)
{
    struct timespec start;
    struct timespec end;
    clock_gettime(clock, &start);
    batch(visits);
    clock_gettime(clock, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           visits;
}

/* Fills the core, and so takes up to twice as long while its other hardware thread is at work. */
static void fill_core(int turns)
{
    for (int turn = 0; turn < turns; turn++)
        __asm__ volatile(".rept 32; nop; .endr");
}

static double probe(void)
{
    return time_batch(CLOCK_MONOTONIC, fill_core, PROBES);
}

static void measure(const char *name, Batch plain, Batch measured, int visits, bool prints)
{
    struct {
        double load, plain, measured;
    } pairs[PAIRS];
    measured(WARMING_BATCHES * visits);
    for (int pair = 0; pair < PAIRS; pair++) {
        double before = probe();
        pairs[pair].plain = time_batch(CLOCK_THREAD_CPUTIME_ID, plain, visits);
        double between = probe();
        pairs[pair].measured = time_batch(CLOCK_THREAD_CPUTIME_ID, measured, visits);
        double after = probe();
        pairs[pair].load = MAX(MAX(before, between), after);
    }
    for (int pair = 0; prints && pair < PAIRS; pair++)
        printf("%s %.3f %.2f %.2f\n", name, pairs[pair].load, pairs[pair].plain,
               pairs[pair].measured - pairs[pair].plain);
}

static void measure_construct(int index, const char *suffix, bool prints)
{
    char name[32];
    snprintf(name, sizeof name, "%s%s", names[index], suffix);
    bool slow = index <= BARRIER || index >= PARALLEL_OF_TWO;
    measure(name, plain_batches[index], measured_batches[index], slow ? SLOW_VISITS : QUICK_VISITS,
            prints);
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
    for (int index = FOR; index <= USER; index++)
        measure_construct(index, "", true);
}

static void together(void)
{
    measure_construct(FOR, "*2", omp_get_thread_num() == 0);
    measure_construct(BARRIER, "*2", omp_get_thread_num() == 0);
}

static int subject;
static atomic_bool done;

static void keep_busy(void)
{
    while (!done)
        measured_batches[subject](QUICK_VISITS);
}

static void beside_thread(void)
{
    if (omp_get_thread_num() == 1) {
        keep_busy();
        return;
    }
    measure_construct(subject, "+thread", true);
    done = true;
}

/* Two processes share a core as two threads may, but no memory. So only sharing can set them apart.
 */
static void beside_process(void)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        keep_busy();
    }
    measure_construct(subject, "+process", true);
    if (child > 0 && kill(child, SIGKILL) == 0)
        waitpid(child, NULL, 0);
}

static void on_two_threads(void)
{
    const int subjects[] = {ATOMIC, USER};
    for (int index = 0; index < 2; index++) {
        subject = subjects[index];
        beside_process();
    }
    for (int index = 0; index < 2; index++, done = false) {
        subject = subjects[index];
        in_team(2, beside_thread);
    }
    measure_construct(PARALLEL_OF_TWO, "*2", true);
    measure_construct(PARALLEL_WITH_DATA, "*2", true);
    in_team(2, together);
}

int main(int argc, char **argv)
{
    (void)argv;
    /*
     * A trace starts in small chunks, which a long run would not notice. The count varies, or the
     * same construct would pay for the next chunk in every run.
     */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    measured_batches[FOR](15 * QUICK_VISITS + (int)(now.tv_nsec % (5L * QUICK_VISITS)));
    measure("clock", read_clock, read_clock, QUICK_VISITS, true);
    if (argc > 1) {
        on_two_threads();
    } else {
        measure_construct(PARALLEL, "", true);
        in_team(1, on_one_thread);
    }
    return 0;
}
