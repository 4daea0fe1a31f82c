/* Numbers in text, whatever the program's locale. */
#ifndef BLITREF_FORMATS_TEXT_NUMBER_H
#define BLITREF_FORMATS_TEXT_NUMBER_H

/* Reads a finite number after any spaces, and gives where it ends; NULL if there is none. */
const char *blitref_read_number(const char *text, double *number);

#endif
