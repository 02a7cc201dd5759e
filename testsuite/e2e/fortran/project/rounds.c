/* C between two pieces of Fortran. */
void add_up(void);

void rounds(void)
{
    for (int round = 0; round < 2; round++) {
#pragma pomp inst begin(round)
        add_up();
#pragma pomp inst end(round)
    }
}
