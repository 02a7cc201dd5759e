/* The target that is left alone. */
int sum_below(int limit);

int main(void)
{
#pragma omp parallel
    {
#pragma omp barrier
    }
    return sum_below(2) != 1;
}
