// Lock routines keep their results and evaluate their arguments once, wherever the call stands.
#include <omp.h>

struct table { int (*omp_test_lock)(int); };
static int twice(int x) { return 2 * x; }

int main(void)
{
    omp_lock_t locks[2], *next = locks;
    omp_nest_lock_t nest;
    struct table table = {twice};
    int depth = 0, count = 0;
    // expect: lock 2
    for (int i = 0; i < 2; i++) omp_init_lock(next++);
    omp_init_nest_lock(&nest);
#pragma omp parallel default(none) shared(locks, nest, depth, count)
    {
        // expect: lock 2
        omp_set_lock(&locks[0]);
        count++;
        // expect: lock 2
        omp_unset_lock
            (&locks[0]);
        // expect: lock 2
        omp_set_nest_lock(&nest);
        // expect: lock 2
        depth += omp_test_nest_lock(&nest);
        // expect: lock 4
        omp_unset_nest_lock(&nest), omp_unset_nest_lock(&nest);
    }
    // expect: lock 2
    if (omp_test_lock(&locks[1])) omp_unset_lock(&locks[1]); else count = -1;
    omp_destroy_nest_lock(&nest);
    omp_destroy_lock(&locks[0]);
    omp_destroy_lock(&locks[1]);
    return !(next == locks + 2 && depth == 4 && count == 2 && table.omp_test_lock(4) == 8);
}
