// Macros that must not be expanded twice, and macros that pragmas need.
#include <cstdio>

static int twice = 1;
#define twice (2 * twice)

#undef linux
static const int linux = 7;

#define SMALL 2
#define ALIGNMENT SMALL
#define JOIN(a, b) a##b
static const char shader[] = R"glsl(
#define SMALL 4
#pragma pack(SMALL)
# 99 "elsewhere"
)glsl";

#ifdef __clang__
#pragma pack(push, ALIGNMENT)
#else
#pragma pack(push, 2)
#endif
struct Packed {
    char first;
    int second;
};
#pragma pack(pop)

int main()
{
    int sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
#ifdef __clang__
#pragma unroll JOIN(SM, ALL)
#endif
        for (int i = 0; i < 4; i++)
            sum += twice;
    }
    std::printf("%d %d %zu %d%s", sum, linux, sizeof(Packed), __builtin_LINE(), shader);
}
