#!/bin/bash
# Cross-builds the libraries that blitref links, from Debian's source packages: windows-libraries.sh PREFIX
# Debian has no mingw-w64 build of them. Nothing here needs root.
set -euo pipefail
toolchain=$(realpath "$(dirname "$0")/../cmake/mingw-w64.cmake")
prefix=$(realpath -m "$1")
host=x86_64-w64-mingw32
[ ! "$prefix/built" -nt "$0" ] || exit 0

work=$(mktemp -d)
trap '[ $? = 0 ] || tail -n 40 "$work/log" >&3; rm -rf "$work"' EXIT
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
"${apt[@]}" source ffmpeg

# These go into the package. Debian has built the last four.
licence() {
    cat "${@:2}" | install -D -m 644 /dev/stdin "$prefix/licences/$1.txt"
}
licence jansson jansson-*/LICENSE
licence libdeflate libdeflate-*/COPYING
licence libjpeg-turbo libjpeg-turbo-*/{LICENSE.md,README.ijg}
licence libmd libmd-*/COPYING
licence libpng libpng1.6-*/LICENSE
licence md4c md4c-*/LICENSE.md
licence gcc-runtime /usr/share/doc/gcc-mingw-w64-base/copyright /usr/share/common-licenses/GPL-3
licence mingw-w64 /usr/share/doc/mingw-w64-common/copyright
licence xxhash /usr/share/doc/libxxhash-dev/copyright
licence zlib /usr/share/doc/libz-mingw-w64-dev/copyright

with_cmake() {
    local source=$1 target=$2
    shift 2
    cmake -S "$source" -B "$target.build" --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" "$@"
    cmake --build "$target.build" -j "$(nproc)" --target "$target"
}

# keep MODULE ARCHIVE HEADER...
keep() {
    install -D -m 644 "$2" "$prefix/lib/lib${1#lib}.a"
    install -D -m 644 -t "$prefix/include" "${@:3}"
    install -D -m 644 /dev/stdin "$prefix/lib/pkgconfig/$1.pc" <<END
Name: $1
Description:
Version:
Cflags: -I\${pcfiledir}/../../include
Libs: -L\${pcfiledir}/.. -l${1#lib}${needs:+ $needs}
END
}

with_cmake jansson-*/ jansson -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
keep jansson jansson.build/lib/libjansson.a jansson.build/include/*.h

with_cmake libpng1.6-*/ png_static -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
needs=-lz keep libpng png_static.build/libpng16.a png_static.build/pnglibconf.h libpng1.6-*/png{,conf}.h

with_cmake libjpeg-turbo-*/ jpeg-static -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DWITH_SIMD=OFF
keep libjpeg jpeg-static.build/libjpeg.a jpeg-static.build/jconfig.h libjpeg-turbo-*/j{peglib,morecfg,error}.h

make -C libdeflate-*/ -j "$(nproc)" CC=$host-gcc AR=$host-ar libdeflatestatic.lib
keep libdeflate libdeflate-*/libdeflatestatic.lib libdeflate-*/libdeflate.h

$host-gcc -O2 -c md4c-*/src/md4c.c
$host-ar rcs md4c.a md4c.o
keep md4c md4c.a md4c-*/src/md4c.h

# SHA-256 alone, as libmd's Makefile makes it, but reading files as bytes and not as text.
cd libmd-*/
touch config.h
sed 's/hashinc/sha2.h/; s/HASH/SHA256/g; s/SHA256_CTX/SHA2_CTX/; s/O_RDONLY/& | O_BINARY/' src/helper.c >helper.c
$host-gcc -O2 -I. -Iinclude -c src/sha2.c helper.c
$host-ar rcs libmd.a sha2.o helper.o
keep libmd libmd.a include/sha2.h

keep zlib /usr/$host/lib/libz.a /usr/$host/include/z{lib,conf}.h
install -m 644 /usr/include/xxhash.h "$prefix/include" # only its header is used

# FFmpeg with none of its GPL parts, as DLLs that a user can replace. The LGPL also asks that its source, and
# how it was built, go with them.
cd "$work"/ffmpeg-*/
decoders=h264,hevc,vp8,vp9,mpeg1video,mpeg2video,mpeg4,msmpeg4v3,theora,mjpeg,prores,ffv1,huffyuv,ffvhuff,utvideo
decoders+=,lagarith,fraps,zmbv,cscd,tscc,qtrle,rawvideo,png,apng,gif,dds,pcx,ppm,qoi,targa,tiff,webp
options=(--enable-cross-compile "--cross-prefix=$host-" --target-os=mingw32
    --arch=x86_64 --enable-shared --disable-static --optflags=-O2 --extra-ldflags=-static --disable-debug
    --disable-everything --disable-autodetect --disable-programs --disable-doc --disable-network --disable-avdevice
    --disable-swresample --disable-postproc --enable-w32threads --enable-zlib --enable-protocol=file
    "--enable-decoder=$decoders" "--enable-parser=h264,hevc,vp8,vp9,mpegvideo,mpeg4video,mjpeg,png,gif"
    "--enable-demuxer=matroska,mov,avi,flv,mpegts,mpegps,mpegvideo,ogg,nut,ivf,yuv4mpegpipe,h264,hevc,gif,apng"
    "--enable-encoder=ffv1,mpeg4,gif,apng" "--enable-muxer=matroska,mp4,gif,apng"
    "--enable-filter=null,scale,format,fps,split,palettegen,paletteuse")
./configure --prefix=/ "${options[@]}"
make -j "$(nproc)" install DESTDIR="$prefix"
# shellcheck disable=SC2016 # pkg-config expands it
sed -i -E 's|^(libdir\|includedir)=/+|\1=${pcfiledir}/../../|' "$prefix"/lib/pkgconfig/lib{av,sw}*.pc
licence ffmpeg LICENSE.md COPYING.LGPLv2.1
install -D -m 644 -t "$prefix/licences/ffmpeg-source" ../ffmpeg_*.tar.xz ../ffmpeg_*.dsc
echo "dpkg-source -x ffmpeg_*.dsc && cd ffmpeg-*/ && ./configure ${options[*]} && make" \
    >"$prefix/licences/ffmpeg-source/build.sh"

touch "$prefix/built"
