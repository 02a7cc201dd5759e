// Lock routines in a constructor's initialisers and in pack expansions.
// flags: -std=c++17
#include <omp.h>

struct Attempt {
    omp_lock_t *lock;
    bool owned;
    // expect: lock 1
    explicit Attempt(omp_lock_t *which) noexcept : lock(which), owned(omp_test_lock(which))
    {
    }
    ~Attempt()
    {
        if (owned)
            omp_unset_lock(lock);
    }
};

template <class... Locks> static void take_all(Locks *...locks)
{
    // expect: lock 2
    (omp_set_lock(locks), ...);
    // expect: lock 2
    int order[] = {(omp_unset_lock(locks), 0)...};
    (void)order;
}

int main()
{
    omp_lock_t a, b;
    omp_init_lock(&a);
    omp_init_lock(&b);
    take_all(&a, &b);
    return !Attempt(&a).owned;
}
