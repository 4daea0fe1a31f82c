#!/bin/sh
# A CI job for a port: check-port.sh SCREENS OUT PORT [ARGUMENTS...]
# The port draws each scene file of the folder SCREENS at a few ticks, and blitref checks the captures.
# It exits as `blitref suite` does, and leaves OUT/results.xml for the CI system.
set -eu
screens=$1
out=$2
shift 2

# Captures left by an earlier run would hide a port that no longer writes any.
mkdir -p "$out"
captures=$(mktemp -d "$out/captures.XXXXXX")

for scene in "$screens"/*.json; do
    for tick in ${TICKS:-20 150}; do
        # Change this line to the way that your port saves one frame.
        "$@" "$scene" -t "$tick" -o "$captures/$(basename "$scene" .json)@$tick.png"
    done
done

blitref suite "$screens" "$captures" --junit "$out/results.xml"
