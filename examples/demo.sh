#!/bin/sh
# The tour that `make demo` runs: demo.sh BLITREF FOLDER
set -eu
blitref=$1
out=$2
title=$(dirname "$0")/title
traces=$(dirname "$0")/../tests/data/traces

show() {
    printf '\n$ blitref %s\n' "$*"
    "$blitref" "$@"
}

# A trace of a Direct3D 9 program, against what the driver drew. There is no scene, and the frame is found.
show verify "$traces/imgui-d3d9.trace" "$traces/imgui-d3d9.f20.png"

# The same for a Direct3D 8 program, whose picture was drawn without the half-pixel shift: exit 1.
status=0
show verify "$traces/sprites-d3d8.trace" "$traces/sprites-d3d8.f15.wrong.png" || status=$?
[ "$status" = 1 ]

show render "$title/scene.json" -o "$out/frames/%04d.png"
show render "$title/scene.json" --sheet -o "$out/timeline.png"

# capture.png comes from an OpenGL ES port with one mistake in it, so the right answer is exit 1.
status=0
show verify "$title/scene.json" "$title/capture.png" --report "$out/report.html" || status=$?
[ "$status" = 1 ]

printf '\nOpen this page in a browser:\n%s\n' "$(realpath "$out/report.html")"
