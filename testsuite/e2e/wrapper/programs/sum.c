#include "sum.h"

int sum_below(int limit)
{
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < limit; i++)
        sum += i;
    return sum;
}
