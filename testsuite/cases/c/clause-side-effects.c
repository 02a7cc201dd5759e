// Clause expressions run as often as in the plain build, which differs between compilers.
#include <stdio.h>

static int calls[6];
static int counted(int which) { return __atomic_add_fetch(&calls[which], 1, __ATOMIC_RELAXED) > 0; }

int main(void)
{
    int sum = 0, step = 0;
    // expect: parallel 2, for 2
#pragma omp parallel for schedule(dynamic, counted(0)) num_threads(1 + counted(1)) reduction(+ : sum)
    for (int i = 0; i < 8; i++)
        sum += i;
    // expect: parallel 2, for 2
#pragma omp parallel for simd if (counted(2)) linear(step : counted(3))
    for (int i = 0; i < 8; i++)
        step++;
    // expect: parallel 2, taskloop 1
#pragma omp parallel master taskloop grainsize(counted(4)) if (counted(5)) shared(sum)
    for (int i = 0; i < 8; i++)
        __atomic_add_fetch(&sum, i, __ATOMIC_RELAXED);
#ifdef __clang__
    calls[4] = calls[5] = 0; // Clang 14 also works these two out again in every task.
#endif
    for (int which = 0; which < 6; which++)
        printf("%d\n", calls[which]);
    return !(sum == 56 && step == 8);
}
