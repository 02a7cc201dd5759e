#!/bin/bash
# opari run, and reports and exports of real programs.
# shellcheck source=testsuite/e2e/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=testsuite/player/play.sh
source "$ROOT/testsuite/player/play.sh"

BUILT=$(mktemp -d)
trap 'rm -rf "$BUILT"' EXIT
PROGRAM=$BUILT/program
opari-cc gcc -O1 -fopenmp "$HERE/program.c" -o "$PROGRAM" || exit
export OMP_MAX_ACTIVE_LEVELS=2

test_output_and_status_stay_the_programs() {
    expect_status 7 opari run -- "$PROGRAM" 7
    expect_equal "$(head -n 1 out)" inside
    expect_equal "$(cat err)" "on standard error"
    expect_match out '^program ran for'
    expect_match out 'program.c:[0-9]+'
    expect_equal "$(visits pomp-program-* task)" 48
}

test_it_reports_its_own_run() {
    play loop run
    play loop newer
    touch -d tomorrow newer/opari-run
    POMP_DIR=run opari run --format json -- "$PROGRAM" | tail -n +2 >out
    expect_json out '.run | [.program, (.folder | split("/")[-1])]' '["program","run.2"]'
    expect_equal "$(visits run for)" 2 "the earlier run's loop"
    mkdir inner
    # shellcheck disable=SC2016 # the inner shell expands it
    expect_status 0 opari run -- sh -c 'cd inner && "$0" && "$0"' "$PROGRAM"
    expect_match out '^program ran for'
    expect_match err 'more than one run'
}

test_trace_prints_the_analysis() {
    opari run --trace --format json -- "$PROGRAM" | tail -n +2 >out
    expect_json out 'has("findings") and has("properties")' true
    expect_valid_otf2 pomp-program-*
}

test_killed_program_is_still_reported() {
    POMP_DIR=run POMP_MODE=trace expect_status 137 opari run -- "$PROGRAM" kill
    expect_match err 'signal 9'
    expect_match out '^! The run was cut short'
    expect_equal "$(visits run master)" 1
    expect_valid_otf2 run
}

test_running_program_is_reported_and_signals_reach_it() {
    mkfifo input output
    POMP_DIR=run POMP_MODE=trace opari run -- "$PROGRAM" read <input >output &
    local launcher=$! status=0
    exec 3>input 4<output
    read -r _ <&4
    expect_status 0 opari report run
    expect_match out '^! The run is still going'
    expect_equal "$(visits run master)" 1
    expect_valid_otf2 run
    kill -TERM $launcher
    cat <&4 >report
    wait $launcher || status=$?
    expect_equal $status 143 "the status"
    expect_match report '^! The run was cut short'
}

test_a_signal_during_the_start_reaches_the_program() {
    gcc -D_GNU_SOURCE -shared -fPIC "$HERE/early_signal.c" -o early.so
    mkfifo input
    exec 3<>input
    LD_PRELOAD=$PWD/early.so expect_status 143 opari run -- head -n 1 input
    expect_match err 'signal 15'
}

test_the_status_is_kept_though_children_are_ignored() {
    expect_status 3 env --ignore-signal=CHLD opari run -- sh -c 'exit 3'
}

test_a_hang_up_reaches_the_program() {
    gcc -D_GNU_SOURCE "$HERE/hang_up.c" -o hang_up
    mkfifo input
    exec 3<>input
    expect_status 129 timeout 60 ./hang_up opari run -- sh -c 'echo ready; exec head -n 1 input'
}

test_nothing_to_report() {
    expect_status 1 opari run -- true
    expect_match err 'opari-cc'
    expect_status 3 opari run -- sh -c 'exit 3'
    expect_status 1 opari run -- ./missing
    expect_match err "cannot run './missing'"
    expect_equal "$(find . -type d)" . "the folders left"
    expect_status 2 opari run
}

test_estimates_are_marked_and_overhead_comes_out() {
    POMP_DIR=run POMP_BUDGET=0.01 expect_status 0 opari run -- "$PROGRAM" often
    opari report --all >text
    expect_match text '~.* 2,000,000 .* atomic'
    expect_match text '^Times marked ~ are estimates'
    expect_match text '^Measuring cost about'
    opari report --format json >plain
    expect_json plain '.regions[] | select(.kind == "atomic") | .error > 0' true
    expect_json plain '.regions[] | select(.kind == "parallel" and .threads == 4) | .error' 0
    opari report --format json --compensate | jq -s '.' plain - >both
    # shellcheck disable=SC2016 # a variable of jq's
    expect_json both '.[0].run.overhead as $cost | map([.regions[].self] | add)
        | $cost > 0 and (.[0] - .[1] - $cost | fabs) < 1e-7' true
    expect_json both 'map([.regions[].visits] | add) | .[0] == .[1]' true
    expect_json both '[.[1].regions[] | select(.self < 0 or .time < 0)]' '[]'
}

run_tests "$@"
