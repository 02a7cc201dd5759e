/* Programs that are hard to be a guest in. */
#include "scenes.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <opari/pomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void mark(void)
{
#pragma pomp inst begin(mark)
    __asm__ volatile("");
#pragma pomp inst end(mark)
}

static void team(int threads)
{
#pragma omp parallel num_threads(threads)
    mark();
}

static long count_threads(void)
{
    static const char label[] = "Threads:";
    char line[256];
    long count = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        abort();
    while (fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            count = strtol(line + strlen(label), NULL, 10);
    fclose(status);
    return count;
}

static pthread_barrier_t wave_done;

static void *start_teams(void *unused)
{
    for (int round = 0; round < 10; round++)
        team(2);
    pthread_barrier_wait(&wave_done);
    return unused;
}

/* All eight threads of a wave live at once, and none lives to see the next wave. */
static void pthreads(void)
{
    pthread_t threads[4];
    pthread_barrier_init(&wave_done, NULL, 4);
    for (int wave = 0; wave < 25; wave++) {
        for (int index = 0; index < 4; index++)
            pthread_create(&threads[index], NULL, start_teams, NULL);
        for (int index = 0; index < 4; index++)
            pthread_join(threads[index], NULL);
        /* libgomp does not join the workers that it ends. */
        while (count_threads() > 1)
            sched_yield();
    }
}

static void nested_teams(void)
{
    omp_set_max_active_levels(3);
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 100; round++) {
#pragma omp parallel num_threads(2)
        team(2);
    }
}

static void split(int depth)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int half = 0; half < 2 && depth > 0; half++) {
#pragma omp task
        {
#pragma omp parallel num_threads(2)
#pragma omp master
            split(depth - 1);
        }
    }
}

static void recursive_teams(void)
{
    omp_set_max_active_levels(3);
    split(6);
}

/* Short enough to be sampled, with a team whose size changes. */
static void short_loops(void)
{
    for (int round = 0; round < 30000; round++) {
#pragma omp parallel for num_threads(round / 100 % 10 ? 1 : 2)
        for (int index = 0; index < 2; index++)
            mark();
    }
}

static void many_threads(void)
{
    team(1000);
}

static void many_regions(void)
{
    for (unsigned number = 1; number <= 100000; number++) {
        struct pomp_region region = {1,        0,      number, "user", "many",
                                     "many.c", number, number, "",     ""};
        pomp_begin(&region);
        pomp_end(&region);
    }
}

static void descend(int depth)
{
#pragma pomp inst begin(deep)
    if (depth > 1)
        descend(depth - 1);
#pragma pomp inst end(deep)
}

static void deep_recursion(void)
{
    descend(50000);
}

static __attribute__((constructor(101), destructor(101))) void outside_main(void)
{
    if (getenv("OUTSIDE_MAIN"))
        team(2);
}

static void nothing(void)
{
}

static void exit_from_worker(void)
{
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
        if (omp_get_thread_num() == 1)
            exit(7);
        for (;;)
            mark();
    }
}

static void child_ends_first(void)
{
    mark();
    if (fork() == 0) {
        mark();
        mark();
        return;
    }
    wait(NULL);
    mark();
}

/* The parent forks before any region of its own. Its end closes the pipe. */
static void parent_ends_first(void)
{
    int ends[2];
    if (pipe(ends) != 0 || fork() != 0) {
        mark();
        return;
    }
    close(ends[1]);
    char byte = 0;
    if (read(ends[0], &byte, 1) == 0)
        team(2);
}

static void exec_elsewhere(void)
{
    mark();
    if (chdir("/") == 0)
        execl("/proc/self/exe", "hosts", "quick_exit_call", NULL);
}

static void quick_exit_call(void)
{
    team(2);
    _exit(0);
}

/* The file "data" takes the place of standard error, and of any descriptor that the runtime had. */
static void daemon_like(void)
{
    mark();
    closefrom(0);
    for (int descriptor = 0; descriptor < 8; descriptor++)
        open("data", O_WRONLY | O_CREAT, 0666);
    if (chdir("/") == 0)
        for (int round = 0; round < 50000; round++)
            mark();
}

static volatile sig_atomic_t ticks;

static void on_tick(int number)
{
    (void)number;
#pragma pomp inst begin(handler)
    ticks++;
#pragma pomp inst end(handler)
}

static void signal_handlers(void)
{
    long marks = 0;
    signal(SIGALRM, on_tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (; ticks < 500; marks++)
        mark();
    signal(SIGALRM, SIG_IGN);
    printf("%ld\n", marks);
}

static void orphan(void)
{
#pragma omp for
    for (int index = 0; index < 2; index++)
        mark();
}

static void unannounced_team(void)
{
    team(2);
#pragma pomp noinstrument
#pragma omp parallel num_threads(2)
#pragma pomp instrument
    orphan();
}

static void keeps_errno(void)
{
    for (int round = 0; round < 50000; round++) {
        errno = EDOM;
        mark();
        if (errno != EDOM)
            exit(1);
    }
}

/* The same thread works each time, so that its first pages do not pass for growth. */
static long peak_kilobytes(int tasks)
{
    struct rusage usage;
#pragma omp parallel num_threads(2)
#pragma omp master
    for (int index = 0; index < tasks; index++) {
#pragma omp task if (0)
        mark();
    }
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void memory_growth(void)
{
    long before = peak_kilobytes(100000);
    printf("%ld\n", peak_kilobytes(1000000) - before);
}

SCENES(SCENE(pthreads), SCENE(nested_teams), SCENE(recursive_teams), SCENE(short_loops),
       SCENE(many_threads), SCENE(many_regions), SCENE(deep_recursion), SCENE(nothing),
       SCENE(exit_from_worker), SCENE(child_ends_first), SCENE(parent_ends_first),
       SCENE(exec_elsewhere), SCENE(quick_exit_call), SCENE(daemon_like), SCENE(signal_handlers),
       SCENE(unannounced_team), SCENE(keeps_errno), SCENE(memory_growth))
