/* Regions whose visits are alike. The work is a chain of multiplications, or a pass over an array.
 */
enum { WORK_IN_A_REGION = 16000000, CELLS = 2048 };

static unsigned long state = 1;
static float cells[CELLS];

static __attribute__((noinline)) void chain(int length)
{
    unsigned long number = state;
    for (int link = 0; link < length; link++) {
        number *= number | 3;
        __asm__ volatile("" : "+r"(number));
    }
    state = number;
}

static __attribute__((noinline)) void pass(int length)
{
    for (int cell = 0; cell < length; cell++)
        cells[cell] = cells[cell] * 0.5F + 1;
}

#define PRAGMA(text) _Pragma(#text)
#define VISITS(length) for (int visit = 0; visit < WORK_IN_A_REGION / (length); visit++)
#define USER(name, work, length)                                                                   \
    VISITS(length)                                                                                 \
    {                                                                                              \
        PRAGMA(pomp inst begin(name))                                                              \
        work(length);                                                                              \
        PRAGMA(pomp inst end(name))                                                                \
    }

static void user_regions(void)
{
    USER(chain20, chain, 20)
    USER(chain80, chain, 80)
    USER(chain200, chain, 200)
    USER(chain800, chain, 800)
    USER(pass80, pass, 80)
    USER(pass400, pass, 400)
    USER(pass2000, pass, 2000)
}

static void constructs(void)
{
    VISITS(200)
#pragma omp critical
    chain(200);

    VISITS(200)
#pragma omp task
    chain(200);

    VISITS(800)
#pragma omp for
    for (int once = 0; once < 1; once++)
        chain(800);

    VISITS(800)
#pragma omp parallel num_threads(1)
    chain(800);
}

int main(void)
{
    user_regions();
    constructs();
    return 0;
}
