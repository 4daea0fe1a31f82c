/* The input is tried as an index and as an entry. */
#include "fuzz.h"

#include "formats/sylpheed/archive.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_error err;
    size_t index;
    blitref_archive *archive = calloc(1, sizeof *archive);
    if (archive && blitref_index_read(data, size, archive, &err) == BLITREF_OK)
        blitref_archive_find(archive, "eng/demo_screen.prt", &index);
    blitref_archive_free(archive);

    blitref_entry entry = {malloc(size + 1), size};
    if (entry.data) {
        memcpy(entry.data, data, size);
        blitref_entry_unpack(&entry, &err);
    }
    blitref_entry_free(&entry);
    return 0;
}
