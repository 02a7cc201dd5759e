#!/usr/bin/env bash
# --functions: which functions are picked, what they are called, and that each exit closes them.
source "$(dirname "$0")/../harness.sh"
source "$(dirname "$0")/../cases.sh"

program=$HERE/programs/functions.cpp

# measured_functions COMPILER OPTION...: NAME=VISITS for each, in the order of their names.
measured_functions() {
    OPARI_FLAGS="--strict ${*:2}" build_case "$program" "$1" wrapper program -std=c++17
    run_case "$program" program
    opari report --format json program.run |
        jq -r '.regions[] | select(.kind == "function") | "\(.name)=\(.visits)"' | sort | xargs
}

test_the_default_choice() {
    local compiler
    for compiler in g++ clang++; do
        expect_equal "$(measured_functions $compiler --functions)" \
            "attempt=4 checked=4 geo::Grid::Grid=1 geo::Grid::sum=1 main=1"
    done
    # After the exceptions, the loop still hangs under the function that holds it.
    opari export --to folded program.run -o folded.txt
    expect_match folded.txt 'main[^;]*;[^;]*geo::Grid::sum[^;]*;[^;]*parallel'
    expect_no_match folded.txt '(checked|attempt).*sum'
}

test_patterns_override_the_choice() {
    expect_equal "$(measured_functions g++ "'--include-functions=squ*,std::sort,*triangle'")" \
        "square=2 std::sort=1"
    expect_equal "$(measured_functions g++ "'--exclude-functions=geo::*,main'" --functions --include-functions=square)" \
        "attempt=4 checked=4 square=2"
    opari list --functions "$program" >listed
    expect_match listed 'function\(geo::triangle\) +not'
    opari list --exclude-functions=functions.cpp "$program" >listed
    expect_no_match listed 'function\('
}

test_c_functions_without_openmp_and_by_the_pre_pass() {
    cat >calls.c <<'END'
#define TWICE(x) (2 * (x))
// expect: function 15
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
// expect: function 0
static int twice(int x) { return TWICE(x); }
// expect: function 1
int main(void) { __label__ done; if (twice(fib(5)) == 10) goto done; return 1; done:; }
END
    OPARI_FLAGS='--strict --functions' opari-cc gcc calls.c -o program
    run_case calls.c program
    expect_noted_visits calls.c program.run
    opari --functions calls.c
    opari-cc gcc calls.mod.c -o program
    run_case calls.c program
    expect_noted_visits calls.c program.run
}

run_tests "$@"
