// Directives come out of macros through the _Pragma operator.
// route: wrapper
#define STRINGIFY(...) #__VA_ARGS__
#define OMP(...) _Pragma(STRINGIFY(omp __VA_ARGS__))
#define LOCKED_ADD(total, x) do { _Pragma("omp critical") total += (x); } while (0)

int main(void)
{
    int sum = 0, threads = 0;
    // expect: parallel 2, for 2
    OMP(parallel for reduction(+ : sum))
    for (int i = 1; i <= 10; i++)
        sum += i;

    // expect: parallel 2
    _Pragma("omp parallel")
    {
        // expect: critical 2
        LOCKED_ADD(threads, 1);
    }
    return !(sum == 55 && threads == 2);
}
