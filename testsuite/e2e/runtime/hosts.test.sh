#!/usr/bin/env bash
# The runtime as a guest: many threads and regions, forks, signals and plug-ins.
# shellcheck source=testsuite/e2e/runtime/helpers.sh
source "$(dirname "$0")/helpers.sh"
built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
(cd "$built" && build hosts gcc "-I$OPARI_BUILD/include" -pthread)
hosts=$built/hosts

test_pthreads_that_start_teams_share_places() {
    measure POMP_MODE=trace "$hosts" pthreads
    expect_node parallel/user:mark visits=2000
    expect_equal "$(process_field threads)" 8 'threads, of 200,'
}

test_nested_teams() {
    local mode
    for mode in profile trace; do
        measure POMP_MODE=$mode POMP_BUDGET=0 "$hosts" nested_teams
        expect_node parallel/parallel visits=400
        expect_node parallel/parallel/parallel/user:mark visits=800
    done
}

test_recursion_through_teams_and_tasks_is_folded() {
    measure POMP_MODE=trace POMP_BUDGET=0 "$hosts" recursive_teams
    expect_node '.*/task' visits=126
    # Any thread may run any task, so only the paths of all threads together are fixed.
    expect_equal "$(awk '$1 == "node" { print $3 }' dump | sort -u | wc -l)" 10 'call paths'
    expect_between "$(awk '$1 == "node" && $2 == 0' dump | wc -l)" 4 10 "the first thread's nodes"
}

test_short_parallel_loops() {
    local setting
    for setting in POMP_BUDGET={0,0.0001,1} POMP_MODE=trace; do
        measure "$setting" "$hosts" short_loops
        expect_node parallel/for/implicit_barrier visits=33000
        expect_node parallel/for/user:mark visits=60000
        expect_node parallel@1 visits=3000
    done
}

test_a_thousand_threads() {
    measure POMP_MODE=trace OMP_STACKSIZE=64K "$hosts" many_threads
    expect_node parallel/user:mark visits=1000
    [[ -s run/profile.0.0.999 ]] || fail 'the last TAU file is missing'
}

test_a_hundred_thousand_regions() {
    measure POMP_MODE=trace "$hosts" many_regions
    expect_equal "$(grep -c '^node 0 user:many visits=1 ' dump)" 100000 regions
}

test_deep_recursion() {
    measure POMP_MODE=trace POMP_BUDGET=0 "$hosts" deep_recursion
    expect_node user:deep visits=50000
}

test_regions_before_and_after_main() {
    measure OUTSIDE_MAIN=1 "$hosts" nothing
    expect_node parallel/user:mark visits=4
}

test_no_region_no_run() {
    POMP_QUIET=0 expect_status 0 "$hosts" nothing
    expect_equal "$(echo *)$(<err)" 'err out' files
}

test_exit_from_a_worker() {
    POMP_DIR=run POMP_MODE=trace expect_status 7 "$hosts" exit_from_worker
    dump
    expect_node parallel visits=2
    expect_equal "$(process_field state)" finished state
}

test_a_child_has_its_own_file_in_the_same_folder() {
    measure POMP_MODE=trace "$hosts" child_ends_first
    expect_equal "$(grep -c '^node 0 user:mark visits=2 ' dump)" 2 processes
    [[ -s run/profile.0.1.0 ]] || fail "the child's TAU file is missing"
}

test_a_child_that_outlives_its_parent() {
    # The pipe ends with the last process that holds it.
    "$hosts" parent_ends_first | cat
    mv pomp-hosts-* run
    dump
    expect_node '(parallel/)?user:mark' visits=3
}

test_exec_and_quick_exit_stay_in_one_run() {
    measure "$hosts" exec_elsewhere
    expect_node '(parallel/)?user:mark' visits=3
    expect_equal "$(grep -c '^process.*cut_short' dump)" 2 processes
}

test_closed_descriptors_and_a_new_directory() {
    measure POMP_QUIET=0 POMP_MODE=trace POMP_BUDGET=0 "$hosts" daemon_like
    expect_node user:mark visits=50001
    expect_equal "$(process_field faults) $(stat -c %s data)" '0 0' "faults, and the program's data"
}

test_regions_in_signal_handlers() {
    measure POMP_MODE=trace "$hosts" signal_handlers >marks
    expect_node user:mark "visits=$(<marks)"
    (($(total visits '(user:mark/)?user:handler') >= 500)) ||
        expect_equal "$(process_field faults)" 8 'the mark for dropped events'
}

test_a_team_that_was_not_announced() {
    measure POMP_MODE=trace "$hosts" unannounced_team
    expect_node for/user:mark visits=2
    expect_node for/implicit_barrier visits=2
}

test_errno_is_left_alone() {
    measure POMP_MODE=trace POMP_BUDGET=0 POMP_TRACE_LIMIT=64K "$hosts" keeps_errno 2>err
    POMP_DIR=/dev/null/run expect_status 0 "$hosts" keeps_errno
}

test_memory_does_not_grow() {
    measure POMP_MODE=trace POMP_BUDGET=0 "$hosts" memory_growth >growth
    expect_between "$(<growth)" 0 2000 'growth in KB'
    expect_between "$(stat -c %s run/*.pomp)" 10000000 50000000 "the trace's size"
}

# check_plugins LINK-ARGUMENT...
check_plugins() {
    opari "$HERE/programs/plugin.c" plugin.c
    gcc -fopenmp -fPIC -shared "-I$OPARI_BUILD/include" plugin.c "$@" -o outer.so
    cp outer.so inner.so
    # libgomp itself does not survive being closed.
    gcc "$HERE/programs/loader.c" -Wl,--no-as-needed -lgomp -o loader
    measure POMP_QUIET=0 ./loader ./outer.so ./inner.so 2>err
    expect_node parallel/user:plugin/user:mark visits=6
    expect_equal "$(grep -c ^process dump) $(wc -l <err)" '1 1' 'processes and messages'
}

test_plugins_with_the_shared_library() {
    check_plugins "-L$OPARI_BUILD/lib" "-Wl,-rpath,$OPARI_BUILD/lib" -lopari-pomp
}

test_plugins_that_each_hold_the_archive() {
    check_plugins "$OPARI_BUILD/lib/libopari-pomp.a" -Wl,--gc-sections
}

test_a_static_program() {
    build hosts gcc "-I$OPARI_BUILD/include" -static 2>warnings
    expect_no_match warnings opari
    measure ./hosts child_ends_first
    expect_node user:mark visits=4
}

test_the_libraries_show_only_the_api_and_need_only_libc() {
    { nm -D --defined-only "$OPARI_BUILD/lib/libopari-pomp.so" &&
        nm -g --defined-only "$OPARI_BUILD/lib/libopari-pomp.a"; } | awk '$2 ~ /[TDBR]/' >names
    expect_equal "$(grep -ic ' pomp' names)" "$(wc -l <names)" 'names of the API'
    objdump -p "$OPARI_BUILD/lib/libopari-pomp.so" | grep -E 'NEEDED|SONAME' | grep -v ld-linux >needs
    expect_equal "$(xargs <needs)" 'NEEDED libc.so.6 SONAME libopari-pomp.so.1' dependencies
}

run_tests "$@"
