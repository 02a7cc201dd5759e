// A taskloop's iterations are seen where a call cannot cost vectorisation, however they end.
#include <stdlib.h>

int main(void)
{
    int total = 0, v[16];
#pragma omp parallel
#pragma omp single
    {
        // expect: taskloop 1, taskloop_body 12
#pragma omp taskloop collapse(2) default(none) shared(total)
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 4; j++) {
                if (j == 1)
                    continue;
                // expect: atomic 9
#pragma omp atomic
                total += atoi("2");
            }
        }
        // expect: taskloop 1, taskloop_body 0
#pragma omp taskloop shared(v)
        for (int i = 0; i < 16; i++)
            v[i] = 2 * i;
    }
    return !(total == 18 && v[15] == 30);
}
