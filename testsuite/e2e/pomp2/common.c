/* Every construct that OPARI2 supports too, written so that it can. The calls do not vary. */
#include <omp.h>

static int total;

static void share_work(int threads)
{
    int i, last = 0, own;
#pragma omp parallel for ordered schedule(static, 1) lastprivate(last) if (threads > 0)
    for (i = 0; i < 4; i++) {
#pragma omp ordered
        last = i;
    }
#pragma omp parallel sections num_threads(threads)
    {
#pragma omp section
        {
#pragma omp atomic
            total += last;
}
#pragma omp section
{
#pragma omp flush
}
}
#pragma omp parallel private(own)
{
#pragma omp for nowait
    for (i = 0; i < 2; i++) {
#pragma omp critical(tally)
        total++;
    }
#pragma omp barrier
#pragma omp sections
    {
#pragma omp section
        total++;
    }
#pragma omp single copyprivate(own)
    own = 1;
#pragma omp single
    total += own;
}
}

static void make_tasks(void)
{
#pragma omp parallel
#pragma omp master
    {
#pragma omp task if (total < 0)
        total++;
#pragma omp task if (total > 0)
        total++;
#pragma omp taskwait
#pragma omp task untied
        total++;
    }
}

static void use_locks(void)
{
    omp_lock_t simple;
    omp_nest_lock_t nested;
    omp_init_lock(&simple);
    omp_set_lock(&simple);
    omp_unset_lock(&simple);
    if (omp_test_lock(&simple))
        omp_unset_lock(&simple);
    omp_destroy_lock(&simple);
    omp_init_nest_lock(&nested);
    omp_set_nest_lock(&nested);
    total += omp_test_nest_lock(&nested);
    omp_unset_nest_lock(&nested);
    omp_unset_nest_lock(&nested);
    omp_destroy_nest_lock(&nested);
}

int main(void)
{
#pragma pomp inst init
#pragma pomp inst begin(everything)
    share_work(omp_get_max_threads());
    make_tasks();
#pragma pomp inst end(everything)
    use_locks();
#pragma pomp inst off
    use_locks();
#pragma pomp inst on
#pragma pomp noinstrument
#pragma omp parallel
    {
#pragma omp barrier
    }
#pragma pomp instrument
    return total < 14;
}
