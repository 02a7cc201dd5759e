#!/usr/bin/env bash
# ccache may stand on either side of the wrapper. It gets hits, and never a wrong object.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

start_cache() {
    copy_sources
    export CCACHE_DIR=$PWD/cache
    # ccache does not trust a file that has just been written, or whose times have just been set.
    export CCACHE_SLOPPINESS=include_file_ctime
    touch -d '-1 hour' src/*
}

hits() {
    ccache --print-stats | awk '/_cache_hit/ { hits += $2 } END { print hits }'
}

# expect_cached COMMAND...: for a way to put ccache and the wrapper before a compiler.
expect_cached() {
    local before compile=(-g -fopenmp -MMD -c src/sum.c)
    ccache "${@: -1}" "${compile[@]}"
    before=$(hits)
    "$@" "${compile[@]}"
    expect_instrumented sum.o
    mv sum.o first.o
    rm sum.d
    "$@" "${compile[@]}"
    cmp first.o sum.o
    expect_match sum.d '^sum.o: src/sum.c src/sum.h$'
    expect_equal "$(hits)" $((before + 1)) hits

    OPARI_FLAGS='--strict --disable=for' "$@" "${compile[@]}"
    nm sum.o >symbols
    expect_no_match symbols pomp_for_enter
    ccache "${@: -1}" "${compile[@]}"
    expect_plain sum.o
}

test_inside() {
    start_cache
    expect_cached opari-cc ccache gcc
    expect_cached opari-cc ccache clang
}

test_outside() {
    start_cache
    expect_cached ccache opari-cc gcc
    expect_cached ccache opari-cc clang
}

test_outside_in_depend_mode() {
    start_cache
    export CCACHE_DEPEND=1
    ccache opari-cc gcc -fopenmp -MMD -c src/sum.c
    OPARI_FLAGS=--disable=for ccache opari-cc gcc -fopenmp -MMD -c src/sum.c
    expect_instrumented sum.o
    expect_no_match sum.o pomp_for_enter
}

test_outside_notices_another_default_compiler() {
    start_cache
    ccache opari-cc -fopenmp -c src/sum.c
    OPARI_CC=clang ccache opari-cc -fopenmp -c src/sum.c
    expect_match sum.o __kmpc_fork_call
}

test_outside_notices_another_checkout() {
    start_cache
    mkdir other
    cp -a src other
    ccache opari-cc gcc -fopenmp -c src/sum.c
    (cd other && ccache opari-cc gcc -fopenmp -c src/sum.c)
    expect_match other/sum.o /other/src/sum.c
}

run_tests "$@"
