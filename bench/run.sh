#!/bin/sh
# Runs the benchmarks of speed, or the named ones: bench/run.sh BUILD [NAME...]
set -eu
cd "$(dirname "$0")/.."
build=$1
shift
[ $# -gt 0 ] || set -- drawing lists combinations direct3d diff locate verify video traces disc evidence commands cores
SEED=${SEED:-$(shuf -i 0-999999 -n 1)}
export SEED
grep -m 1 'model name' /proc/cpuinfo | sed "s/.*: /SEED=$SEED, on $(nproc) cores of /"
cmake --build "$build" --target bench-call >/dev/null
rm -f "$build/bench-work/results/run.jsonl"
for name in "$@" chart summary; do
    /usr/bin/python3 -B -m "bench.$name" "$build"
done
