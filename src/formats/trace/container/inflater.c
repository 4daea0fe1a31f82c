#include "formats/trace/container/inflater.h"

#include "formats/platform.h"

#include <stdlib.h>
#include <zlib.h>

enum { GZIP_WINDOW = 16 + MAX_WBITS, BROTLI_FAILED = 0, BROTLI_DONE = 1 };

typedef struct zstd_calls {
    void *(*create)(void);
    size_t (*destroy)(void *);
    size_t (*decode)(void *, blitref_window *out, blitref_window *in);
    unsigned (*is_error)(size_t);
} zstd_calls;

typedef struct brotli_calls {
    void *(*create)(void *allocate, void *release, void *context);
    void (*destroy)(void *);
    int (*decode)(void *, size_t *in_left, uint8_t **in, size_t *out_left, uint8_t **out, size_t *total);
} brotli_calls;

struct blitref_inflater {
    blitref_compression container;
    void *state; /* the library's; NULL until it has started */
    z_stream gzip;
    union {
        const void *symbols[4];
        zstd_calls zstd;
        brotli_calls brotli;
    } calls;
};

/* The library stays loaded. */
static blitref_status load(blitref_inflater *inflater, const char *library, const char *const *names,
                           size_t count, blitref_error *err) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += blitref_module_symbol(library, names[i], &inflater->calls.symbols[i], NULL) == BLITREF_OK;
    if (found < count)
        return blitref_fail(
            err, BLITREF_ERR_IO,
            "a %s trace needs %s, which is not here; `apitrace repack` makes one that does not",
            blitref_compression_name(inflater->container), library);
    return BLITREF_OK;
}

blitref_status blitref_inflater_create(blitref_compression container, blitref_inflater **inflater,
                                       blitref_error *err) {
    static const char *const zstd[] = {"ZSTD_createDStream", "ZSTD_freeDStream", "ZSTD_decompressStream",
                                       "ZSTD_isError"};
    static const char *const brotli[] = {"BrotliDecoderCreateInstance", "BrotliDecoderDestroyInstance",
                                         "BrotliDecoderDecompressStream"};
    blitref_inflater *made = *inflater = calloc(1, sizeof *made);
    if (!made)
        return blitref_fail_memory(err);
    made->container = container;
    if (container == BLITREF_COMPRESSION_GZIP) {
        made->state = inflateInit2(&made->gzip, GZIP_WINDOW) == Z_OK ? &made->gzip : NULL;
    } else if (container == BLITREF_COMPRESSION_ZSTD) {
        BLITREF_TRY(load(made, BLITREF_SHARED_LIBRARY("zstd", 1), zstd, BLITREF_COUNT(zstd), err));
        made->state = made->calls.zstd.create();
    } else {
        BLITREF_TRY(load(made, BLITREF_SHARED_LIBRARY("brotlidec", 1), brotli, BLITREF_COUNT(brotli), err));
        made->state = made->calls.brotli.create(NULL, NULL, NULL);
    }
    return made->state ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_inflater_free(blitref_inflater *inflater) {
    if (inflater && inflater->state) {
        if (inflater->container == BLITREF_COMPRESSION_GZIP)
            inflateEnd(&inflater->gzip);
        else if (inflater->container == BLITREF_COMPRESSION_ZSTD)
            inflater->calls.zstd.destroy(inflater->state);
        else
            inflater->calls.brotli.destroy(inflater->state);
    }
    free(inflater);
}

static blitref_inflated inflate_gzip(z_stream *gzip, blitref_window *in, blitref_window *out) {
    gzip->next_in = (uint8_t *)in->bytes + in->at;
    gzip->avail_in = (uInt)(in->size - in->at);
    gzip->next_out = (uint8_t *)out->bytes + out->at;
    gzip->avail_out = (uInt)(out->size - out->at);
    const int result = inflate(gzip, Z_NO_FLUSH);
    in->at = in->size - gzip->avail_in;
    out->at = out->size - gzip->avail_out;
    if (result == Z_STREAM_END) /* another member may follow */
        return inflateReset(gzip) == Z_OK ? BLITREF_INFLATED_WHOLE : BLITREF_INFLATED_DAMAGED;
    if (result == Z_MEM_ERROR)
        return BLITREF_INFLATED_NO_MEMORY;
    return result == Z_OK || result == Z_BUF_ERROR ? BLITREF_INFLATED_PART : BLITREF_INFLATED_DAMAGED;
}

blitref_inflated blitref_inflate(blitref_inflater *inflater, blitref_window *in, blitref_window *out) {
    if (inflater->container == BLITREF_COMPRESSION_GZIP)
        return inflate_gzip(&inflater->gzip, in, out);
    if (inflater->container == BLITREF_COMPRESSION_ZSTD) {
        const size_t left = inflater->calls.zstd.decode(inflater->state, out, in);
        if (inflater->calls.zstd.is_error(left))
            return BLITREF_INFLATED_DAMAGED;
        return left ? BLITREF_INFLATED_PART : BLITREF_INFLATED_WHOLE;
    }
    size_t in_left = in->size - in->at, out_left = out->size - out->at;
    uint8_t *from = (uint8_t *)in->bytes + in->at, *to = (uint8_t *)out->bytes + out->at;
    const int result = inflater->calls.brotli.decode(inflater->state, &in_left, &from, &out_left, &to, NULL);
    in->at = result == BROTLI_DONE ? in->size : in->size - in_left;
    out->at = out->size - out_left;
    if (result == BROTLI_FAILED)
        return BLITREF_INFLATED_DAMAGED;
    return result == BROTLI_DONE ? BLITREF_INFLATED_WHOLE : BLITREF_INFLATED_PART;
}
