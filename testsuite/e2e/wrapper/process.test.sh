#!/usr/bin/env bash
# Which compiler runs, and how it inherits descriptors, signals and an exit status.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# A compiler that preprocesses, but then writes its process number to the pipe "started" and waits.
make_stuck_compiler() {
    mkdir tmp
    mkfifo started
    # shellcheck disable=SC2016 # the script expands them
    make_script stuck 'case " $* " in *" -E "*) exec gcc "$@" ;; esac
        echo $$ >started
        exec sleep 600'
}

test_default_compilers() {
    copy_sources
    opari-cc -fopenmp -c src/sum.c
    opari-cc sum.o src/main.c -fopenmp -o app
    expect_visits parallel 4 "$PWD/app"
    expect_equal "$(opari-cc --version)" "$(cc --version)"
    expect_equal "$(opari-c++ --version)" "$(c++ --version)"
    expect_equal "$(OPARI_CC='env clang' opari-cc --version)" "$(clang --version)"
    expect_equal "$(OPARI_CXX=clang++ opari-c++ --version)" "$(clang++ --version)"
    ln -s "$OPARI_BUILD/bin/opari-c++" linked
    ./linked -fopenmp src/main.c src/sum.c -o app
    expect_visits parallel 4 "$PWD/app"
}

test_a_compiler_is_known_by_its_macros_not_its_name() {
    # shellcheck disable=SC2016 # the script expands it
    make_script gcc 'exec clang++ -fopenmp "$@"'
    opari-cc gcc "$PROGRAMS/macros.cpp" -o app
    expect_visits parallel 2 "$PWD/app"
    expect_match output '^16 7 6 '
}

test_a_wrapper_inside_a_wrapper_does_nothing() {
    copy_sources
    opari-cc opari-cc gcc -fopenmp src/main.c src/sum.c -o app
    expect_visits parallel 4 "$PWD/app"
    OPARI_CC=opari-cc expect_status 1 opari-cc -c src/sum.c
    expect_match err 'leads back to the wrapper'
}

test_the_exit_status_is_the_compilers() {
    make_script failing 'exit 42'
    expect_status 42 opari-cc failing -c "$PROGRAMS/sum.c"
    # shellcheck disable=SC2016 # the script expands it
    make_script crashing 'kill -KILL $$'
    expect_status 137 opari-cc crashing -c "$PROGRAMS/sum.c" 2>notice
}

test_a_signal_reaches_the_compiler_and_leaves_no_litter() {
    make_stuck_compiler
    local wrapper compiler status=0
    TMPDIR=$PWD/tmp opari-cc stuck -fopenmp -c "$PROGRAMS/sum.c" &
    wrapper=$!
    read -r compiler <started
    [[ $(ls tmp) ]] || fail "there is nothing to clear up"
    kill -TERM $wrapper
    wait $wrapper || status=$?
    expect_equal $status 143 "exit status"
    expect_equal "$(ls tmp)" "" "litter"
    [[ ! -e /proc/$compiler ]] || fail "the compiler still runs"
}

test_an_unusable_temporary_folder_is_passed_over() {
    TMPDIR=$PWD/missing opari-cc gcc -fopenmp -c "$PROGRAMS/sum.c"
    expect_instrumented sum.o
}

test_makes_jobserver_reaches_the_compiler() {
    copy_sources
    printf 'app:\n\t+opari-cc gcc -fopenmp -flto=jobserver src/main.c src/sum.c -o app\n' >Makefile
    expect_status 0 make -j2
    expect_equal "$(cat err)" ""
    # shellcheck disable=SC2016 # the script expands it
    make_script needs-descriptor 'echo open >&7 && exec gcc "$@"'
    opari-cc needs-descriptor -fopenmp -c src/sum.c 7>log
    expect_equal "$(cat log)" $'open\nopen'
}

run_tests "$@"
