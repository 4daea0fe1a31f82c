#include "formats/sylpheed/fields.h"
#include "fuzz.h"

#include <blitref.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_table table;
    if (blitref_table_read(data, size, &table, &(blitref_error){0}) == BLITREF_OK)
        blitref_table_free(&table);
    return 0;
}
