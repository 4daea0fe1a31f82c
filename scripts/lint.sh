#!/bin/bash
# Checks the named files, or all of them: format, clang-tidy, and the linters of the scripts.
# clang-tidy reads how each file is compiled from $BUILD, a configured build folder.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD:-build}

if [ $# -gt 0 ]; then
    files=("$@")
else
    mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi

matching() {
    printf '%s\n' "${files[@]}" | { grep -E "$1" || true; }
}

compiled() {
    while read -r file; do
        if grep -qF "/$file\"" "$build/compile_commands.json"; then echo "$file"; fi
    done
}

scripts/check-layers.sh
matching '\.[ch]$' | xargs -r clang-format --dry-run --Werror
matching '\.sh$|^\.ci/run$' | xargs -r shellcheck
# A Node that is not Debian's does not look in Debian's folders by itself.
matching '\.js$' | NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs xargs -r eslint --format unix --max-warnings 0
matching '\.py$' | xargs -r flake8
matching '\.py$' | { grep -v '^tests/' || true; } | xargs -r mypy --strict --cache-dir "$build/mypy"
matching '\.c$' | compiled | xargs -r -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
matching '^probe/.*\.c$' | xargs -r -I {} -P "$(nproc)" clang-tidy --quiet {} -- \
    --target=i686-w64-mingw32 -std=c11 -ffreestanding -Isrc -isystem /usr/i686-w64-mingw32/include 2>&1 |
    { grep -v 'warnings\? generated' || true; }
matching '^src/.*/windows/.*\.c$' | xargs -r -I {} -P "$(nproc)" clang-tidy --quiet {} -- \
    --target=i686-w64-mingw32 -std=c11 -D_GNU_SOURCE -Iinclude -Isrc -isystem /usr/i686-w64-mingw32/include 2>&1 |
    { grep -v 'warnings\? generated' || true; }
matching '^(examples|tests/heavy)/.*\.c$' | xargs -r -I {} clang-tidy --quiet {} -- -std=c11 -Iinclude 2>&1 |
    { grep -v 'warnings\? generated' || true; }
echo "Lint is clean."
