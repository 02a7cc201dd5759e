#pragma once

int count_threads();

inline int count_in_header()
{
    int count = 0;
#pragma omp parallel reduction(+ : count)
    count++;
    return count;
}
