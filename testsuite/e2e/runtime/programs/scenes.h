/* Makes a program of several scenes, of which its first argument picks one. */
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*play)(void);
} Scene;

#define SCENE(function)                                                                            \
    {                                                                                              \
#function, function                                                                        \
    }
#define SCENES(...)                                                                                \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const Scene scenes[] = {__VA_ARGS__};                                               \
        for (size_t index = 0; argc > 1 && index < sizeof scenes / sizeof *scenes; index++) {      \
            if (strcmp(argv[1], scenes[index].name) == 0) {                                        \
                scenes[index].play();                                                              \
                return 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        fputs("no such scene\n", stderr);                                                          \
        return 2;                                                                                  \
    }
