#include "sum.h"

int main(void)
{
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    return threads != 2 || sum_below(5) != 10;
}
