#!/bin/bash
# Fuzzes each target, or the named ones, under ASan and UBSan: fuzz.sh SECONDS [TARGET...]
# The corpus grows in $BUILD/fuzz/corpus from run to run, and findings land in $BUILD/fuzz/findings.
# Once a finding is fixed, move it to tests/data/fuzz/TARGET, which the ordinary tests replay.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD:-build}
out=$build/fuzz
seconds=$1
shift
# shellcheck disable=SC2046 # target names have no spaces
[ $# -gt 0 ] || set -- $(basename -s .c tests/fuzz/fuzz_*.c | sed 's/^fuzz_//')

cmake -S . -B "$out" --log-level=WARNING -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo \
    -DBLITREF_FUZZ=ON -DBLITREF_SANITIZE=address,undefined
cmake --build "$out" -j "$(nproc)" --target "${@/#/fuzz_}"

if [ ! -d "$out/seeds" ]; then
    mkdir -p "$out/seeds" "$out/findings"
    BLITREF_SEEDS=$(realpath "$out/seeds") ctest --test-dir "$build" -L cli >/dev/null || true
    find tests/data -type f -size -64k -exec cp --backup=numbered -t "$out/seeds" {} +
fi

failed=0
for target in "$@"; do
    corpus=$out/corpus/$target
    seeds=()
    [ -d "$corpus" ] || seeds=("$out/seeds")
    mkdir -p "$corpus"
    if OMP_NUM_THREADS=1 "$out/tests/fuzz_$target" -max_total_time="$seconds" -max_len=16384 -timeout=120 -entropic_scale_per_exec_time=1 \
        -artifact_prefix="$out/findings/$target-" "$corpus" "tests/data/fuzz/$target" "${seeds[@]}" 2>"$out/$target.log"; then
        echo "$target: $(tail -n 1 "$out/$target.log")"
    else
        echo "$target: FAILED; see $out/$target.log"
        failed=1
    fi
done
exit $failed
