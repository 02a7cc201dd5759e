/* Opens each plug-in that is named, calls it and closes it. */
#include <dlfcn.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW);
        int (*sum_below)(int) = plugin ? (int (*)(int))dlsym(plugin, "sum_below") : 0;
        if (!sum_below || sum_below(5) != 10 || dlclose(plugin) != 0)
            return 1;
    }
    return 0;
}
