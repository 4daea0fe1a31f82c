#include "formats/trace/frame/numbers.h"

#include "base/reader.h"

#include <math.h>
#include <string.h>

uint32_t blitref_number_bytes(blitref_number_type type) {
    if (type >= BLITREF_INT8 && type <= BLITREF_UINT32)
        return 1U << (type - BLITREF_INT8) / 2;
    if (type == BLITREF_FLOAT32 || type == BLITREF_FIXED32)
        return 4;
    return type == BLITREF_FLOAT64 ? 8 : type == BLITREF_FLOAT16 || type == BLITREF_FLOAT16_OES ? 2 : 0;
}

static bool is_signed_integer(blitref_number_type type) {
    return type == BLITREF_INT8 || type == BLITREF_INT16 || type == BLITREF_INT32;
}

double blitref_number_normalize(double value, blitref_number_type type) {
    if (type < BLITREF_INT8 || type > BLITREF_UINT32)
        return value;
    const uint64_t largest = ((uint64_t)1 << (8 * blitref_number_bytes(type) - is_signed_integer(type))) - 1;
    return fmax(value / (double)largest, -1);
}

double blitref_number_read(const uint8_t *bytes, blitref_number_type type, bool normalized) {
    if (type == BLITREF_FLOAT32 || type == BLITREF_FLOAT64) {
        float single = 0;
        double wide = 0;
        memcpy(type == BLITREF_FLOAT32 ? (void *)&single : &wide, bytes, type == BLITREF_FLOAT32 ? 4 : 8);
        return single + wide;
    }
    const uint32_t size = blitref_number_bytes(type), bits = blitref_unpack(bytes, size, false);
    if (type == BLITREF_FIXED32)
        return (int32_t)bits / 65536.0;
    if (type > BLITREF_UINT32) {
        const int32_t exponent = bits >> 10 & 31;
        return (bits >> 15 ? -1 : 1) *
               ldexp((bits & 1023) + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
    }
    const bool negative = is_signed_integer(type) && size && bits >> (8 * size - 1);
    const double value = negative ? bits - ldexp(1, 8 * (int32_t)size) : bits;
    return normalized ? blitref_number_normalize(value, type) : value;
}
