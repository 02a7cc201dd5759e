// Ordered is a block, or stands alone in a doacross loop; the loops of a nest take nothing between.
int main(void)
{
    int order = 0, grid[4][4] = {{0}};
    // expect: parallel 2, for 2
#pragma omp parallel for ordered schedule(static, 1)
    for (int i = 1; i <= 4; i++)
        // expect: ordered 4
#pragma omp ordered
        order = 10 * order + i;

    // expect: parallel 2, for 2
#pragma omp parallel for ordered(2) schedule(static, 1)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            // expect: ordered 16
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
            grid[i][j] = i && j ? grid[i - 1][j] + grid[i][j - 1] : 1;
            // expect: ordered 16
#pragma omp ordered depend(source)
        }
    return !(order == 1234 && grid[3][3] == 20);
}
