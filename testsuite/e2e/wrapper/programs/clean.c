/* Compiles with no warning as it is, and with several once it has been preprocessed. */
#include <stdio.h>
#include <sys/select.h>

#define EQUAL(a, b) ((a) == (b))
#define SET(to, from) to = from
#define TRACE(message)

int classify(int value, fd_set *set)
{
    int score = 0;
#pragma omp parallel reduction(+ : score)
    switch (value) {
    case 1:
        score++;
#ifdef __clang__
        __attribute__((fallthrough));
#endif
        /* fall through */
    default:
        if (EQUAL(value, value))
            SET(score, score);
        TRACE("done");
    }
    FD_SET(score, set);
    return fputs("", stdout);
}
