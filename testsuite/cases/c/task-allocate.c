// GCC 12 crashes on a task with an allocate clause that uses a static from the region around it.
static int peek(const int *p) { return *p; }

int main(void)
{
    int x = 4, seen = 0;
#pragma omp parallel
#pragma omp single
    // expect: task 1
#pragma omp task firstprivate(x) allocate(x) shared(seen)
    seen = peek(&x);
    return seen != 4;
}
