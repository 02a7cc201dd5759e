# shellcheck shell=bash
# Checks a small program against its plain build, and against what its comments say:
#
#   expect: KIND VISITS[, KIND VISITS]   visits of the directive on the next line, over all threads
#   flags: ...                           for the compiler
#   env: NAME=VALUE ...                  for the program
#   only: gcc|clang                      the other compiler lacks a feature that it uses
#   route: wrapper                       the pre-pass cannot measure it
#
# The program exits 0 if it computed the right values.

# case_notes FILE KEY: the text of each such comment.
case_notes() {
    sed -nE "s,^\s*(//|!)\s*$2:\s*,,p" "$1"
}

# expect_noted_visits FILE RUN
expect_noted_visits() {
    local wrong
    opari report --format json "$2" >report.json
    wrong=$(jq -rRn --slurpfile report report.json --arg file "/${1##*/}" '
        [inputs] | to_entries[] | (.key + 2) as $line
        | .value | capture("^\\s*(//|!)\\s*expect:(?<list>.*)").list
        | split(",")[] | capture("(?<kind>\\S+)\\s+(?<wanted>\\d+)") as {$kind, $wanted}
        | [$report[0].regions[]
           | select(.kind == $kind and .line == $line and (.file | endswith($file))) | .visits]
        | (add // 0) | select(tostring != $wanted)
        | "line \($line): \($kind) has \(.) visits, not \($wanted)"' "$1")
    [[ -z $wrong ]] || fail "$1: $wrong"
}

# build_case FILE COMPILER ROUTE PROGRAM [FLAG...], where ROUTE is plain, wrapper or pre-pass.
build_case() {
    local file=$1 compiler=$2 route=$3 program=$4 flags own
    read -ra own <<<"$(case_notes "$file" flags)"
    flags=(-O1 -g -fopenmp -Wall -Werror "${own[@]}" "${@:5}")
    case $route in
    plain) "$compiler" "${flags[@]}" "$file" -o "$program" -lm ;;
    wrapper) opari-cc "$compiler" "${flags[@]}" "$file" -o "$program" -lm ;;
    pre-pass)
        opari --strict "$file" "rewritten.${file##*.}" -- "${own[@]}"
        "$compiler" "${flags[@]}" "-I$OPARI_BUILD/include" "rewritten.${file##*.}" -o "$program" \
            -lm "-L$OPARI_BUILD/lib" "-Wl,-rpath,$OPARI_BUILD/lib" -lopari-pomp
        ;;
    esac
}

# run_case FILE PROGRAM: its output goes to PROGRAM.out, and its run to PROGRAM.run.
run_case() {
    local variables
    read -ra variables <<<"$(case_notes "$1" env)"
    rm -rf "$2.run"
    env "${variables[@]}" POMP_DIR="$2.run" POMP_QUIET=1 timeout "${CASE_SECONDS:-120}" "./$2" >"$2.out" ||
        fail "$1 ended with status $? when built as $2"
}

# check_case FILE COMPILER [ROUTE...]
check_case() {
    local file=$1 compiler=$2 only route
    only=$(case_notes "$file" only)
    [[ -z $only || $only == $([[ $compiler == clang* ]] && echo clang || echo gcc) ]] || return 0
    echo "checking ${file##*/} with $compiler"
    build_case "$file" "$compiler" plain plain
    run_case "$file" plain
    for route in "${@:3}"; do
        [[ $route == wrapper || $(case_notes "$file" route) != wrapper ]] || continue
        build_case "$file" "$compiler" "$route" "$route"
        run_case "$file" "$route"
        cmp plain.out "$route.out" || fail "$file prints something else by the $route route"
        expect_noted_visits "$file" "$route.run"
    done
}
