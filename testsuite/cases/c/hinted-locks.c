// Locks and criticals take hints. GCC 12's library declares the routines but lacks them.
// only: clang
#include <omp.h>

int main(void)
{
    omp_lock_t lock;
    omp_nest_lock_t nest;
    int count = 0;
    // expect: lock 1
    omp_init_lock_with_hint(&lock, omp_sync_hint_contended);
    // expect: lock 1
    omp_init_nest_lock_with_hint(&nest, omp_sync_hint_uncontended);
#pragma omp parallel
    {
        // expect: lock 2
        omp_set_lock(&lock);
        // expect: critical 2
#pragma omp critical(named) hint(omp_sync_hint_contended)
        count++;
        omp_unset_lock(&lock);
    }
    return count != 2;
}
