// Attributes come in sequences, under a using prefix, with commas, alone, and beside other ones.
// flags: -std=c++20
#ifdef __clang__
#pragma clang diagnostic ignored "-Wopenmp-51-extensions"
#endif

int main()
{
    int sum = 0, threads = 0;
    // expect: parallel 2, for 2
    [[omp::sequence(directive(parallel), omp::directive(for reduction(+ : sum)))]]
    for (int i = 1; i <= 4; i++)
        sum += i;

    // expect: parallel 2
    [[using omp: directive(parallel num_threads(2), shared(threads))]]
    {
        // expect: barrier 2
        [[omp::directive(barrier)]];
        if (sum == 10) [[likely]] {
            // expect: atomic 2
            [[omp::directive(atomic)]] threads++;
        }
    }
    return !(sum == 10 && threads == 2);
}
