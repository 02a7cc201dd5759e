// Try blocks, if constexpr, initialisers and function-try-blocks as or around structured blocks.
// flags: -std=c++20
#include <initializer_list>

struct Pair {
    int a, b;
    Pair(int x) try : a{x}, b{0} {
        // expect: parallel 2
#pragma omp parallel reduction(+ : b)
        b += a;
    } catch (...) {
    }
    int operator()(int x) const
    {
        // expect: critical 1
#pragma omp critical
        x += a;
        return x;
    }
};

template <bool Wide> constexpr int width() { return Wide ? 2 : 1; }

template <bool Wide> int pick()
{
    int picked = 0;
    // expect: single 2
#pragma omp single
    if constexpr (Wide)
        picked = width<Wide>();
    else if (int one = 1; one)
        picked = one;
    return picked;
}

int main()
{
    int caught = 0, sum = 0;
    // expect: parallel 2
#pragma omp parallel reduction(+ : caught)
    try {
        throw 3;
    } catch (const char *) {
        caught = -9;
    } catch (int thrown) {
        caught += thrown;
    }
    // expect: master 1
#pragma omp master
    for (int x : {1, 2, 3})
        sum += [x] { return x * 2; }();
    constexpr auto at_compile_time = [](int x) { return x + 1; };
    static_assert(at_compile_time(1) == 2);
    Pair pair{4};
    return !(caught == 6 && sum == 12 && pair.b == 8 && pair(1) == 5 && pick<true>() + pick<false>() == 3);
}
