#!/bin/sh
# Installs whichever Debian packages of the named lists in packages/ are missing, and says so.
set -eu

lists=$(dirname "$0")/packages
# Elsewhere the user installs them, and CMake names what it cannot find.
command -v apt-get >/dev/null || exit 0

# A package that another provides counts: NodeSource's nodejs provides npm, and conflicts with Debian's.
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' | sed -n 's/^installed //p' | tr ', ' '\n')
missing=
for list in "$@"; do
    while read -r package; do
        echo "$installed" | grep -xF "$package" >/dev/null || missing="$missing $package"
    done <"$lists/$list.txt"
done
[ -n "$missing" ] || exit 0

echo "Installing missing packages:$missing"
as_root=
if [ "$(id -u)" != 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "That needs root. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
