#!/usr/bin/env bash
# How fast runs are read, in CPU time: a long trace on 2 and on 8 threads, and one of 1,024 ranks
# under a limit of 16 open files.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
export PATH="${OPARI_BUILD:-$root/build}/bin:$PATH"
export POMP_MODE=trace POMP_BUDGET=0 POMP_QUIET=1 OMP_WAIT_POLICY=passive
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
opari-cc gcc -O2 -fopenmp "$root/testsuite/e2e/report/program.c" -o program

for threads in 2 8; do
    POMP_DIR=threads-$threads OMP_NUM_THREADS=$threads ./program often >/dev/null 2>&1
done
for rank in {0..1023}; do
    POMP_DIR=ranks OMP_NUM_THREADS=8 OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=1024 \
        ./program >/dev/null 2>&1
done

ulimit -n 16
printf '%9s %8s %11s %8s %10s %9s\n' processes threads events 'open, s' 'M events/s' 'peak MiB'
for run in threads-2 threads-8 ranks; do
    opari-read-events $run
done
