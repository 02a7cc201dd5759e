# shellcheck shell=bash
# What the wrapper's tests share. Their oracle is the real compiler.
# shellcheck source=../harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../harness.sh"

PROGRAMS=$ROOT/testsuite/e2e/wrapper/programs
export POMP_QUIET=1
unset "${!CCACHE_@}" CC CXX CFLAGS CXXFLAGS LDFLAGS

# Copies the small program whose main.c calls sum.c. Each has one parallel region.
copy_sources() {
    mkdir -p src obj
    cp "$PROGRAMS"/{main.c,sum.c,sum.h,serial.c} src
}

is_instrumented() {
    grep -aq pomp_parallel_fork "$1"
}

expect_instrumented() {
    is_instrumented "$1" || fail "$1 is not instrumented"
}

expect_plain() {
    [[ -f $1 ]] || fail "there is no $1"
    ! is_instrumented "$1" || fail "$1 is instrumented"
}

# expect_visits KIND COUNT COMMAND...: runs it from another folder, and leaves the profile in ./run.
expect_visits() {
    local run=$PWD/run
    rm -rf "$run"
    (cd / && POMP_DIR=$run "${@:3}") >output || fail "'${*:3}' failed"
    expect_equal "$(visits "$run" "$1")" "$2" "visits to $1 regions"
}

# observe NAME COMMAND...: runs it in a copy of this folder, always at the same path. The copy is
# left in NAME, with a record of what a build could see in NAME.seen.
observe() {
    local name=$1 status=0
    shift
    rm -rf "$name" "$name.seen"
    mkdir -p copy tmp
    cp -r src obj copy
    (cd copy && TMPDIR=../tmp "$@" <"${STDIN:-/dev/null}" >../stdout 2>../stderr) || status=$?
    mv copy "$name"
    {
        echo "status $status"
        cat stdout stderr
        find tmp -mindepth 1
        (cd "$name" && find . -type f | sort && find . -name '*.d' | sort |
            xargs -rd '\n' tail -v -n +1)
    } >"$name.seen"
}

# expect_same COMPILER ARGUMENT...: with and without the wrapper, the status, the output, the names
# of all files made and the text of dependency files are the same. The results are in ./wrapped.
expect_same() {
    observe plain "$@"
    observe wrapped opari-cc "$@"
    diff plain.seen wrapped.seen >&2 || fail "the wrapper differs from: $*"
}

# expect_same_code FILE COMPILER ARGUMENT...: as expect_same, and FILE is instrumented.
expect_same_code() {
    expect_same "${@:2}"
    expect_instrumented "wrapped/$1"
}

# make_script NAME BODY: a command in ./bin, which is put on PATH.
make_script() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    [[ $PATH == "$PWD/bin:"* ]] || PATH=$PWD/bin:$PATH
}
