#!/bin/sh
# The tour that `make demo` runs: demo.sh BLITREF FOLDER
set -eu
blitref=$1
out=$2
title=$(dirname "$0")/title

show() {
    printf '\n$ blitref %s\n' "$*"
    "$blitref" "$@"
}

show render "$title/scene.json" -o "$out/frames/%04d.png"
show render "$title/scene.json" --sheet -o "$out/timeline.png"

# capture.png comes from an OpenGL ES port with one mistake in it, so the right answer is exit 1.
status=0
show verify "$title/scene.json" "$title/capture.png" --report "$out/report.html" || status=$?
[ "$status" = 1 ]

printf '\nOpen this page in a browser:\n%s\n' "$(realpath "$out/report.html")"
