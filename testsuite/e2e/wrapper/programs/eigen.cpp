// Eigen multiplies large matrices in a parallel region of its own.
#include <Eigen/Core>
#include <cstdio>

int main()
{
    const int size = 160;
    Eigen::MatrixXd matrix(size, size);
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            matrix(row, column) = (row * 7 + column * 3) % 11;
    Eigen::MatrixXd square = matrix * matrix;
    std::printf("%.0f %.0f\n", square.sum(), square.trace());
}
