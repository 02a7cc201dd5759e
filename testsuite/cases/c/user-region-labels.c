// Labels keep a user region from closing by itself only if a jump can come from outside it.
// flags: -Wno-unknown-pragmas
static int jumps_in(int x)
{
    if (x > 5)
        goto done;
        // expect: user 1
#pragma pomp inst begin(skipped)
    x++;
#pragma pomp inst end(skipped)
done:
    return x;
}

static int computed(int x)
{
    static void *const targets[] = {&&odd, &&even};
    goto *targets[x % 2 == 0];
odd:
    x++;
even : {
    // expect: user 1
#pragma pomp inst begin(dispatch)
    if (x < 0)
        goto *targets[0];
#pragma pomp inst end(dispatch)
}
    return x;
}

int main(void)
{
    return !(jumps_in(1) == 2 && jumps_in(9) == 9 && computed(3) == 4);
}
