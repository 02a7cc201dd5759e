/* Every construct, often enough for the budget to sample it, on three threads. */
#include <omp.h>
#include <stdio.h>

enum { THREADS = 3, ROUNDS = 10, MANY = 3000, FIBONACCI = 16 };

static long total;

static __attribute__((noinline)) void add(long value)
{
#pragma omp atomic
    total += value;
}

static int fibonacci(int n)
{
    int first = 0;
    int second = 0;
    if (n < 2)
        return n;
#pragma omp task shared(first) untied
    {
#pragma pomp inst begin(carried)
#pragma omp task shared(first)
        first = fibonacci(n - 1);
#pragma omp taskwait
#pragma pomp inst end(carried)
    }
#pragma omp task shared(second)
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

static void share_work(omp_lock_t *lock)
{
    static int guarded;
    static int locked;
#pragma omp for schedule(dynamic, 16)
    for (int index = 0; index < MANY; index++) {
#pragma omp critical(guard)
        guarded++;
        omp_set_lock(lock);
        locked++;
        omp_unset_lock(lock);
    }
#pragma omp for ordered schedule(static, 1)
    for (int index = 0; index < THREADS; index++) {
#pragma omp ordered
        add(1);
    }
#pragma omp sections
    {
#pragma omp section
        add(1);
#pragma omp section
        add(1);
    }
    int shared = 0;
#pragma omp single copyprivate(shared)
    shared = 1;
#pragma omp master
    add(shared);
#pragma omp barrier
}

static void make_tasks(void)
{
    add(fibonacci(FIBONACCI));
#pragma omp taskgroup
    for (int index = 0; index < MANY; index++) {
#pragma omp task
        add(1);
    }
#pragma omp taskloop num_tasks(16)
    for (int index = 0; index < MANY; index++)
        add(1);
}

int main(void)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp parallel num_threads(THREADS)
        share_work(&lock);
#pragma omp parallel num_threads(1 + round % 2)
#pragma omp single
        make_tasks();
    }
    omp_destroy_lock(&lock);
    printf("%ld\n", total);
    return 0;
}
