/* Fibonacci numbers with a task for every call: nearly all of its time is OpenMP's. */
enum { NUMBER = 28, ANSWER = 317811 };

static int fibonacci(int n)
{
    int first = 0;
    int second = 0;
    if (n < 2)
        return n;
#pragma omp task shared(first)
    first = fibonacci(n - 1);
#pragma omp task shared(second)
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

int main(void)
{
    int result = 0;
#pragma omp parallel
#pragma omp single
    result = fibonacci(NUMBER);
    return result != ANSWER;
}
