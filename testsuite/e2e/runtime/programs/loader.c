/* Opens two plug-ins, runs one inside the other and closes them, three times. Not instrumented. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    for (int round = 0; round < 3; round++) {
        void *outer = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
        void *inner = outer ? dlopen(argv[2], RTLD_NOW | RTLD_LOCAL) : NULL;
        if (!inner)
            return puts(dlerror());
        ((void (*)(void *))dlsym(outer, "plugin_run"))(dlsym(inner, "plugin_mark"));
        dlclose(outer);
        dlclose(inner);
    }
    return 0;
}
