// An untied task can change threads at each directive in it, with regions open.
// flags: -Wno-unknown-pragmas
static int leaves;

static void spread(int depth)
{
    if (depth == 0) {
        // expect: atomic 256
#pragma omp atomic
        leaves++;
        return;
    }
    // expect: task 255
#pragma omp task untied default(none) firstprivate(depth)
    {
        // expect: user 255
#pragma pomp inst begin(halves)
        // expect: task 255
#pragma omp task
        spread(depth - 1);
        // expect: taskyield 255
#pragma omp taskyield
        spread(depth - 1);
        // expect: taskwait 255
#pragma omp taskwait
#pragma pomp inst end(halves)
    }
}

int main(void)
{
#pragma omp parallel
#pragma omp single
    spread(8);
    return leaves != 256;
}
