/* A program for the tests of real runs. Its argument says how it ends. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UPDATES = 2000000 };

static void branch(int depth)
{
    if (depth < 2)
        return;
#pragma omp task
    branch(depth - 1);
#pragma omp task untied
    branch(depth - 2);
#pragma omp taskwait
}

static void run_tasks_in_nested_teams(void)
{
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
#pragma omp single
    branch(6);
}

static void update_often(void)
{
    long count = 0;
#pragma omp parallel for
    for (int i = 0; i < UPDATES; i++) {
#pragma omp atomic
        count++;
    }
}

static void end_inside_a_region(const char *how)
{
#pragma omp parallel
    {
#pragma omp barrier
#pragma omp master
        {
            puts("inside");
            fflush(stdout);
            if (strcmp(how, "kill") == 0)
                raise(SIGKILL);
            if (strcmp(how, "read") == 0)
                getchar();
        }
    }
}

int main(int argc, char **argv)
{
    const char *how = argc > 1 ? argv[1] : "0";
    fputs("on standard error\n", stderr);
    if (strcmp(how, "often") == 0)
        update_often();
    run_tasks_in_nested_teams();
    end_inside_a_region(how);
    return atoi(how);
}
