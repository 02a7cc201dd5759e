/* Scenes whose every time is known. */
#include "scenes.h"
#include "virtual_clock.h"

#include <omp.h>
#include <opari/pomp.h>
#include <sched.h>

/* A thread waits for its cue outside the measured calls, while the clock stands still. */
static _Atomic int cue;

static void await(int wanted)
{
    while (cue < wanted)
        sched_yield();
}

static void nesting(void)
{
    spend(5);
#pragma pomp inst begin(outer)
    for (int round = 1; round <= 3; round++) {
        spend(1);
#pragma pomp inst begin(inner)
        spend(10LL * round);
#pragma pomp inst end(inner)
    }
#pragma pomp inst end(outer)
}

static void descend(int depth)
{
#pragma pomp inst begin(descend)
    spend(1);
    if (depth > 1)
        descend(depth - 1);
#pragma pomp inst begin(leaf)
    spend(10);
#pragma pomp inst end(leaf)
#pragma pomp inst end(descend)
}

static void direct_recursion(void)
{
    descend(5);
}

static void pong(int depth);

static void ping(int depth)
{
#pragma pomp inst begin(ping)
    spend(100);
    if (depth > 1)
        pong(depth - 1);
#pragma pomp inst end(ping)
}

static void pong(int depth)
{
#pragma pomp inst begin(pong)
    spend(1);
    ping(depth);
#pragma pomp inst end(pong)
}

static void mutual_recursion(void)
{
    ping(4);
}

static void halve(int depth)
{
#pragma omp parallel num_threads(1)
    {
        spend(1);
#pragma omp for
        for (int half = 0; half < 2; half++) {
            spend(10);
            if (depth > 1)
                halve(depth - 1);
        }
    }
}

static void parallel_recursion(void)
{
    halve(3);
}

/* The rewriter would close these itself, so the calls are made directly. */
#define USER_REGION(number, name)                                                                  \
    {                                                                                              \
        1, 0, number, "user", name, __FILE__, __LINE__, __LINE__, "", ""                           \
    }

static void left_open(void)
{
    static const struct pomp_region outer = USER_REGION(1, "outer");
    static const struct pomp_region lost = USER_REGION(2, "lost");
    static const struct pomp_region after = USER_REGION(3, "after");
    pomp_begin(&outer);
    pomp_begin(&lost);
    spend(7);
    pomp_end(&outer);
    spend(100);
    pomp_end(&lost);
    pomp_begin(&after);
    spend(3);
    pomp_end(&after);
}

static void tasks(void)
{
#pragma omp parallel num_threads(1)
#pragma omp single
    {
        spend(1);
#pragma omp task
        {
            spend(10);
#pragma omp task if (0)
            spend(200);
            spend(10);
        }
#pragma omp taskwait
        spend(2);
    }
}

/* The worker arrives at 10 and never hears of the release at 100. */
static void last_wait(void)
{
#pragma omp parallel for schedule(static, 1) num_threads(2)
    for (int thread = 0; thread < 2; thread++) {
        if (thread == 1) {
            await(1);
            spend(10);
        } else {
            cue = 1;
            await(2);
            spend(90);
        }
    }
    spend(1000);
}

/* Overrides the library's, to tell the other thread when the worker has arrived. */
void __real_pomp_parallel_end(const struct pomp_region *region);
void __wrap_pomp_parallel_end(const struct pomp_region *region)
{
    __real_pomp_parallel_end(region);
    if (omp_get_thread_num() == 1)
        cue = 2;
}

static void exclusion(void)
{
    omp_lock_t lock;
#pragma pomp noinstrument
    omp_init_lock(&lock);
#pragma pomp instrument
#pragma omp critical(ledger)
    spend(5);
    omp_set_lock(&lock);
    spend(2);
    omp_unset_lock(&lock);
}

static void slow_unlock(void)
{
    static const struct pomp_region region = {1, 0, 5, "critical", "", __FILE__, 1, 1, "", ""};
    pomp_critical_enter(&region);
    spend(7);
    pomp_critical_begin(&region);
    spend(20);
    pomp_critical_end(&region);
    spend(300);
    pomp_critical_exit(&region);
}

static void work(int nanoseconds)
{
#pragma pomp inst begin(work)
    spend(nanoseconds);
#pragma pomp inst end(work)
}

static void switching(void)
{
#pragma pomp inst off
    work(1000);
#pragma pomp inst on
#pragma pomp inst begin(outer)
    work(1);
#pragma pomp inst off
#pragma omp parallel
    work(0);
    work(20);
#pragma pomp inst end(outer)
#pragma pomp inst begin(unseen)
#pragma pomp inst on
    work(300);
#pragma pomp inst end(unseen)
#pragma pomp inst begin(last)
    spend(4);
#pragma pomp inst finalize
    work(5000);
#pragma pomp inst end(last)
}

/* One thread is done at 10, and the kept barrier ends at 50. */
static void kept_barrier(void)
{
    static const struct pomp_region loop = {1, POMP_KEEPS_BARRIER, 4, "for", "", __FILE__, 1, 1, "",
                                            ""};
    pomp_for_enter(&loop);
    for (int iteration = 0; iteration < 2; iteration++) {
        spend(5);
        pomp_work_done(&loop);
    }
    spend(40);
    pomp_for_exit(&loop);
}

SCENES(SCENE(nesting), SCENE(direct_recursion), SCENE(mutual_recursion), SCENE(parallel_recursion),
       SCENE(left_open), SCENE(tasks), SCENE(last_wait), SCENE(exclusion), SCENE(slow_unlock),
       SCENE(switching), SCENE(kept_barrier))
