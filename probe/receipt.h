/* Writing the receipt: JSON in plain ASCII, hashed as it is written. Line breaks are left out of the hash,
 * so a mail program or an editor may change them. A `name` is NULL for an item of an array. */
#ifndef PROBE_RECEIPT_H
#define PROBE_RECEIPT_H

#include <stdbool.h>
#include <stdint.h>
#include <windows.h>

void receipt_open(const char *name, char bracket);
void receipt_close(char bracket);
void receipt_text(const char *name, const char *text); /* null for NULL */
void receipt_number(const char *name, uint32_t number);
void receipt_hex(const char *name, uint32_t number);
void receipt_version(const char *name, uint32_t high, uint32_t low);

/* The hash of everything from the file's first byte to here. */
void receipt_hash(char hex[65]);

/* After a crash, goes back to the last checkpoint, so that what was finished can still be saved. */
void receipt_checkpoint(void);
void receipt_roll_back(void);

/* Counts the result of a call, and says whether it succeeded. */
bool receipt_call(const char *call, HRESULT result);
#define CALL(object, method, ...) receipt_call(#method, (object)->lpVtbl->method((object), __VA_ARGS__))
#define CALL0(object, method) receipt_call(#method, (object)->lpVtbl->method(object))

/* Writes every result counted since the last time, as "calls". */
void receipt_calls(void);

bool receipt_save(const char *path);

#endif
