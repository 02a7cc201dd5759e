#include <algorithm>
#include <stdexcept>
#include <vector>

namespace geo
{
constexpr int triangle(int n)
{
    int sum = 0;
    for (int i = 1; i <= n; i++)
        sum += i;
    return sum;
}

template <class T> struct Grid {
    std::vector<T> cells;
    explicit Grid(int n)
    {
        for (int i = 0; i < n; i++)
            cells.push_back(T(n - i));
    }
    int size() const
    {
        return int(cells.size());
    }
    T sum() const
    {
        T total = 0;
#pragma omp parallel for reduction(+ : total)
        for (int i = 0; i < size(); i++)
            total += cells[i];
        return total;
    }
};
} // namespace geo

static int square(int x)
{
    return x * x;
}

static int checked(int x)
{
    while (x > 2)
        throw std::range_error("large");
    return square(x);
}

static int attempt(int x)
try {
    return checked(x);
} catch (const std::range_error &) {
    return 0;
}

int main()
{
    static_assert(geo::triangle(3) == 6, "is still a constant");
    geo::Grid<int> grid(4);
    std::sort(grid.cells.begin(), grid.cells.end());
    int total = 0;
    for (int x = 1; x <= 4; x++)
        total += attempt(x);
    return total + grid.sum() != 15;
}
