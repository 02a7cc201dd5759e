/* A plug-in that calls back from inside a parallel region. */
void plugin_run(void (*inside)(void))
{
#pragma omp parallel num_threads(2)
    {
#pragma pomp inst begin(plugin)
        if (inside)
            inside();
#pragma pomp inst end(plugin)
    }
}

void plugin_mark(void)
{
#pragma pomp inst begin(mark)
    __asm__ volatile("");
#pragma pomp inst end(mark)
}
