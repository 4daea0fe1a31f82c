#!/bin/sh
# Notes with receipts, a scene whose blend is then corrected, and the claims that this opens again.
# Usage: run.sh BLITREF FOLDER. capture.png stands in for the game: blitref drew it, with an additive glow.
set -eu
blitref=$(realpath "$1")
example=$(dirname "$0")
mkdir -p "$2"
cp "$example/splash.json" "$example/capture.png" "$example/alphas.txt" "$example/notes.md" "$2"
cd "$2"

# Runs a command that must exit with the code given first.
expect() {
    wanted=$1
    shift
    printf '\n$ blitref %s\n' "$*"
    code=0
    "$blitref" "$@" || code=$?
    [ "$code" = "$wanted" ]
}

expect 0 fit alphas.txt --keys 0:0,15:255,30:212,45:0 --receipt receipts/fade.json
expect 1 verify splash.json capture.png -t 30 --receipt receipts/glow.json
expect 0 explain splash.json -t 30 --pixel 48,22 --receipt receipts/logo-pixel.json
expect 0 explain splash.json -t 30 --pixel 48,50 --receipt receipts/bar-pixel.json
expect 0 claims check notes.md

printf '\nBit 0x02 turns out to mean additive, so the scene is corrected.\n'
sed 's/"blend": "over"/"blend": "add"/' splash.json >corrected.json
mv corrected.json splash.json
expect 1 claims check notes.md
