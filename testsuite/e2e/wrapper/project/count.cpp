#include "count.h"

int count_threads()
{
    int count = 0;
#pragma omp parallel reduction(+ : count)
    count++;
    return count;
}
