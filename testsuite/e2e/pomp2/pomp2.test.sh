#!/usr/bin/env bash
# --api=pomp2 against OPARI2 and its printing library, and OPARI2's output against our runtime.
# shellcheck source=testsuite/e2e/harness.sh
source "$(dirname "$0")/../harness.sh"

export OPARI_FLAGS="--strict --api=pomp2 --omp-task-untied=no-warn" POMP_QUIET=1
read -ra runtime <<<"$(opari config --libs)"
link_flags=()

# link_as_opari2_does COMPILER SOURCE [ARGUMENT...]: with nm, its script and its library.
link_as_opari2_does() {
    "$1" -fopenmp -c "$2" -o object.o
    nm object.o | "$(opari2-config --region-initialization)" >init.c
    gcc -c init.c
    "$1" -fopenmp object.o init.o "${@:3}" -lpomp -o program
}

# With one thread the order of the calls is fixed. With two, only their number is.
log_calls() {
    { OMP_NUM_THREADS=1 ./program >complaints; } 2>&1
    ./program 2>&1 >complaints | sed -E 's/^ *[0-9]+: //; s/(task:?) [0-9]+/\1/' | sort
}

# expect_same_calls COMPILER SOURCE [OPTION...]
expect_same_calls() {
    local rewriter output=rewritten.${2##*.}
    for rewriter in opari2 "opari --api=pomp2"; do
        $rewriter "${@:3}" "$2" "${output/.f/.F}" 2>/dev/null
        link_as_opari2_does "$1" "${output/.f/.F}"
        log_calls >"${rewriter%% *}.log"
    done
    expect_match opari.log 'fork +parallel'
    expect_equal "$(cat complaints)" "" "what the CTC parser says"
    diff opari2.log opari.log || fail "the calls differ under '${*:3}'"
}

test_same_calls_in_c() {
    cp "$HERE/common.c" .
    local option
    for option in --disable=omp --disable=omp:sync,task --disable=omp:atomic,locks \
        --omp-task=remove --omp-task-untied=keep --omp-nodecl; do
        expect_same_calls gcc common.c "$option"
    done
    opari-cc gcc -fopenmp -O2 common.c -lpomp -o program
    log_calls | diff opari2.log - || fail "the calls differ through the wrapper"
}

test_same_calls_in_cxx() {
    cp "$HERE/common.c" common.cpp
    expect_same_calls g++ common.cpp
}

test_same_calls_in_fortran() {
    cp "$HERE/common.f90" .
    expect_same_calls gfortran common.f90 --disable=omp:atomic
    expect_same_calls gfortran common.f90
    opari-cc gfortran -fopenmp -O2 common.f90 -lpomp -o program
    log_calls | diff opari2.log - || fail "the calls differ through the wrapper"
}

test_every_case_gives_its_result() {
    # shellcheck source=testsuite/e2e/cases.sh
    source "$ROOT/testsuite/e2e/cases.sh"
    local -A compilers=([c]=gcc [c++]=g++ [fortran]=gfortran)
    local file folder flags
    for file in "$ROOT"/testsuite/cases/{c,c++,fortran}/*.*; do
        [[ $(case_notes "$file" only) != clang ]] || continue
        folder=${file%/*}
        read -ra flags <<<"$(case_notes "$file" flags)"
        opari-cc "${compilers[${folder##*/}]}" -fopenmp "${flags[@]}" "$file" -lpomp -lm -o program
        (run_case "$file" program) 2>log || fail "$(tail -n 3 log)"
        expect_no_match program.out 'Error parsing ctc'
    done
}

test_awkward_clauses_paths_and_exits() {
    mkdir 'a*b:c'
    cp "$HERE/awkward.c" 'a*b:c'
    opari --api=pomp2 'a*b:c/awkward.c' awkward.c
    gcc -fopenmp -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -fsyntax-only awkward.c
    expect_match awkward.c.opari.inc 'sscl=[^*]*/a_b_c/awkward.c:26:26\*'
    link_as_opari2_does gcc awkward.c
    OMP_CANCELLATION=true ./program >out 2>log
    expect_equal "$(cat out)" "" "what the CTC parser says"
    expect_equal "$(grep -cE ': (enter|begin|fork) ' log)" "$(grep -cE ': (exit|end|join) ' log)" \
        "opening calls"
}

test_wrapper_does_the_link_step() {
    sed 's/^int main/int run/' "$HERE/common.c" >part.c
    echo 'int run(void); int main(void) { return run(); }' >main.c
    opari-cc gcc -fopenmp -fPIC -O2 -c part.c
    ar rc libarchive.a part.o
    gcc -shared -fopenmp -s part.o -o libshared.so
    local flags
    for flags in "-L. -larchive -s -Wl,--gc-sections" "./libshared.so" "part.o -static" \
        "part.c -flto -fvisibility=hidden"; do
        # shellcheck disable=SC2086 # several words
        opari-cc gcc -fopenmp -O2 main.c $flags -lpomp -o program 2>warnings
        ./program 2>log
        expect_match log 'enter critical tally'
    done
}

test_eztrace_traces_what_we_instrument() {
    opari-cc gcc -fopenmp "$HERE/common.c" -leztpomp -o program
    eztrace -t openmp ./program >log 2>&1
    otf2-print program_trace/eztrace_log.otf2 >events 2>/dev/null
    expect_equal "$(grep -c '^THREAD_FORK' events)" 5 "forks"
    expect_match events '^ENTER .*OpenMP Ordered'
}

# measure_opari2_output COMPILER SOURCE [OPTION...]
measure_opari2_output() {
    local output=rewritten.${2##*.}
    opari2 "${@:3}" "$HERE/$2" "${output/.f/.F}" 2>/dev/null
    "$1" -g -O2 -fopenmp "-I$HERE" "${output/.f/.F}" "${runtime[@]}" "${link_flags[@]}" -o program
    POMP_DIR=run POMP_MODE=trace POMP_BUDGET=0 ./program
}

test_our_runtime_counts_opari2_output() {
    measure_opari2_output gcc common.c --omp-tpd
    local expected kind line count
    for expected in parallel:9:2 for:9:2 ordered:11:4 sections:14:2 section:14:2 atomic:18:1 \
        critical:30:2 barrier:33:2 single:39:2 master:49:1 task:53:1 taskwait:55:1 user:82:1; do
        IFS=: read -r kind line count <<<"$expected"
        expect_equal "$(visits run "$kind" "$line")" "$count" "visits of $expected"
    done
    expect_equal "$(visits run lock 66)" 1 "visits of omp_set_lock"
}

test_our_runtime_counts_opari2_output_in_fortran() {
    measure_opari2_output gfortran common.f90
    expect_equal "$(visits run for 10) $(visits run workshare) $(visits run task)" "2 4 1"
    expect_equal "$(visits run user 9) $(visits run critical 23) $(visits run lock)" "1 2 10"
}

test_our_runtime_tells_concurrent_teams_apart() {
    measure_opari2_output gcc teams.c
    expect_equal "$(visits run parallel 12) $(visits run parallel 14) $(visits run barrier)" \
        "300 900 900"
}

test_analysis_finds_the_waits_in_opari2_output() {
    link_flags=('-Wl,--wrap=GOMP_barrier,--wrap=GOMP_critical_start')
    POMP_CLOCK=monotonic measure_opari2_output gcc waits.c
    opari analyze --format json run |
        jq -r '.findings[] | "\(.property) \(.line) \(.cause.thread) \(.seconds)"' | sort >found
    printf '%s 1 0.4\n' 'critical_contention 31' 'wait_at_barrier '{21,26} | diff - found
}

run_tests "$@"
