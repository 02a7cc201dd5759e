/* Counts the ways to place queens, with a task for every square that is tried. */
enum { SIZE = 11, ANSWER = 2680 };

/* The masks have a bit for each square of this row that a queen attacks. */
static int place(int row, unsigned columns, unsigned left, unsigned right)
{
    int ways[SIZE] = {0};
    if (row == SIZE)
        return 1;
    for (int column = 0; column < SIZE; column++) {
        unsigned square = 1U << column;
#pragma omp task shared(ways)
        {
            if (!((columns | left | right) & square))
                ways[column] =
                    place(row + 1, columns | square, (left | square) << 1, (right | square) >> 1);
        }
    }
#pragma omp taskwait
    int total = 0;
    for (int column = 0; column < SIZE; column++)
        total += ways[column];
    return total;
}

int main(void)
{
    int result = 0;
#pragma omp parallel
#pragma omp single
    result = place(0, 0, 0, 0);
    return result != ANSWER;
}
