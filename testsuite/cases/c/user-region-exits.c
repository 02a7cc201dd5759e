// User regions are left by return, break and goto, and a directive is no statement for an if.
// flags: -Wno-unknown-pragmas
static int first_even(const int *v, int n)
{
    for (int i = 0; i < n; i++) {
        // expect: user 5
#pragma pomp inst begin(probe)
        if (v[i] < 0)
            break;
        if (v[i] % 2 == 0)
            return v[i];
#pragma pomp inst end(probe)
    }
    return -1;
}

static int checked(int x)
{
    // expect: user 2
#pragma pomp inst begin(check)
    if (x < 0)
#pragma pomp inst altend(check)
        goto fail;
#pragma pomp inst end(check)
    return x;
fail:
    return 0;
}

static int by_case(int x)
{
    switch (x) {
    case 1:
        // expect: user 1
#pragma pomp inst begin(one)
        x += 10;
#pragma pomp inst end(one)
        break;
    case 2:
        x += 20;
    }
    return x;
}

int main(void)
{
    const int a[] = {1, 3, 8}, b[] = {1, -1, 2};
    return !(first_even(a, 3) == 8 && first_even(b, 3) == -1 && checked(-4) == 0 &&
             checked(4) == 4 && by_case(1) == 11 && by_case(2) == 22);
}
