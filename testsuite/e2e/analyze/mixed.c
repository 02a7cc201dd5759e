/* Every kind of synchronisation at once, with nested teams and teams of several sizes. */
#include <omp.h>

static long fibonacci(int n)
{
    long a = 0;
    long b = 0;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static long run_tasks(void)
{
    long sum = 0;
#pragma omp taskgroup
    for (int i = 0; i < 8; i++) {
#pragma omp task depend(inout : sum) shared(sum)
        sum += fibonacci(8);
    }
#pragma omp taskloop grainsize(4) shared(sum)
    for (int i = 0; i < 32; i++) {
#pragma omp atomic
        sum++;
    }
    return sum;
}

int main(void)
{
    long sum = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
    omp_set_max_active_levels(2);
    for (int size = 1; size <= 3; size++) {
#pragma omp parallel num_threads(size)
        {
#pragma omp single
            sum += run_tasks();
#pragma omp for ordered schedule(dynamic)
            for (int i = 0; i < 20; i++) {
#pragma omp ordered
                sum++;
            }
#pragma omp parallel num_threads(2)
            {
                omp_set_lock(&lock);
#pragma omp critical
                sum++;
                omp_unset_lock(&lock);
#pragma omp barrier
            }
        }
    }
    omp_destroy_lock(&lock);
    return sum != 3 * (8 * 21 + 32 + 20) + 2 * 6;
}
