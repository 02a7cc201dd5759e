#!/usr/bin/env bash
# The calls of opari/inline.h: they are skipped where that is safe, and only there.
# shellcheck source=testsuite/e2e/runtime/helpers.sh
source "$(dirname "$0")/helpers.sh"
short=$HERE/programs/short.c
printer=$ROOT/samples/printer/printer.c
include=-I$(opari config --prefix)/include

expect_all_laps() {
    measure "$@"
    expect_node parallel visits=100000
    expect_node parallel/user:lap/critical/atomic visits=100000
    expect_node parallel/user:lap/barrier visits=100000
}

# The linker's --wrap counts the calls that the program really makes.
expect_calls_between() {
    cat >count.c <<'END'
#include <stdio.h>
static long calls;
void __real_pomp_atomic_exit(const void *);
void __wrap_pomp_atomic_exit(const void *region) { calls++; __real_pomp_atomic_exit(region); }
static __attribute__((destructor)) void report(void) { printf("%ld\n", calls); }
END
    gcc -c count.c
    opari-cc "$3" -fopenmp short.o count.o -Wl,--wrap=pomp_atomic_exit -o short
    expect_all_laps ./short >out
    expect_between "$(<out)" "$1" "$2" "calls with $3"
    expect_between "$(POMP_MODE=off ./short)" "$(($1 / 100000))" "$2" "calls with $3, when off"
}

test_optimised_programs_skip_the_calls_that_only_count() {
    local compiler
    for compiler in gcc clang g++ clang++; do
        opari-cc $compiler -O2 -fopenmp -w -c "$short"
        nm short.o >symbols
        expect_match symbols ' w pomp_walker$'
        expect_no_match symbols ' [A-Tt] .*pomp_(atomic|step|walk)'
        # Under a budget this small, nothing is timed after the first thousand visits or so.
        POMP_BUDGET=0.000001 expect_calls_between 0 5000 $compiler
    done
}

test_the_pre_pass_is_inlined_by_gcc() {
    opari "$short" short.mod.c
    gcc -O2 -fopenmp "$include" -c short.mod.c -o short.o
    POMP_BUDGET=0.000001 expect_calls_between 0 5000 gcc
    local name
    for name in $(gcc -fpreprocessed -E -P "$ROOT"/runtime/include/opari/{walk,inline}.h 2>/dev/null |
        grep -oE '\b[a-z][a-z_]*\b' | sort -u | grep -v '^pomp_'); do
        # Whatever macro the header can take without the bodies, it must take with them.
        ! gcc -O2 "$include" "-D$name=1" -fsyntax-only -include opari/pomp.h -x c /dev/null 2>/dev/null ||
            [[ $name =~ ^(if|else|unsigned|volatile)$ ]] ||
            gcc -O2 "$include" "-D$name=1" -DPOMP_INLINE_CALLS -fsyntax-only -include opari/pomp.h -x c /dev/null
    done
}

test_the_bodies_can_be_declined() {
    OPARI_FLAGS='--strict --set every-call' opari-cc gcc -O2 -fopenmp -c "$short"
    expect_calls_between 100000 100000 gcc
    opari --set every-call "$short" short.mod.c
    gcc -O2 -fopenmp "$include" -c short.mod.c -o short.o
    expect_calls_between 100000 100000 gcc
}

test_unoptimised_programs_make_every_call() {
    local compiler
    for compiler in gcc clang; do
        opari-cc $compiler -O0 -fopenmp -c "$short"
        expect_calls_between 100000 100000 $compiler
    done
}

test_another_library_gets_every_call() {
    local compiler flags
    for compiler in gcc clang; do
        for flags in -fPIE '-fno-pie -no-pie' -flto -fuse-ld=gold -static; do
            [[ $compiler != clang || $flags != -static ]] || continue
            # shellcheck disable=SC2086 # several flags
            opari-cc $compiler -O2 -fopenmp $flags -c "$short" 2>/dev/null
            # shellcheck disable=SC2086
            $compiler -O2 -fopenmp $flags "$include" short.o "$printer" -o short 2>/dev/null
            ./short >out
            expect_equal "$(grep -c '^0 atomic_enter' out) $(grep -c '^0 parallel_begin' out)" \
                '100000 100000' "calls with $compiler $flags"
        done
    done
}

test_a_file_can_define_the_calls_that_it_makes() {
    local compiler
    cat "$printer" "$short" >both.c
    for compiler in gcc clang; do
        opari-cc $compiler -O2 -fopenmp both.c -o both
        expect_equal "$(./both | grep -c atomic_exit)" 100000 "calls with $compiler"
        opari both.c both.mod.c
        $compiler -O2 -fopenmp "$include" both.mod.c -o both
        expect_equal "$(./both | grep -c atomic_exit)" 100000 "calls with $compiler and the pre-pass"
    done
}

test_a_library_that_passes_a_call_on_sees_every_one() {
    local mode
    gcc -shared -fPIC -D_GNU_SOURCE "$include" "$HERE/programs/passing_on.c" -o passing_on.so
    opari-cc gcc -O2 -fopenmp "$short" -o short
    for mode in profile off; do
        expect_equal "$(POMP_MODE=$mode LD_PRELOAD=./passing_on.so ./short)" 100000 "calls in mode $mode"
    done
    expect_all_laps LD_PRELOAD=./passing_on.so ./short >out
}

test_a_library_that_takes_a_loops_exit_leaves_no_barrier_open() {
    cat >loops.c <<'END'
int main(void) {
    for (int lap = 0; lap < 100000; lap++) {
#pragma omp for
        for (int once = 0; once < 1; once++) {}
    }
}
END
    echo 'void pomp_for_exit(void) {}' | gcc -shared -fPIC -x c - -o taking.so
    opari-cc gcc -O2 -fopenmp loops.c -o loops
    measure LD_PRELOAD=./taking.so ./loops
    expect_node for/implicit_barrier visits=100000
    expect_no_match dump implicit_barrier/
}

test_any_way_of_building_gives_the_same_counts() {
    local way
    local ways=('gcc -std=c89 -pedantic-errors' 'g++ -std=c++98 -pedantic-errors' 'clang -Weverything'
        'gcc -Winline -Os' 'gcc -Og' 'gcc -fno-inline' 'gcc -fno-pie -no-pie' 'gcc -static -w' 'gcc -flto'
        'clang -flto' 'gcc -DIN_INLINE_FUNCTION' 'clang -DIN_INLINE_FUNCTION' 'clang -femulated-tls'
        'clang -Xclang -femulated-tls'
        'gcc --coverage' 'gcc -finstrument-functions' 'clang -finstrument-functions'
        'gcc -fsanitize=undefined -fno-sanitize-recover' 'gcc -fvisibility=hidden -fPIC' 'gcc -fpack-struct'
        'gcc -Dmode=1 -Dstate=2' 'clang -Dmode=1 -Dstate=2')
    [[ $(uname -m) != x86_64 ]] || ways+=('gcc -DFOR_ANOTHER_PROCESSOR' 'clang -DFOR_ANOTHER_PROCESSOR')
    for way in "${ways[@]}"; do
        # shellcheck disable=SC2086 # a compiler and its flags
        opari-cc ${way%% *} -O2 -fopenmp -Wall -Wextra -Werror ${way#* } "$short" -o short 2>err
        [[ $way == *-static* ]] || expect_equal "$(<err)" '' messages
        expect_all_laps ./short
    done
}

test_a_file_links_though_none_of_its_steps_is_left() {
    local way
    cat >none.c <<'END'
int main(void) {
#pragma omp for
    for (int once = 0; once < 1; once++) {}
    if (0) {
#pragma omp barrier
    }
}
END
    for way in {gcc,clang}' '{-O0,-O1,-O2,-Og,'-O0 -flto','-O2 -flto','-O2 -fuse-ld=gold'}; do
        # shellcheck disable=SC2086 # a compiler and its flags
        opari-cc $way -fopenmp none.c -o none
        measure ./none
        expect_node for visits=1
    done
}

test_off_stops_the_counting_of_another_thread() {
    cat >off.c <<'END'
#include <omp.h>
#include <stdatomic.h>
static atomic_int stage;
static int total;
static void add(int count) {
    for (int i = 0; i < count; i++) {
#pragma omp atomic
        total++;
    }
}
static void await(int wanted) { while (stage != wanted) {} }
int main(void) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        for (int turn = 0; turn < 3; turn++)
            add(100000), stage++, await(2 * turn + 2);
    } else {
        await(1);
#pragma pomp inst off
        stage++, await(3);
#pragma pomp inst on
        stage++, await(5), stage++;
    }
}
END
    opari-cc gcc -O2 -fopenmp off.c -o off
    measure ./off
    expect_node parallel/atomic visits=200000
}

test_a_kill_keeps_the_counts_and_the_open_times() {
    cat >killed.c <<'END'
#include "virtual_clock.h"
#include <signal.h>
int main(void) {
    for (int lap = 1;; lap++) {
#pragma omp parallel num_threads(1)
#pragma omp critical
        {
            spend(10);
#pragma omp flush
            if (lap == 50000)
                raise(SIGKILL);
        }
    }
}
END
    opari-cc gcc -O2 -fopenmp -DREADING=10 "-I$HERE/programs" killed.c -o killed
    POMP_CLOCK=monotonic POMP_DIR=run expect_status 137 ./killed
    dump
    expect_node parallel/critical visits=50000
    rm -r run
    POMP_CLOCK=monotonic POMP_BUDGET=0 POMP_DIR=run expect_status 137 ./killed
    dump
    expect_node parallel/critical visits=50000 time=$((50000 * 50 - 10))
}

run_tests "$@"
