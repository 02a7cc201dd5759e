#!/usr/bin/env bash
# Each program in testsuite/cases keeps its meaning and gives exact counts, by both routes.
source "$(dirname "$0")/../harness.sh"
source "$(dirname "$0")/../cases.sh"

check_folder() {
    local file
    for file in "$ROOT/testsuite/cases/$1"/${CASES:-*}; do
        check_case "$file" "$2" wrapper pre-pass
    done
}

test_c_with_gcc() { check_folder c gcc; }
test_c_with_clang() { check_folder c clang; }
test_cxx_with_gcc() { check_folder c++ g++; }
test_cxx_with_clang() { check_folder c++ clang++; }
test_fortran_with_gfortran() { check_folder fortran gfortran; }

test_a_wrong_count_is_noticed() {
    sed 's/expect: critical 2/expect: critical 3/' "$ROOT/testsuite/cases/c/macro-as-body.c" >wrong.c
    (check_case wrong.c gcc wrapper) 2>err && fail "a wrong expectation passed"
    expect_match err 'critical has 2 visits, not 3'
}

run_tests "$@"
