#!/usr/bin/env bash
# Directives in the headers of real libraries are measured, and the results stay the same.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# expect_library COMPILER PROGRAM HEADER_REGEX [OPTION...]
expect_library() {
    local build=("$1" -fopenmp -Wall "$PROGRAMS/$2" "${@:4}")
    "${build[@]}" -o plain 2>plain.err
    opari-cc "${build[@]}" -o wrapped 2>wrapped.err
    expect_equal "$(sed -n 's/.*warning: //p' wrapped.err)" "$(sed -n 's/.*warning: //p' plain.err)"
    expect_equal "$(POMP_DIR=$PWD/run ./wrapped)" "$(./plain)" output
    opari report --format json run |
        jq -r '.regions[] | select(.kind == "parallel" and .visits > 0) | .file' >files
    expect_match files "$3"
    rm -r run
}

test_eigen() {
    for cxx in g++ clang++; do
        expect_library $cxx eigen.cpp '/Eigen/src/Core/products/Parallelizer.h$' -I/usr/include/eigen3
    done
}

test_cimg() {
    expect_library g++ cimg.cpp '/CImg.h$'
}

test_parallel_mode() {
    expect_library g++ parallel-mode.cpp '/parallel/multiway_mergesort.h$'
}

run_tests "$@"
