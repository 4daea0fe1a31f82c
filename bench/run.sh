#!/bin/sh
# Runs every benchmark, or the named ones: bench/run.sh BUILD [NAME...]
set -eu
cd "$(dirname "$0")/.."
build=$1
shift
if [ $# -eq 0 ]; then
    # shellcheck disable=SC2046 # module names have no spaces
    set -- $(grep -l '^if __name__' bench/*.py | grep -v chart | sed 's|bench/||; s|\.py$||')
fi
grep -m 1 'model name' /proc/cpuinfo | sed "s/.*: /$(nproc) cores of /"
for name in "$@"; do
    /usr/bin/python3 -B -m "bench.$name" "$build"
done
/usr/bin/python3 -B -m bench.chart "$build"
