#!/usr/bin/env bash
# What measuring adds to each construct and to whole programs, for Opari in each mode and for the
# other tools that are on PATH: EZTrace (eztrace_cc), Score-P (scorep) and TAU (tau_cc.sh, with
# TAU_MAKEFILE set). With CC=clang, only Opari is measured.
# Usage: overhead.sh [all|constructs|programs] [ROUNDS]
# The variants take turns, and each figure is the median over the rounds for a construct, and the
# least for a program.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
sources=$root/testsuite/benchmarks/overhead
cc=${CC:-gcc}
part=${1:-all}
rounds=${2:-15}
longest_seconds=10
peer_rounds=$(((rounds + 4) / 5))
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
    'Opari, default|opari|'
    'Opari, every visit timed|opari|POMP_BUDGET=0'
    'Opari, trace|opari|POMP_MODE=trace'
    'Opari, trace of every visit|opari|POMP_MODE=trace POMP_BUDGET=0'
    'Opari, off|opari|POMP_MODE=off'
    'Fortran, default|fortran|'
    'Fortran, every visit timed|fortran|POMP_BUDGET=0'
    'Fortran, trace|fortran|POMP_MODE=trace'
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

# take_turns NAME ROUNDS PEER-ROUNDS RECORDER: calls RECORDER TITLE NAME after each run.
take_turns() {
    local round variant title tool prefix
    for ((round = 0; round < $2; round++)); do
        for variant in "${all_variants[@]}"; do
            IFS='|' read -r title tool prefix <<<"$variant"
            [[ -x $tool/$1 ]] || continue
            [[ $tool == plain || $tool == opari || $tool == fortran ]] || ((round < $3)) || continue
            if run "$prefix" "$folder/$tool/$1"; then
                "$4" "$title" "$1"
            else
                echo "$title: $1 failed, or took over $longest_seconds s" >&2
            fi
        done
    done
}

# EZTrace also catches the plain batches, in libgomp, so it is compared with the Plain row. It
# records no atomics.
record_constructs() {
    [[ $1 != Plain ]] || cp out plain-out
    awk -v title="$1" 'NR == FNR { plain[$1] = $2; next }
        !($1 in plain) || title ~ /^EZ/ && $1 == "atomic" || title ~ /^(EZ|TAU)/ && $1 ~ /user/ { next }
        { print title "|" $1 "|" (title == "Plain" ? $2 : title ~ /^EZ/ ? $2 + $3 - plain[$1] : $3) }
    ' plain-out out
}

record_time() {
    echo "$1|$2|$microseconds"
}

# tabulate HEADING QUANTILE CELL: a row for each title and a column for each name, from lines of
# title|name|value. CELL is an awk expression of value, plain (the first row's) and per_event.
tabulate() {
    awk -F'|' -v heading="$1" -v quantile="$2" '
        function figure(title, name) { return values[title, name, int(quantile * (counts[title, name] - 1))] }
        function cell(value, plain, per_event, is_plain) { return '"$3"' }
        !($1 in seen) { seen[$1]; titles[++rows] = $1 }
        !($2 in seen) && $2 != "clock" { seen[$2]; names[++columns] = $2 }
        {
            for (i = counts[$1, $2]++; i > 0 && values[$1, $2, i - 1] > $3 + 0; i--)
                values[$1, $2, i] = values[$1, $2, i - 1]
            values[$1, $2, i] = $3 + 0
        }
        END {
            clock = figure("Plain", "clock")
            printf "\n%s%s\n%-27s", heading, clock ? " (a reading takes " clock " ns)" : "", ""
            for (c = 1; c <= columns; c++) printf " %10s", names[c]
            for (r = 1; r <= rows; r++) {
                printf "\n%-27s", titles[r]
                for (c = 1; c <= columns; c++) {
                    events = names[c] ~ /parallel|for|critical|task/ ? 4 : 2
                    printf " %10s", (titles[r], names[c]) in counts ? cell(figure(titles[r], names[c]),
                        figure("Plain", names[c]), events * clock, r == 1) : "-"
                }
            }
            print ""
        }'
}

build_fortran_constructs() {
    [[ $cc == gcc ]] && command -v gfortran >/dev/null || return 0
    mkdir fortran
    gfortran -O2 -fopenmp -DBATCH='"plain"' -c "$sources/constructs.F90" -o fortran/plain.o
    opari-fc -O2 -fopenmp -DBATCH='"measured"' -c "$sources/constructs.F90" -o fortran/measured.o
    opari-cc gcc -O2 -fopenmp "$sources/fortran.c" driver.o fortran/*.o -o fortran/constructs
}

compare_constructs() {
    "$cc" -O2 -fopenmp -c "$sources"/{driver,constructs}.c
    build "$sources/constructs.c" -DMEASURED "$folder"/{driver,constructs}.o
    build_fortran_constructs
    take_turns constructs "$rounds" "$peer_rounds" record_constructs >figures
    tabulate 'Nanoseconds that a plain visit takes, and that each tool adds' 0.5 \
        'sprintf("%.1f", value)' <figures
    tabulate 'Readings of the clock added to each event' 0.5 \
        'is_plain ? events " events" : sprintf("%.2f", value / per_event)' <figures
}

compare_programs() {
    local source
    for source in "$root"/samples/{jacobi/jacobi,mandelbrot/mandelbrot,histogram/histogram,stages/stages}.c \
        "$sources"/{fibonacci,queens,stencil,atomics}.c; do
        build "$source"
        take_turns "$(basename "$source" .c)" $(((rounds + 2) / 3)) 1 record_time
    done | tabulate 'Run time on two threads, as a multiple of the plain time' 0 \
        'is_plain ? sprintf("%.0f ms", value / 1000) : sprintf("%.2f", value / plain)'
    build "$sources/start.c"
    take_turns start $((2 * rounds)) "$peer_rounds" record_time |
        tabulate 'Milliseconds added by start and exit (for Plain, its time)' 0 \
            'sprintf("%.1f", (is_plain ? value : value - plain) / 1000)'
}

[[ $part == programs ]] || compare_constructs
[[ $part == constructs ]] || compare_programs
