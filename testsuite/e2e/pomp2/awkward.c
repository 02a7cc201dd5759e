/* Clauses that a CTC string cannot repeat, and ways out of a construct that skip its end. */
#include <omp.h>

#define SCHEDULE guided

static int evaluations;

static int count(int value)
{
    evaluations++;
    return value;
}

static int leave_early(void)
{
#pragma pomp inst begin(early)
    if (evaluations)
        return 0;
#pragma pomp inst end(early)
    return 1;
}

int main(void)
{
    int team = 0;
#pragma omp parallel if (parallel : count(1) ? 0.5 : 0) num_threads(count(2)) reduction(+ : team)
    team++;
#pragma omp parallel for schedule(monotonic : dynamic, sizeof "*=\"" * (1 + 1))
    for (int i = 0; i < 2; i++)
        continue;
#pragma omp parallel for schedule(SCHEDULE)
    for (int i = 0; i < 2; i++)
        continue;
#pragma omp parallel
    {
        if (omp_get_thread_num() == 0) {
#pragma omp cancel parallel
        }
#pragma omp for
        for (int i = 0; i < 2; i++)
            continue;
#pragma omp barrier
    }
#pragma omp parallel masked
#pragma omp taskgroup
#pragma omp task
    {
#pragma omp cancel taskgroup
    }
    return team != 2 || evaluations != 2 || leave_early();
}
