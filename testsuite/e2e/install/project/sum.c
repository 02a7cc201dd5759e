/* The target that is instrumented. */
int sum_below(int limit)
{
    int sum = 0;
#pragma omp parallel for
    for (int i = 0; i < limit; i++) {
#pragma omp critical
        sum += i;
    }
    return sum;
}
