#!/bin/bash
# opari diff, on scripted runs with exact times and on an edited sample.
# shellcheck source=testsuite/e2e/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=testsuite/player/play.sh
source "$ROOT/testsuite/player/play.sh"
# shellcheck source=testsuite/e2e/compare/scripts.sh
source "$HERE/scripts.sh"

# expect_pairs WANTED: each loop's line in the run a and in the run b.
expect_pairs() {
    expect_status 0 opari diff a b --format json
    expect_json out '[.rows[] | select(.kind == "for") | [.line_before, .line]] | sort' "$1"
    rm -r b
}

test_gain_by_region_and_by_kind_of_wait() {
    loops_script 10-14,static,100,20 | play - a
    loops_script 17-21,dynamic,60,60 | play - b
    expect_status 0 opari diff a b --format json
    expect_json out '.rows[] | select(.kind == "for")
        | [.wall_before, .wall_after, .time_before, .time_after, .wait_before, .wait_after]' \
        '[0.1,0.06,0.2,0.12,0.08,0]'
    expect_json out '.rows[] | select(.name == "wait_at_barrier") | [.time_before, .time_after]' \
        '[0.08,0]'
    expect_status 0 opari diff a b
    expect_match out '^B is faster: 60.0 ms against 100 ms \(-40.0%\)'
    expect_match out '^for +solver.c:17 +solver.c:10 +100 ms +60.0 ms +-40.0% +80.0 ms +0$'
    expect_match out '^ +Wait at barrier +80.0 ms +0 +-80.0 ms$'
    expect_status 0 opari diff b a --format csv
    expect_match out '^program,opari-play,,,,,0.06[0-9]*,0.1[0-9]*,0.66'
}

test_loops_are_followed_through_edits() {
    loops_script 10-14,static,5,5 20-24,static,5,5 30-38,guided,5,5 | play - a
    # Ten lines more put each loop where the next one was.
    loops_script 20-24,static,5,5 30-34,static,5,5 40-48,guided,5,5 | play - b
    expect_pairs '[[10,20],[20,30],[30,40]]'
    loops_script 10-11,auto,5,5 20-24,static,5,5 30-34,static,5,5 40-48,guided,5,5 | play - b
    expect_pairs '[[null,10],[10,20],[20,30],[30,40]]'
    loops_script 10-14,static,5,5 20-28,guided,5,5 | play - b
    expect_pairs '[[10,10],[20,null],[30,20]]'
    loops_script 10-18,guided,5,5 20-24,static,5,5 30-34,static,5,5 | play - b
    expect_pairs '[[10,20],[20,30],[30,10]]'
}

test_loops_are_followed_through_renaming() {
    loops_script 10-14,static,5,5 | play - a
    FILE=/elsewhere/solver.c loops_script 12-19,dynamic,5,5 | play - b
    expect_pairs '[[10,12]]'
    FILE=/src/renamed.c loops_script 12-19,dynamic,5,5 | play - b
    expect_pairs '[[10,12]]'
    FUNCTION=renamed loops_script 12-16,static,5,5 | play - b
    expect_pairs '[[10,12]]'
    FUNCTION=other loops_script 10-19,dynamic,5,5 | play - b
    expect_pairs '[[null,10],[10,null]]'
}

test_fail_above_catches_a_regression() {
    loops_script 10-14,static,100,100 | play - a
    loops_script 10-14,static,110,100 | play - b
    expect_status 1 opari diff a b --fail-above 9.5
    expect_match err 'grew by 10.0%, which is above the limit of 9.5%'
    expect_match out '^B is slower'
    expect_status 0 opari diff a b --fail-above 10%
    expect_status 0 opari diff --fail-above 0 b a
    expect_status 0 opari diff --fail-above 0 a a
    expect_match out '^B takes as long as A'
}

test_a_killed_run_does_not_pass_as_faster() {
    amdahl_script 2 | play - a
    ENDING='kill' amdahl_script 2 1 | play - b
    expect_status 0 opari diff a b
    expect_match err '^opari: warning: b: '
    expect_status 1 opari diff a b --fail-above 5
    expect_match err "'b' did not finish"
}

test_unlike_runs_are_said_to_be() {
    amdahl_script 2 | play - a
    amdahl_script 4 | POMP_MODE=profile play - b
    expect_status 0 opari diff a b --format json
    expect_match err 'threads went from 2 to 4'
    expect_match err 'Only one run has a trace'
    expect_json out '.rows[] | select(.name == "shared_cpu") | .time_after' null
}

test_mended_mandelbrot_is_matched() {
    cp "$ROOT/samples/mandelbrot/mandelbrot.c" .
    local line
    line=$(grep -n 'pragma omp' mandelbrot.c | cut -d: -f1)
    opari-cc gcc -O1 -fopenmp mandelbrot.c -o mandelbrot
    POMP_DIR=a ./mandelbrot 20 >out 2>err
    sed -i -e '1i\\n\n' -e 's/schedule(static)/schedule(dynamic)/' mandelbrot.c
    opari-cc gcc -O1 -fopenmp mandelbrot.c -o mandelbrot
    POMP_DIR=b ./mandelbrot 20 >out 2>err
    expect_pairs "[[$line,$((line + 3))]]"
}

test_wrong_calls() {
    play loop a
    expect_status 2 opari diff a
    expect_status 2 opari diff a a a
    expect_status 2 opari diff a a --fail-above much
    expect_status 2 opari diff a a --fail-above=-1
    expect_status 1 opari diff a absent
    expect_match err "'absent' does not exist"
}

run_tests "$@"
