/* Draws warnings from the preprocessor, from the parser and from within a macro. */
#warning from the preprocessor
#pragma message "from a pragma"

#define IS_BELOW(a, b) ((a) < (b))

int count_below(int value, unsigned limit)
{
    int count = 0;
#pragma omp parallel reduction(+ : count)
    {
        int unused;
        count += IS_BELOW(value, limit);
    }
    return count;
}
