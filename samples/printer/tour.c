/* Visits a few constructs, so that there is something to print. */
int main(void)
{
    int sum = 0;
#pragma omp parallel num_threads(2)
    {
#pragma omp for
        for (int i = 1; i <= 2; i++) {
#pragma omp critical(sum)
            sum += i;
        }
#pragma omp master
        sum *= 2;
    }
    return sum != 6;
}
