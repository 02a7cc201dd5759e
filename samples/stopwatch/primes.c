/* Counts primes in a few ranges, with a critical section where a reduction would do. */
#include <stdbool.h>
#include <stdio.h>

static bool is_prime(int number)
{
    for (int divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

static int primes_below(int limit)
{
    int count = 0;
#pragma omp parallel for default(none) shared(count, limit) schedule(dynamic, 100)
    for (int number = 2; number < limit; number++) {
        if (is_prime(number)) {
#pragma omp critical(tally)
            count++;
        }
    }
    return count;
}

int main(void)
{
    for (int limit = 10000; limit <= 1000000; limit *= 10)
        printf("%d primes below %d\n", primes_below(limit), limit);
    return 0;
}
