/* Linked into libblitref-core alone, which has no formats. */
#include "scene/assumptions.h"

const blitref_assumption_row *blitref_assumption_of_formats(size_t index) {
    (void)index;
    return NULL;
}
