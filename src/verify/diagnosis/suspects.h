/* Which elements, and which classes of them, to experiment on. */
#ifndef BLITREF_VERIFY_SUSPECTS_H
#define BLITREF_VERIFY_SUSPECTS_H

#include "verify/diagnosis/inquiry.h"

enum { BLITREF_MAX_SUSPECTS = 40, BLITREF_MAX_CLASSES = 6 };

typedef struct blitref_suspect {
    blitref_subject subject;
    blitref_box box;
    double share; /* of the wrong pixels, in its box */
    double score;
} blitref_suspect;

typedef struct blitref_suspects {
    blitref_suspect elements[BLITREF_MAX_SUSPECTS]; /* the likeliest first */
    blitref_suspect classes[BLITREF_MAX_CLASSES];   /* all elements first */
    size_t element_count, class_count;
} blitref_suspects;

void blitref_find_suspects(const blitref_inquiry *inquiry, blitref_suspects *suspects);

/* Whether that subject can suffer that form of mistake. */
bool blitref_form_befalls(const blitref_draft *draft, const blitref_form *form, blitref_subject subject);

#endif
