// Function bodies are recognised whatever their heads end in.
// flags: -std=c++20
#include <omp.h>

static int count;

template <class T>
concept Any = true;

// clang-format off
template <class T> void constrained(T) requires requires(T t) { t + 1; } && Any<T>
// clang-format on
{
    // expect: atomic 1
#pragma omp atomic
    count++;
}

struct Base {
    int value;
};

template <class... Bases> struct Derived : Bases... {
    Derived() : Bases{1}...
    {
        // expect: atomic 1
#pragma omp atomic
        count++;
    }
};

struct Range {
    int(max)() const
    {
        // expect: atomic 1
#pragma omp atomic
        count++;
        return 0;
    }
};

// Members with the routines' names call the global ones.
struct Lock {
    omp_lock_t lock;
    void omp_set_lock(omp_lock_t *which)
    {
        // expect: lock 1
        ::omp_set_lock(which);
    }
};

int main()
{
    constrained(1);
    Derived<Base> derived;
    (Range().max)();
    Lock lock;
    omp_init_lock(&lock.lock);
    lock.omp_set_lock(&lock.lock);
    omp_unset_lock(&lock.lock);
    return !(count == 3 && derived.value == 1);
}
