#include <omp.h>

int main(void)
{
    int x = 0;
    omp_lock_t lock;
#pragma pomp inst init
    omp_init_lock(&lock);
#pragma omp parallel num_threads(1)
    {
#pragma omp for ordered
        for (int i = 0; i < 1; i++)
#pragma omp ordered
            x++;
#pragma omp sections nowait
        {
#pragma omp section
#pragma omp critical(tally)
            x++;
        }
#pragma omp single
#pragma omp task if (0)
#pragma omp atomic
        x++;
#pragma omp taskwait
#pragma omp barrier
#pragma omp flush
#pragma omp master
        omp_set_lock(&lock);
    }
#pragma omp inst off
#pragma omp inst on
#pragma omp inst begin(last)
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < 1; i++)
        omp_unset_lock(&lock);
#pragma omp inst end(last)
#pragma pomp noinstrument
#pragma omp critical
    x++;
#pragma pomp instrument
#pragma pomp inst finalize
    return x != 4;
}
