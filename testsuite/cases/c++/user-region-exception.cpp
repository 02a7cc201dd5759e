// An exception leaves a user region, which is closed on the way out, and locks are named globally.
// flags: -Wno-unknown-pragmas
#include <omp.h>

static omp_lock_t lock;
namespace other { static int omp_set_lock(int x) { return x; } }

static void risky(int i)
{
    // expect: user 4
#pragma pomp inst begin(risky)
    if (i % 2)
        throw i;
#pragma pomp inst end(risky)
}

int main()
{
    int caught = 0;
    omp_init_lock(&lock);
#pragma omp parallel for
    for (int i = 0; i < 4; i++)
        try {
            risky(i);
        } catch (int) {
            // expect: lock 2
            ::omp_set_lock(&lock);
            caught += other::omp_set_lock(1);
            omp_unset_lock(&lock);
        }
    return caught != 2;
}
