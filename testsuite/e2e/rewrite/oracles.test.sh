#!/usr/bin/env bash
# Checks against what others say: a generator's own arithmetic, libclang, and OMPT.
# SEEDS can name more generated programs than the few that are tried by default.
source "$(dirname "$0")/../harness.sh"
source "$(dirname "$0")/../cases.sh"

test_generated_programs_keep_meaning_and_counts() {
    local seed compilers=(gcc clang) routes=(wrapper wrapper pre-pass)
    for seed in ${SEEDS:-$(seq 6)}; do
        opari-generate "$seed" >"seed-$seed.c"
        expect_match "seed-$seed.c" 'expect: parallel'
        check_case "seed-$seed.c" "${compilers[seed % 2]}" "${routes[seed % 3]}"
    done
}

# expect_same_extents FILE AT-LEAST [FLAG...]
expect_same_extents() {
    clang -E "${@:3}" "$1" -o "text.${1##*.}"
    opari-extents "text.${1##*.}" "${@:3}" >out || fail "$1: $(head out)"
    (($(cut -d' ' -f1 out) >= $2)) || fail "$1 has only $(cat out)"
}

test_statement_extents_agree_with_libclang() {
    printf '#include <%s>\n' regex thread ranges variant >library.cpp
    expect_same_extents library.cpp 10000 -std=c++20
    local file
    for file in "$ROOT"/testsuite/cases/c/{gnu,unbraced}-statements.c; do
        grep -v '^#pragma' "$file" >bare.c
        expect_same_extents bare.c 10
    done
    grep -v '^#pragma' "$ROOT/testsuite/cases/c++/statement-shapes.cpp" >bare.cpp
    expect_same_extents bare.cpp 15 -std=c++20
    opari-generate 1 | grep -v '^#pragma' >generated.c
    expect_same_extents generated.c 30
}

test_visits_agree_with_ompt() {
    local file kinds count
    opari-generate 7 >seed-7.c
    opari-generate 8 >seed-8.c
    clang -c -fopenmp "$HERE/programs/ompt-counter.c"
    for file in seed-{7,8}.c "$ROOT"/testsuite/cases/c/{recursive-tasks,nested-parallel}.c; do
        build_case "$file" clang plain counted ompt-counter.o -rdynamic
        run_case "$file" counted
        expect_match counted.out '^parallel [1-9]'
        build_case "$file" clang wrapper measured
        run_case "$file" measured
        opari report --format json measured.run >report.json
        while read -r kinds count; do
            expect_equal "$(jq --arg kinds "^($kinds)\$" \
                '[.regions[] | select(.kind | test($kinds)) | .visits] | add // 0' report.json)" \
                "$count" "${file##*/}: $kinds"
        done <counted.out
    done
}

run_tests "$@"
