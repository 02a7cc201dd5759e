/* A target region that reaches a parallel region, and a variable that only one device has. */
static int count_threads(void)
{
    int count = 0;
#pragma omp parallel num_threads(2) reduction(+ : count)
    count++;
    return count;
}

#ifdef __NVPTX__
#pragma omp declare target
int only_on_the_device = 1;
#pragma omp end declare target
#endif

int main(void)
{
    int count = 0;
#pragma omp target map(from : count)
    count = count_threads();
#pragma omp parallel reduction(+ : count)
    count++;
    return count != 4;
}
