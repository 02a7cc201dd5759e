/* A main program with nothing to instrument. */
#include "sum.h"

int main(void)
{
    return sum_below(5) != 10;
}
