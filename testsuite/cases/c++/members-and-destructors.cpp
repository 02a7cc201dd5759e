// Clauses name members and objects, whose copies are made and destroyed as often as before.
// flags: -std=c++17
#include <cstdio>

static int copies, alive_at_end = -1, finished;

struct Tracked {
    Tracked() = default;
    Tracked(const Tracked &) { __atomic_add_fetch(&copies, 1, __ATOMIC_RELAXED); }
};

// Its destructor counts on the loop's barrier, though the loop ends the region.
struct Witness {
    ~Witness()
    {
#pragma omp critical
        if (alive_at_end < 0)
            alive_at_end = __atomic_load_n(&finished, __ATOMIC_RELAXED);
    }
};

struct Solver {
    int total = 0, last = 0, seed = 2;
    void run()
    {
        [[maybe_unused]] Tracked tracked;
        // expect: parallel 2, for 2
#pragma omp parallel for default(none) reduction(+ : total) lastprivate(last) firstprivate(seed, tracked)
        for (int i = 0; i < 4; i++) {
            total += seed;
            last = i;
        }
    }
};

int main()
{
    Solver solver;
    solver.run();
#pragma omp parallel
    {
        Witness witness;
        // expect: for 2
#pragma omp for schedule(static)
        for (int i = 0; i < 2; i++) {
            for (volatile int spin = 0; spin < 2000000 * i; spin = spin + 1)
                continue;
            __atomic_add_fetch(&finished, 1, __ATOMIC_RELAXED);
        }
    }
    std::printf("%d copies\n", copies);
    return !(solver.total == 8 && solver.last == 3 && alive_at_end == 2);
}
