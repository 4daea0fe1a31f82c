/* Causes of one group give the same pixels. The first stands for the group, and the others are its rivals. */
#ifndef BLITREF_VERIFY_DIAGNOSE_GROUPS_H
#define BLITREF_VERIFY_DIAGNOSE_GROUPS_H

#include "blitref/verify.h"

static inline bool blitref_cause_is_rival(const blitref_cause *causes, size_t index) {
    for (size_t earlier = 0; earlier < index; earlier++)
        if (causes[earlier].group == causes[index].group)
            return true;
    return false;
}

#endif
