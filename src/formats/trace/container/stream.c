#include "formats/trace/container/stream.h"

#include "base/reader.h"
#include "formats/trace/container/inflater.h"
#include "formats/trace/container/snappy.h"

#include <errno.h>
#include <stdlib.h>

enum { PIECE_BYTES = 1 << 16, SNAPPY_MAGIC_BYTES = 2 };

blitref_compression blitref_compression_of(FILE *file) {
    uint8_t magic[4] = {0};
    rewind(file);
    const size_t size = fread(magic, 1, sizeof magic, file);
    if (size >= 2 && memcmp(magic, "at", 2) == 0)
        return BLITREF_COMPRESSION_SNAPPY;
    if (memcmp(magic, "\x1f\x8b", 2) == 0)
        return BLITREF_COMPRESSION_GZIP;
    return memcmp(magic, "\x28\xb5\x2f\xfd", 4) == 0 ? BLITREF_COMPRESSION_ZSTD : BLITREF_COMPRESSION_BROTLI;
}

const char *blitref_compression_name(blitref_compression container) {
    static const char *const names[] = {"Snappy", "gzip", "Zstandard", "Brotli"};
    return names[container];
}

blitref_status blitref_stream_open(FILE *file, blitref_stream *stream, blitref_error *err) {
    *stream = (blitref_stream){file, blitref_compression_of(file)};
    const bool snappy = stream->container == BLITREF_COMPRESSION_SNAPPY;
    if (fseek(file, snappy ? SNAPPY_MAGIC_BYTES : 0, SEEK_SET) != 0)
        return blitref_fail(err, BLITREF_ERR_IO, "a trace must be a file, not a pipe");
    return snappy ? BLITREF_OK : blitref_inflater_create(stream->container, &stream->inflater, err);
}

void blitref_stream_close(blitref_stream *stream) {
    blitref_inflater_free(stream->inflater);
    free(stream->stored.data);
    free(stream->piece.data);
    *stream = (blitref_stream){0};
}

static blitref_status read_stored(blitref_stream *stream, size_t size, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(stream->stored.data, stream->stored.capacity, size + 1, err));
    stream->stored.size = fread(stream->stored.data, 1, size, stream->file);
    stream->stored_at = 0;
    if (ferror(stream->file))
        return blitref_fail(err, BLITREF_ERR_IO, "cannot read: %s", strerror(errno));
    return BLITREF_OK;
}

static blitref_status next_block(blitref_stream *stream, blitref_error *err) {
    while (stream->piece.size == 0) {
        BLITREF_TRY(read_stored(stream, sizeof(uint32_t), err));
        blitref_reader header = {(const uint8_t *)stream->stored.data, stream->stored.size};
        const uint32_t size = blitref_read_u32(&header);
        if (size == 0) {
            stream->cut |= header.size > 0;
            return BLITREF_OK;
        }
        if (size > BLITREF_MAX_TRACE_BLOCK)
            return blitref_fail(err, BLITREF_ERR_LIMIT, "a Snappy block is larger than the limit of %d MiB",
                                BLITREF_MAX_TRACE_BLOCK >> 20);
        BLITREF_TRY(read_stored(stream, size, err));
        stream->cut = stream->stored.size < size;
        BLITREF_TRY(blitref_snappy_decode((const uint8_t *)stream->stored.data, stream->stored.size,
                                          stream->cut, &stream->piece, err));
    }
    return BLITREF_OK;
}

static blitref_status next_inflated(blitref_stream *stream, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(stream->piece.data, stream->piece.capacity, PIECE_BYTES, err));
    blitref_window out = {stream->piece.data, PIECE_BYTES};
    for (bool ended = false; out.at == 0 && !ended;) {
        if (stream->stored_at == stream->stored.size)
            BLITREF_TRY(read_stored(stream, PIECE_BYTES, err));
        ended = stream->stored.size == 0;
        blitref_window in = {stream->stored.data, stream->stored.size, stream->stored_at};
        const blitref_inflated result = blitref_inflate(stream->inflater, &in, &out);
        if (result == BLITREF_INFLATED_NO_MEMORY)
            return blitref_fail_memory(err);
        if (result == BLITREF_INFLATED_DAMAGED)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "the %s data is damaged",
                                blitref_compression_name(stream->container));
        if (in.at > stream->stored_at || out.at > 0)
            stream->cut = result != BLITREF_INFLATED_WHOLE;
        stream->stored_at = in.at;
    }
    stream->piece.size = out.at;
    return BLITREF_OK;
}

blitref_status blitref_stream_next(blitref_stream *stream, blitref_error *err) {
    stream->piece.size = 0;
    const blitref_status status = stream->inflater ? next_inflated(stream, err) : next_block(stream, err);
    if (status != BLITREF_OK)
        stream->piece.size = 0;
    return status;
}
