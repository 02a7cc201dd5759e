/* Prints what the preprocessor and the compiler believe about the source. */
#include <stdio.h>

int main(void)
{
#pragma omp parallel
#pragma omp single
    printf("%s %s %s %d %d\n", __FILE__, __BASE_FILE__, __builtin_FILE(), __LINE__,
           __builtin_LINE());
    return 0;
}
