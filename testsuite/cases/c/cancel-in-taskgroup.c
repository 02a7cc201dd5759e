// In a taskgroup, GCC lets a loop's own barrier be cancelled, but not an explicit one.
// only: gcc
// env: OMP_CANCELLATION=true
#include <omp.h>

int main(void)
{
    int ran_on = 0;
#pragma omp parallel shared(ran_on)
    {
        if (omp_get_thread_num() == 0) {
#pragma omp cancel parallel
        }
#pragma omp taskgroup
        {
            // expect: for 1
#pragma omp for
            for (int i = 0; i < 2; i++)
                continue;
            ran_on = 1;
        }
    }
    return ran_on;
}
