#include "count.h"

extern "C" int sum_below(int limit);

int main()
{
    return sum_below(5) != 10 || count_threads() != 2 || count_in_header() != 2;
}
