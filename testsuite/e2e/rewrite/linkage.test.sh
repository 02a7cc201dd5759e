#!/usr/bin/env bash
# Inserted declarations do not disturb what the compiler and the linker do with the user's.
source "$(dirname "$0")/../harness.sh"
source "$(dirname "$0")/../cases.sh"

test_an_inline_function_keeps_its_regions_apart_in_two_files() {
    cat >shared.h <<'END'
inline __attribute__((always_inline)) void count(int &n, bool rare)
{
#pragma omp atomic
    n++;
    if (rare)
#pragma omp critical
        n++;
}
END
    cat >first.cpp <<'END'
#include "shared.h"
void first(int &n) { count(n, true); }
END
    cat >second.cpp <<'END'
void first(int &);
void earlier() { _Pragma("omp flush") }
#include "shared.h"
int main() { int n = 0; first(n); count(n, false); count(n, false); return n != 4; }
END
    opari-cc clang++ -fopenmp first.cpp second.cpp -o program
    run_case second.cpp program
    expect_equal "$(visits program.run atomic) $(visits program.run critical)" "3 1"
}

test_a_plug_in_with_a_measured_template_is_still_unloaded() {
    cat >plug-in.cpp <<'END'
static int calls;
template <class T> void count(T &n) { _Pragma("omp atomic") n++; }
extern "C" int call() { count(calls); return calls; }
END
    cat >host.c <<'END'
#include <dlfcn.h>
int main(void)
{
    int calls = 0;
    for (int i = 0; i < 2; i++) {
        void *library = dlopen("./plug-in.so", RTLD_NOW);
        calls = ((int (*)(void))dlsym(library, "call"))();
        dlclose(library);
    }
    return calls != 1;
}
END
    opari-cc g++ -fopenmp -shared -fPIC plug-in.cpp -o plug-in.so
    gcc host.c -o program -ldl
    run_case host.c program
    expect_equal "$(visits program.run atomic)" 2
}

test_a_measured_function_still_returns_without_a_copy() {
    cat >elided.cpp <<'END'
static int copies;
struct Big { int sum = 0; Big() {} Big(const Big &) { copies++; } };
// expect: function 1
Big make(int n) { Big big; while (n--) big.sum += n; return big; }
int main() { return make(3).sum != 3 || copies != 0; }
END
    OPARI_FLAGS='--strict --functions' check_case elided.cpp g++ wrapper
}

test_a_region_with_labels_of_its_own_closes_by_itself() {
    cat >labels.c <<'END'
static int pick(int x)
{
#pragma pomp inst begin(pick)
again:
    switch (x) {
    case 0: return 0;
    default: x--; goto again;
    }
#pragma pomp inst end(pick)
}
int main(void)
{
    pick(2);
#pragma pomp inst begin(later)
#pragma pomp inst end(later)
}
END
    opari-cc gcc labels.c -o program
    run_case labels.c program
    opari export --to folded program.run -o folded.txt
    expect_equal "$(visits program.run user)" 2
    expect_no_match folded.txt 'pick.*later'
}

run_tests "$@"
