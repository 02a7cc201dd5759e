// libstdc++'s parallel mode has its directives in system headers.
#include <cstdio>
#include <parallel/algorithm>
#include <parallel/numeric>
#include <vector>

int main()
{
    std::vector<long> values(20000);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = static_cast<long>(i * 7919 % 10007);
    __gnu_parallel::sort(values.begin(), values.end());
    std::printf("%ld %ld\n", values[12345],
                __gnu_parallel::accumulate(values.begin(), values.end(), 0L));
}
