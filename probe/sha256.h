/* SHA-256 (FIPS 180-4), which Windows before XP SP3 does not offer. */
#ifndef PROBE_SHA256_H
#define PROBE_SHA256_H

#include <stdint.h>

typedef struct sha256 {
    uint32_t state[8];
    uint8_t block[64];
    uint32_t size;
} sha256;

sha256 sha256_start(void);
void sha256_add(sha256 *hash, uint8_t byte);

/* The hash of what was added so far. It takes a copy, so more may be added after. */
void sha256_hex(sha256 hash, char hex[65]);

#endif
