// A user region in a function that is built for another processor, and in a C99 inline function.
// flags: -Wno-unknown-pragmas
#ifdef __x86_64__
__attribute__((target("arch=core2")))
#endif
static int
tuned(int x)
{
    // expect: user 1
#pragma pomp inst begin(tuned)
    x++;
#pragma pomp inst end(tuned)
    return x;
}

inline int anywhere(int x)
{
    // expect: user 1
#pragma pomp inst begin(anywhere)
    x++;
#pragma pomp inst end(anywhere)
    return x;
}

extern int anywhere(int x);

int main(void)
{
    return anywhere(tuned(1)) != 3;
}
