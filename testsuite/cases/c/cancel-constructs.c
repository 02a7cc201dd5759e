// Cancellation jumps past the end of a parallel region, a section and a task.
// env: OMP_CANCELLATION=true
#include <omp.h>

int main(void)
{
    int ran_on = 0, after = 0;
    for (int round = 0; round < 3; round++) {
        // expect: parallel 6
#pragma omp parallel shared(ran_on)
        {
            if (omp_get_thread_num() == 0) {
                // expect: cancel 3
#pragma omp cancel parallel
                ran_on = 1;
            }
#pragma omp barrier
            ran_on = 1;
        }
    }
    // expect: parallel 2
#pragma omp parallel reduction(+ : after)
    {
        // expect: sections 2
#pragma omp sections
        {
            // expect: section 1
#pragma omp section
            {
#pragma omp cancel sections
                ran_on = 1;
            }
        }
        // expect: single 2
#pragma omp single
        // expect: taskgroup 1
#pragma omp taskgroup
        // expect: task 1
#pragma omp task shared(ran_on)
        {
#pragma omp cancel taskgroup
            ran_on = 1;
        }
        // expect: atomic 2
#pragma omp atomic
        after++;
    }
    return ran_on || after != 2;
}
