#!/usr/bin/env bash
# Source as written: conditionals, macros, line numbers, and warnings that must not appear.
source "$(dirname "$0")/../harness.sh"
source "$(dirname "$0")/../cases.sh"

# run_rewritten FILE [FLAG...]: builds the pre-pass's output, whose events go to the file events.
run_rewritten() {
    gcc -fopenmp -Wall -Werror "-I$OPARI_BUILD/include" "${@:2}" "${1%.c}.mod.c" \
        "$ROOT/samples/printer/printer.c" -o program
    ./program >events
}

test_output_is_right_under_other_flags() {
    cat >flags.c <<'END'
int main(void)
{
    int sum = 0, line = 0;
#ifndef SERIAL
#pragma omp parallel for reduction(+ : sum)
#endif
#ifdef BACKWARDS
    for (int i = 4; i > 0; i--) {
#else
    for (int i = 1; i <= 4; i++) {
#endif
        sum += i;
    }
#ifdef SERIAL
    line = __LINE__ - 15;
#endif
    return sum != 10 || line != 0 || __LINE__ != 17 || _POMP < 200110;
}
END
    opari --strict flags.c
    run_rewritten flags.c -DBACKWARDS
    expect_match events 'for_exit for flags.c:5'
    run_rewritten flags.c -DSERIAL
    expect_no_match events .
    opari list --pre-pass flags.c -- -DSERIAL >listed
    expect_match listed ':5 +parallel for +not +a conditional excludes it'
}

# expect_left_alone LINE REASON [FLAG...]: for doubt.c, which must still compute the right result.
expect_left_alone() {
    expect_status 0 opari doubt.c
    expect_match err "^doubt.c:$1:[0-9]+: warning: .*$2.*opari-cc"
    run_rewritten doubt.c -w "${@:3}"
    expect_no_match events "(critical|for|parallel) doubt.c:$1\$"
    expect_status 1 opari --strict doubt.c
}

test_a_statement_that_a_conditional_changes_is_left_alone() {
    cat >doubt.c <<'END'
int main(void)
{
    int a = 0, b = 0;
#pragma omp parallel num_threads(2)
#ifdef BOTH
    __atomic_add_fetch(&a, 1, 0);
#endif
    __atomic_add_fetch(&b, 1, 0);
    return a != 2 || b != 1;
}
END
    expect_left_alone 4 'depends on a conditional' -DBOTH
    cat >doubt.c <<'END'
int main(void)
{
    int a = 0;
#pragma omp critical
    if (a) a = 5;
#ifdef OTHERWISE
    else a = 1;
#endif
    return a != 1;
}
END
    expect_left_alone 4 'depends on a conditional' -DOTHERWISE
}

test_macros_that_cannot_be_settled_are_left_alone() {
    cat >doubt.c <<'END'
#define BOTH(a, b) __atomic_add_fetch(&a, 1, 0); b++
int main(void)
{
    int a = 0, b = 0;
#pragma omp parallel num_threads(2)
    BOTH(a, b);
    return a != 2 || b != 1;
}
END
    expect_left_alone 5 'middle of a macro'
    cat >doubt.c <<'END'
#define EACH(i) for (int i = 0; i < 4; i++) {
int main(void)
{
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    EACH(i) sum += i; }
    return sum != 6;
}
END
    expect_left_alone 5 "hide some of the file's braces"
    cat >doubt.c <<'END'
#define SHARE for nowait
int main(void)
{
    int sum = 0;
    _Pragma("omp parallel reduction(+ : sum)")
#pragma omp SHARE
    for (int i = 0; i < 4; i++) sum += i;
    return sum != 6;
}
END
    opari --strict doubt.c
    run_rewritten doubt.c -w
    expect_match events 'parallel_join parallel doubt.c:5'
    expect_status 0 opari "$ROOT/testsuite/cases/c/pragma-operator-macro.c" rewritten.c
    expect_match err 'macro.c:11:5: warning: the directive that this macro makes .*opari-cc'
}

test_a_clause_from_a_macro_is_measured_from_outside() {
    cat >clause.c <<'END'
#define LOOSELY nowait
int main(void)
{
#pragma omp for LOOSELY
    for (int i = 0; i < 4; i++) continue;
}
END
    expect_status 0 opari clause.c
    expect_match err "clause.c:4:1: warning: .*only from outside: 'LOOSELY' is not a known clause"
    run_rewritten clause.c
    expect_match events 'begin construct clause.c:4 for'
}

test_macros_come_from_headers_that_the_flags_find() {
    mkdir include
    echo '#define EACH(i) for (int i = 0; i < 4; i++)' >include/each.h
    cat >header.c <<'END'
#include "each.h"
int main(void)
{
    int sum = 0, after = 0;
#pragma omp parallel for reduction(+ : sum)
    EACH(i) { sum += i; }
    after++;
    return sum != 6 || after != 1;
}
END
    expect_status 0 opari header.c
    expect_match err 'header.c:5:1: warning: .*header that was not found'
    opari --strict header.c -- -I include
    run_rewritten header.c -Iinclude
    expect_match events 'for_exit for header.c:5'
}

test_messages_and_the_debugger_name_the_users_lines() {
    cat >lines.c <<'END'
int main(void)
{
    int sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(1)
    for (int i = 0; i < 4; i++) {
        int unused;
        sum += i;
    }
    int also_unused;
    return sum != 6;
}
END
    local route
    gcc -fopenmp -Wall -c lines.c 2>&1 | grep warning: >plain.txt
    opari lines.c
    gcc -fopenmp -Wall "-I$OPARI_BUILD/include" -c lines.mod.c 2>&1 | grep warning: >rewritten.txt
    diff plain.txt rewritten.txt
    for route in wrapper pre-pass; do
        build_case lines.c gcc $route program -O0 -w
        POMP_MODE=off gdb -q -batch -ex 'break lines.c:7' -ex run ./program >session 2>&1
        expect_match session '^7\s+sum \+= i;'
    done
}

test_inserted_code_draws_no_warning() {
    local warnings=(-fopenmp -O1 -Wall -Wextra -Wshadow -Wconversion -Wcast-qual -pedantic -Werror
        "-I$OPARI_BUILD/include" -c) compiler
    sed -E 's/^( *)for \(int i/\1for (i/; s/int x = 0;/int i, x = 0;/' \
        "$HERE/programs/every-construct.c" >old.c
    opari --functions old.c
    for compiler in gcc clang; do
        $compiler -std=gnu89 "${warnings[@]}" -Wno-declaration-after-statement old.mod.c
        $compiler -x c++ -std=c++98 "${warnings[@]}" -Wno-long-long old.mod.c
        $compiler -x c++ -std=c++20 "${warnings[@]}" old.mod.c
    done
}

test_output_is_reproducible_and_not_instrumented_twice() {
    cp "$ROOT/testsuite/cases/c/split-clauses.c" .
    opari split-clauses.c first.c
    opari split-clauses.c - | cmp - first.c
    opari first.c - | cmp - first.c
}

run_tests "$@"
