#!/usr/bin/env bash
# What measuring adds to each construct and to whole programs, for Opari in each mode and for the
# other tools that are on PATH: EZTrace (eztrace_cc), Score-P (scorep) and TAU (tau_cc.sh, with
# TAU_MAKEFILE set). With CC=clang, only Opari is measured.
# Usage: overhead.sh [all|constructs|threads|programs|estimates] [ROUNDS]
# The variants take turns. docs/performance.md says how each figure is made from the rounds.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
sources=$root/testsuite/benchmarks/overhead
cc=${CC:-gcc}
part=${1:-all}
rounds=${2:-30}
longest_seconds=10
layouts=10
few_rounds=$((rounds < 7 ? rounds : 7))
export PATH="${OPARI_BUILD:-$root/build}/bin:$PATH" OPARI_FLAGS=--strict LC_ALL=C
unset "${!POMP_@}" "${!OMP_@}"
export OMP_NUM_THREADS=2 POMP_QUIET=1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

declare -A compilers=([plain]=$cc [opari]="opari-cc $cc")
if [[ $cc == gcc ]]; then
    compilers+=([eztrace]='eztrace_cc gcc' [scorep]='scorep --pomp --nocompiler gcc'
        [tau]='tau_cc.sh -finstrument-functions-exclude-file-list=pomp')
    # TAU insists on instrumenting functions too, so the flag above excludes them all again.
    export TAU_OPTIONS='-optNoRevert -optCompInst'
fi

# Title, tool, and what the command line starts with.
all_variants=(
    'Plain|plain|'
    'Plain, again|plain|'
    'Opari, default|opari|'
    'Opari, every visit timed|opari|POMP_BUDGET=0'
    'Opari, trace|opari|POMP_MODE=trace'
    'Opari, trace of every visit|opari|POMP_MODE=trace POMP_BUDGET=0'
    'Opari, all filtered out|opari|POMP_FILTER=+name=none'
    'Opari, off|opari|POMP_MODE=off'
    'Fortran, default|fortran|'
    'Fortran, every visit timed|fortran|POMP_BUDGET=0'
    'Fortran, trace of every visit|fortran|POMP_MODE=trace POMP_BUDGET=0'
    'Fortran, off|fortran|POMP_MODE=off'
    'Score-P, profile|scorep|SCOREP_TOTAL_MEMORY=1G'
    'Score-P, trace|scorep|SCOREP_TOTAL_MEMORY=1G SCOREP_ENABLE_PROFILING=0 SCOREP_ENABLE_TRACING=1'
    'TAU, flat profile|tau|'
    'EZTrace, trace|eztrace|eztrace -t openmp'
)

# build SOURCE [ARGUMENT...]: makes TOOL/NAME with each tool that is here and can.
build() {
    local tool name
    name=$(basename "$1" .c)
    for tool in "${!compilers[@]}"; do
        command -v "${compilers[$tool]%% *}" >/dev/null || continue
        mkdir -p "$tool" && cp "$1" "$tool"
        # With a user region, EZTrace does not link and TAU crashes.
        [[ $tool != eztrace && $tool != tau ]] || sed -i '/pragma pomp/d' "$tool/$name.c"
        # shellcheck disable=SC2086 # a compiler is several words
        (cd "$tool" && ${compilers[$tool]} -O2 -fopenmp "$name.c" "${@:2}" -o "$name" -lm >log 2>&1 && [[ -x $name ]]) ||
            { echo "$tool cannot build $name:" && tail -n 5 "$tool/log"; } >&2
    done
}

# run PREFIX PROGRAM: leaves its output in out, and its wall time in microseconds.
run() {
    local start status=0
    rm -rf scratch && mkdir scratch && cd scratch
    start=${EPOCHREALTIME/./}
    eval "timeout $longest_seconds env $1 $2" >../out 2>../err || status=$?
    microseconds=$((${EPOCHREALTIME/./} - start))
    cd ..
    return $status
}

# take_turns NAME RECORDER MAIN-TITLES OTHER-ROUNDS [ARGUMENT]: calls RECORDER TITLE NAME after each
# run. Variants whose titles do not match the expression run only in the first rounds.
take_turns() {
    local round variant title tool prefix program
    for ((round = 0; round < rounds; round++)); do
        for variant in "${all_variants[@]}"; do
            IFS='|' read -r title tool prefix <<<"$variant"
            program=$tool/$1.$((round % layouts))
            [[ -x $program ]] || program=$tool/$1
            [[ -x $program ]] || continue
            [[ $title =~ $3 ]] || ((round < $4)) || continue
            if run "$prefix" "$folder/$program ${5:-}"; then
                "$2" "$title" "$1"
            else
                echo "$title: $1 failed, or took over $longest_seconds s" >&2
            fi
        done
    done
}

# tabulate HEADING FIGURE CELL [AWK-OPTION...]: see overhead/table.awk.
tabulate() {
    awk -F'|' -v heading="$1" -v figure_kind="$2" -v cell_kind="$3" "${@:4}" -f "$sources/table.awk"
}

# EZTrace also catches the plain batches, in libgomp, so its rows are left to be compared with the
# Plain row. It records no atomics.
record_constructs() {
    awk -v title="$1" 'title ~ /^EZ/ && $1 == "atomic" || title ~ /^(EZ|TAU)/ && $1 == "user" { next }
        { print title "|" $1 "|" (title == "Plain" ? $3 : title ~ /^EZ/ ? $3 + $4 : $4) "|" $2 }' out
}

record_time() {
    echo "$1|$2|$microseconds"
}

# The nanoseconds in a visit, as a report gives them with the overhead taken out.
record_visits() {
    opari report --compensate --format json scratch/pomp-* | jq -r --arg title "$1" '.regions[]
        | select(.kind | test("^(user|critical|task|for|parallel)$"))
        | [$title, if .name == "" then .kind else .name end, .time / .visits * 1e9] | join("|")'
}

# build_layout NUMBER: where code lies moves a figure by up to 10 ns, so the rounds go through
# several layouts, with different padding before the plain functions and the measured ones.
build_layout() {
    local plain=$(($1 * 200)) measured=$(($1 * 344)) source=$sources/constructs.c
    plain="-O2 -fopenmp -fpatchable-function-entry=$plain,$plain"
    measured="-O2 -fopenmp -fpatchable-function-entry=$measured,$measured"
    # shellcheck disable=SC2086 # several flags
    {
        "$cc" $plain -c "$source" -o layout.o
        "$cc" $measured -DMEASURED "$source" driver.o layout.o -o "plain/constructs.$1"
        opari-cc "$cc" $measured -DMEASURED "$source" driver.o layout.o -o "opari/constructs.$1"
        [[ -d fortran ]] || return 0
        gfortran $plain -DBATCH='"plain"' -c "$sources/constructs.F90" -o fortran/plain.o
        opari-fc $measured -DBATCH='"measured"' -c "$sources/constructs.F90" -o fortran/measured.o
        opari-cc gcc -O2 -fopenmp "$sources/fortran.c" driver.o fortran/*.o -o "fortran/constructs.$1"
    }
}

build_constructs() {
    local layout
    [[ ! -f driver.o ]] || return 0
    "$cc" -O2 -fopenmp -c "$sources"/{driver,constructs}.c
    build "$sources/constructs.c" -DMEASURED "$folder"/{driver,constructs}.o
    [[ $cc != gcc ]] || ! command -v gfortran >/dev/null || mkdir fortran
    for ((layout = 0; layout < layouts; layout++)); do
        build_layout $layout
    done
}

compare_constructs() {
    build_constructs
    take_turns constructs record_constructs . 0 >figures
    tabulate 'Nanoseconds that a plain visit takes, and that each tool adds' mean nanoseconds -v only=quiet <figures
    tabulate 'Readings of the clock added to each event' mean readings -v only=quiet <figures
    tabulate 'The same, while other work shared the core' mean readings -v only=shared <figures
}

compare_threads() {
    build_constructs
    take_turns constructs record_constructs '^(Plain|Opari)' 0 two |
        tabulate 'Nanoseconds beside a second process or thread that does the same, and in a team of two' \
            median nanoseconds
}

compare_programs() {
    local source
    build "$sources/start.c"
    take_turns start record_time '^(Plain|Opari)' "$few_rounds" |
        tabulate 'Milliseconds added by start and exit (for Plain, its time)' quartile milliseconds
    for source in "$root"/samples/{jacobi/jacobi,mandelbrot/mandelbrot,histogram/histogram,stages/stages}.c \
        "$sources"/{fibonacci,queens,stencil,atomics}.c; do
        # Where an inner loop happens to lie can change a time by a quarter.
        build "$source" -falign-loops=64
        take_turns "$(basename "$source" .c)" record_time '^Plain|default' "$few_rounds"
    done | tabulate 'Run time on two threads, as a multiple of the plain time' paired ratio
}

compare_estimates() {
    local all_variants=('Every visit timed|opari|POMP_BUDGET=0' 'Estimated|opari|')
    mkdir -p opari && opari-cc "$cc" -O2 -fopenmp "$sources/alike.c" -o opari/alike
    take_turns alike record_visits . 0 |
        tabulate 'Nanoseconds in a visit, compensated' quartile nanoseconds
}

[[ $part =~ ^(all|constructs|threads|programs|estimates)$ ]] || { echo "no such part: $part" >&2 && exit 2; }
for each in constructs threads programs estimates; do
    [[ $part != all && $part != "$each" ]] || "compare_$each"
done
