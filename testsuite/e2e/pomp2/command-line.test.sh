#!/usr/bin/env bash
# OPARI2's options, and the files that its callers expect.
# shellcheck source=testsuite/e2e/harness.sh
source "$(dirname "$0")/../harness.sh"

stand_in() {
    mkdir bin
    ln -s "$OPARI_BUILD/bin/opari" bin/opari2
    PATH=$PWD/bin:$PATH
    cp "$HERE"/common.* .
}

test_the_name_opari2_selects_its_api() {
    stand_in
    expect_status 0 opari2 common.c
    expect_match common.mod.c 'POMP2_Parallel_fork'
    expect_match common.mod.c '^#include "common.c.opari.inc"'
    expect_match common.c.opari.inc 'POMP2_Init_reg_[0-9a-f]+_20\('
    opari2 --api=pomp common.c - >out
    expect_match out pomp_parallel_fork
    expect_status 2 opari2
    expect_equal "$(opari2 --version)" "$(opari --version)"
}

test_include_file_goes_beside_the_output() {
    stand_in
    mkdir other
    opari2 common.c other/named.c 2>/dev/null
    opari2 common.c - >whole.c 2>/dev/null
    expect_equal "$(echo ./*.inc other/*)" "./*.inc other/common.c.opari.inc other/named.c"
    gcc -fopenmp -Werror -fsyntax-only other/named.c whole.c
    echo 'int nothing;' >plain.c
    opari2 plain.c
    gcc -fsyntax-only plain.mod.c
}

test_output_is_reproducible() {
    stand_in
    opari2 common.c - >first 2>/dev/null
    touch common.c
    opari2 common.c - 2>/dev/null | cmp first -
}

test_languages_and_forms() {
    stand_in
    cp common.c source.txt
    opari2 --c source.txt as.c 2>/dev/null
    opari2 --c++ source.txt as.cpp 2>/dev/null
    gcc -fopenmp -fsyntax-only as.c as.cpp
    cp common.f90 free.txt
    opari2 --f90 free.txt first.F90
    opari2 --f77 --free-form free.txt second.F90
    printf '%s\n' '      program p' "c\$omp parallel" "c\$omp end parallel" '      end' >fixed.txt
    opari2 --f77 fixed.txt third.F
    opari2 --f90 --fix-form fixed.txt fourth.F
    expect_match fourth.F 'POMP2_Parallel_fork'
    gfortran -fopenmp -fsyntax-only first.F90 second.F90 third.F fourth.F
    opari2 common.f90
    ls common.mod.F90 common.f90.opari.inc >/dev/null
}

test_nosrc() {
    stand_in
    opari2 --nosrc common.c 2>/dev/null
    opari2 --nosrc common.f90 bare.f90
    expect_no_match common.mod.c '^# *(line|[0-9])'
    expect_no_match bare.f90 '^#'
}

# As Score-P does it.
test_preprocessed() {
    stand_in
    printf '%s\n' '#include <stdint.h>' '#include <opari2/pomp2_lib.h>' \
        '#include <opari2/pomp2_user_lib.h>' ___POMP2_INCLUDE___ '#line 1 "common.c"' >head.h
    local suffix
    for suffix in c cpp; do
        cat head.h common.c >"input.$suffix"
        gcc -fopenmp -E "input.$suffix" -o "prep.$suffix"
        opari2 --preprocessed --nosrc --omp-task-untied=keep "prep.$suffix"
        gcc -fopenmp -Werror -c "prep.mod.$suffix"
        grep -aq 'sscl=[^*]*/common.c:9:9' prep.mod.o
    done
}

test_tasks() {
    stand_in
    expect_status 0 opari2 --strict common.c
    expect_match err '^common.c:56:1: warning: this task is made tied'
    expect_no_match common.mod.c untied
    expect_status 0 opari2 --omp-task-untied=keep --omp-task-untied=no-warn common.c
    expect_match common.mod.c '#pragma omp task untied'
    expect_match common.mod.c POMP2_Untied_task_begin
    expect_equal "$(cat err)" ""
    expect_status 0 opari2 --omp-task=warn common.c
    expect_equal "$(grep -c 'warning: this is a task' err)" 3

    opari2 --omp-task=remove common.f90
    expect_no_match common.mod.F90 'omp (end )?task\b'
    gfortran -fopenmp -fsyntax-only common.mod.F90

    rm common.mod.c
    expect_status 1 opari2 --omp-task=abort common.c
    expect_match err '^common.c:51:1: error: '
    expect_status 1 opari2 --omp-task-untied=abort common.c
    expect_match err '^common.c:56:1: error: '
    [[ ! -e common.mod.c ]] || fail "there is output after an error"
}

test_tpd() {
    stand_in
    local pair
    for pair in gnu:pomp_tpd_ ibm:pomp_tpd; do
        opari2 --omp-tpd "--omp-tpd-mangling=${pair%:*}" common.c 2>/dev/null
        expect_equal "$(grep -c "omp parallel.* copyin(${pair#*:})" common.mod.c)" 5
    done
    opari2 --omp-tpd common.f90
    local runtime
    read -ra runtime <<<"$(opari config --libs)"
    gcc -fopenmp common.mod.c "${runtime[@]}" -o c
    gfortran -fopenmp common.mod.F90 "${runtime[@]}" -o fortran
    POMP_MODE=off ./c
    POMP_MODE=off ./fortran
}

test_disable() {
    stand_in
    opari2 --disable=pomp+omp:all common.c
    expect_no_match common.mod.c 'POMP2|pragma pomp'
    opari --disable=omp:atomic,critical common.c
    expect_no_match common.mod.c 'pomp_(atomic|critical)'
    expect_match common.mod.c pomp_flush_enter
}

test_wrong_options() {
    stand_in
    expect_status 1 opari2 --omp-task=ignore common.c
    expect_match err "'omp-task' takes one of: abort, warn, remove"
    expect_status 1 opari2 --disable=omp:nothing_of_the_kind common.c
    expect_status 1 opari --api=pomp --omp-tpd common.c
    expect_match err "no option 'omp-tpd'"
    OPARI_FLAGS=--api=pomp3 expect_status 2 opari-cc gcc -c common.c
    expect_match err "'pomp3' is neither pomp nor pomp2"
}

test_wrapper_leaves_instrumented_source_as_it_is() {
    cp "$HERE/common.c" .
    local rewriter
    for rewriter in opari2 "opari --api=pomp2"; do
        $rewriter common.c 2>/dev/null
        opari-cc gcc -fopenmp common.mod.c
        rm -rf run
        POMP_DIR=run ./a.out 2>/dev/null
        expect_equal "$(visits run critical)" 2 "visits after $rewriter"
    done
}

run_tests "$@"
