/* Makes many events of one kind, with next to no work. Usage: analysis-load KIND STEPS */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void work(int amount)
{
    for (volatile int i = 0; i < amount; i++)
        continue;
}

static void loops(long steps)
{
#pragma omp parallel
    for (long step = 0; step < steps; step++) {
#pragma omp for
        for (int i = 0; i < 8; i++)
            work(i * (int)(step % 7));
    }
}

static void forks(long steps)
{
    for (long step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int i = 0; i < 8; i++)
            work(i * (int)(step % 7));
    }
}

static void locks(long steps)
{
#pragma omp parallel for
    for (long step = 0; step < steps; step++) {
        work(20);
#pragma omp critical
        work(20);
    }
}

static void split(long steps)
{
    if (steps < 2)
        return;
#pragma omp task
    split(steps / 2);
    split(steps - steps / 2);
#pragma omp taskwait
}

static void tasks(long steps)
{
#pragma omp parallel
#pragma omp single
    split(steps);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(long steps);
    } kinds[] = {{"loops", loops}, {"forks", forks}, {"locks", locks}, {"tasks", tasks}};
    for (size_t i = 0; argc == 3 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0) {
            kinds[i].run(atol(argv[2]));
            return 0;
        }
    }
    fputs("usage: analysis-load loops|forks|locks|tasks STEPS\n", stderr);
    return 2;
}
