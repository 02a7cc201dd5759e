#!/usr/bin/env bash
# Runs that are killed or short of space, wrong settings, run folders and damaged files.
# shellcheck source=testsuite/e2e/runtime/helpers.sh
source "$(dirname "$0")/helpers.sh"
built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
(cd "$built" && build endings)
endings=$built/endings
ulimit -c 0

expect_one_line() {
    expect_equal "$(wc -l <err)" 1 'lines on standard error'
    expect_match err "$1"
}

test_signals_lose_nothing() {
    local signal number
    for signal in KILL TERM ABRT SEGV; do
        rm -rf run
        number=$(kill -l $signal)
        POMP_DIR=run POMP_MODE=trace POMP_BUDGET=0 expect_status $((128 + number)) "$endings" "$number"
        dump --trace
        expect_equal "$(process_field state) $(process_field faults)" 'cut_short 0' state
        expect_node parallel/for/atomic visits=100000
        expect_equal "$(grep -c ' enter atomic' dump)" 100000 events
        expect_between "$(total time user:open)" 19900000 "$(process_field end)" 'the open time'
        expect_match dump "^event 0 $(process_field end) leave user:open"
    done 2>/dev/null
}

test_a_running_process_can_be_read() {
    coproc POMP_DIR=run POMP_MODE=trace "$endings" wait
    local pid=$COPROC_PID
    read -r _ <&"${COPROC[0]}"
    dump
    echo >&"${COPROC[1]}"
    wait "$pid"
    expect_equal "$(process_field state)" running state
    expect_node user:open/user:last visits=1
    expect_between "$(total time user:open/user:last)" 1 "$(process_field end)" 'the open time'
}

# expect_short_trace FAULT
expect_short_trace() {
    dump
    expect_equal "$(process_field faults)" "$1" faults
    expect_node parallel/for/atomic visits=100000
    expect_node user:open/user:last visits=1
    expect_between "$(process_field trace_end)" 1 $(($(process_field end) - 19900000)) "the trace's end"
    [[ -s run/profile.0.0.1 ]] || fail 'a TAU file is missing'
}

test_the_trace_limit() {
    POMP_DIR=run POMP_MODE=trace POMP_BUDGET=0 POMP_TRACE_LIMIT=100k expect_status 0 "$endings"
    expect_one_line 'trace ends here.*POMP_TRACE_LIMIT'
    expect_short_trace 1
}

test_a_file_size_limit_ends_only_the_trace() {
    (ulimit -f 300 && POMP_DIR=run POMP_MODE=trace POMP_BUDGET=0 expect_status 0 "$endings")
    expect_one_line 'trace ends here: File too large'
    expect_short_trace 2
}

test_no_room_for_the_whole_profile() {
    (ulimit -f 32 && POMP_DIR=run expect_status 0 "$endings")
    expect_one_line 'File too large; the run will be partial'
    dump
    expect_equal "$(process_field faults)" 4 faults
}

test_no_room_at_all() {
    (ulimit -f 1 && POMP_DIR=run expect_status 0 "$endings")
    expect_one_line 'cannot write the run folder .*/run: File too large'
}

test_a_closed_pipe_is_no_signal() {
    mkfifo pipe
    # shellcheck disable=SC2094 # the reader is there only to let the writer open
    exec 3<>pipe 4>pipe 3<&-
    POMP_QUIET=0 "$endings" 2>&4
}

test_an_unwritable_folder() {
    touch file
    POMP_QUIET=0 POMP_DIR=file/run expect_status 0 "$endings"
    expect_one_line '^opari: cannot write the run folder .*/file/run: Not a directory'
}

test_wrong_values_get_one_line_and_the_default() {
    local setting
    for setting in POMP_MODE=tarce POMP_BUDGET={-1,1x,nan,101} POMP_QUIET=$'\e[2J\nyes' \
        POMP_CLOCK=sundial POMP_TRACE_LIMIT={0,5X,1e30} POMP_FILTER={atomic,-kind=,-colour=red}; do
        measure "$setting" "$endings" 2>all
        grep -v 'the run is in' all >err
        expect_one_line "^opari: ${setting%%=*}=[[:print:]]* is not .*; using "
        expect_node parallel/for/atomic visits=100000
    done
}

test_one_line_says_where_the_run_went() {
    POMP_QUIET=0 expect_status 0 "$endings"
    expect_one_line "^opari: the run is in $PWD/pomp-endings-[0-9]+;"
}

test_another_job_gets_a_folder_beside() {
    mkdir 'a run'
    POMP_DIR='a run/' "$endings"
    cp -r 'a run' first
    POMP_DIR='a run/' "$endings"
    POMP_DIR=new/deep/run "$endings"
    diff -r first 'a run'
    opari-dump 'a run.2'/*.pomp new/deep/run/*.pomp >dump
}

test_ranks_of_one_launch_share_a_folder() {
    local launch rank
    for launch in first second; do
        for rank in 0 1 2; do
            PMIX_NAMESPACE=$launch OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=3 POMP_DIR=run "$endings" &
        done
        wait
    done
    expect_equal "$(echo run/profile.*.0.0 run.2/profile.*.0.0)" "$(echo run{,.2}/profile.{0,1,2}.0.0)" files
}

build_mishaps() {
    gcc -D_GNU_SOURCE -shared -fPIC "$HERE/programs/mishaps.c" -o mishaps.so
}

test_a_rank_that_stalls_while_it_marks_the_folder() {
    build_mishaps
    export PMIX_NAMESPACE=launch OMPI_COMM_WORLD_SIZE=2 POMP_DIR=run
    OMPI_COMM_WORLD_RANK=0 MISHAP=stop LD_PRELOAD=$PWD/mishaps.so "$endings" &
    trap 'kill -CONT $! 2>/dev/null || true' EXIT
    while grep -q '^State:.[^TZ]' /proc/$!/status; do sleep 0.01; done
    expect_match /proc/$!/status '^State:.T'
    OMPI_COMM_WORLD_RANK=1 "$endings"
    kill -CONT $!
    wait $!
    expect_equal "$(echo run*/opari-run* run/profile.*.0.0)" "$(echo run/{opari-run,profile.{0,1}.0.0})" files
}

test_a_file_system_without_links() {
    build_mishaps
    measure MISHAP=no_links "LD_PRELOAD=$PWD/mishaps.so" "$endings"
    expect_equal "$(echo run/opari-run*)" run/opari-run markers
    expect_match run/opari-run '^job '
}

test_a_pause_at_the_start_does_not_shift_real_time() {
    build_mishaps
    measure MISHAP=pause POMP_CLOCK=monotonic "LD_PRELOAD=$PWD/mishaps.so" "$endings"
    expect_equal "$(process_field realtime_lead)" 0 "real time's lead"
}

test_a_truncated_file_is_marked_or_refused() {
    measure POMP_MODE=trace POMP_BUDGET=0 "$endings"
    local size
    for size in 300000 65536 30000 12288 5000; do
        truncate -s $size run/*.pomp
        opari-dump run/*.pomp >dump 2>err || expect_match err 'the trace is broken'
        expect_equal "$(process_field faults)" 16 "faults at $size bytes"
    done
    truncate -s 100 run/*.pomp
    expect_status 1 opari-dump run/*.pomp
    expect_one_line 'missing or damaged'
}

test_a_newer_format_is_refused_by_name() {
    measure "$endings"
    printf '\7' | dd of=run/process.0.0.pomp bs=1 seek=8 conv=notrunc status=none
    expect_status 1 opari-dump run/*.pomp
    expect_one_line 'format version 7'
}

run_tests "$@"
