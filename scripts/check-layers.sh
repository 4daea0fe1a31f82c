#!/bin/sh
# Each folder of src/ includes only itself and those before it, and the first three need no other library.
set -eu
cd "$(dirname "$0")/../src"
layers="base raster scene formats verify evidence report commands cli"
failed=0

refuse() {
    reason=$1
    shift
    if grep -rnE "$@"; then
        echo "^ $reason" >&2
        failed=1
    fi
}

later=$layers
for layer in $layers; do
    later=${later#"$layer"}
    later=${later# }
    [ -z "$later" ] || refuse "$layer includes a later folder" "#include \"($(echo "$later" | tr ' ' '|'))/" "$layer"
done
for folder in */; do
    case " $layers " in *" ${folder%/} "*) ;; *) refuse "$folder has no place in the order" -m 1 . "$folder" ;; esac
done
refuse "the renderer core reads no files and needs no library" \
    '#include <(jansson|png|libdeflate|unistd|dirent|fcntl|sys/)|\bfopen\(' base raster scene
refuse "a game is known outside its own folder only by its row in formats/table.c" \
    '#include "(formats/sylpheed/|blitref/sylpheed\.h)' --exclude-dir=sylpheed --exclude=table.c .
refuse "the renderer core knows no game" -i sylpheed base raster scene ../include/blitref/scene.h
refuse "the library never prints or exits" \
    '\b(printf|puts|putchar|perror|exit|abort)\(|\b(stdout|stderr)\b' --include='*.[ch]' --exclude-dir=cli .
for name in $(grep -rhoE '^\} blitref_\w+;' --include='*.h' . ../include | sort | uniq -d | tr -d '} '); do
    refuse "two types have one name" "^\} $name" . ../include
done
exit $failed
