#!/bin/bash
# Cross-builds the libraries that blitref links, from Debian's source packages: windows-libraries.sh PREFIX
# Debian has no mingw-w64 build of them. Nothing here needs root.
set -euo pipefail
toolchain=$(realpath "$(dirname "$0")/../cmake/mingw-w64.cmake")
prefix=$(realpath -m "$1")
host=x86_64-w64-mingw32
[ ! "$prefix/built" -nt "$0" ] || exit 0

work=$(mktemp -d)
trap 'status=$?; [ $status = 0 ] || tail -n 40 "$work/log" >&3; rm -rf "$work"' EXIT
cd "$work"
echo "Building the libraries for Windows in $prefix"
exec 3>&2 >log 2>&1

# A list of sources of our own, since a system's seldom has deb-src lines.
mkdir -p lists/partial
# shellcheck disable=SC2016 # apt expands these
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' 'Identifier: Packages' |
    sort -u >sources.list
apt=(apt-get -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$work/lists"
    -o "Dir::Cache=$work")
"${apt[@]}" update
"${apt[@]}" source jansson libdeflate libjpeg-turbo libmd libpng1.6
"${apt[@]}" source --tar-only md4c
tar -xf md4c_*.orig.tar.gz

with_cmake() {
    local source=$1 target=$2
    shift 2
    cmake -S "$source" -B "$target.build" --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O2 "$@"
    cmake --build "$target.build" -j "$(nproc)" --target "$target"
}

# keep NAME ARCHIVE HEADER...
keep() {
    install -D -m 644 "$2" "$prefix/lib/$1.a"
    install -D -m 644 -t "$prefix/include" "${@:3}"
    mkdir -p "$prefix/lib/pkgconfig"
    # shellcheck disable=SC2016 # pkg-config expands these
    printf 'Name: %s\nDescription:\nVersion:\nCflags: -I${pcfiledir}/../../include\nLibs: ${pcfiledir}/../%s.a -lz\n' "$1" "$1" \
        >"$prefix/lib/pkgconfig/$1.pc"
}

with_cmake jansson-*/ jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
keep jansson jansson.build/lib/libjansson.a jansson.build/include/*.h

with_cmake libpng1.6-*/ png_static -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
keep libpng png_static.build/libpng16.a png_static.build/pnglibconf.h libpng1.6-*/png{,conf}.h

with_cmake libjpeg-turbo-*/ jpeg-static -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DWITH_SIMD=OFF
keep libjpeg jpeg-static.build/libjpeg.a jpeg-static.build/jconfig.h libjpeg-turbo-*/j{peglib,morecfg,error}.h

make -C libdeflate-*/ -j "$(nproc)" CC=$host-gcc AR=$host-ar libdeflatestatic.lib
keep libdeflate libdeflate-*/libdeflatestatic.lib libdeflate-*/libdeflate.h

$host-gcc -O2 -c md4c-*/src/md4c.c
$host-ar rcs md4c.a md4c.o
keep md4c md4c.a md4c-*/src/md4c.h

(cd libmd-*/ && ./configure --host=$host --disable-shared && make -C src -j "$(nproc)")
keep libmd libmd-*/src/.libs/libmd.a libmd-*/include/sha2.h

touch "$prefix/built"
