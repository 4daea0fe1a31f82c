/* IPFB archives: an index of hashes, and entries in numbered parts. */
#include "formats/sylpheed/archive.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/sylpheed/format.h"
#include "formats/sylpheed/magic.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    INDEX_HEADER_BYTES = 16,
    SLOT_BYTES = 12,
    PART_SHIFT = 28,
    DEFLATE_BEST_RATIO = 1032,
};

static int compare_slots(const void *left, const void *right) {
    const blitref_slot *a = left, *b = right;
    return a->hash != b->hash ? (a->hash > b->hash ? 1 : -1) : (a->index > b->index) - (a->index < b->index);
}

void blitref_slots_sort(blitref_slot *slots, size_t count) {
    qsort(slots, count, sizeof *slots, compare_slots);
}

const blitref_slot *blitref_slots_find(const blitref_slot *slots, size_t count, uint32_t hash) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (slots[middle].hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && slots[low].hash == hash ? &slots[low] : NULL;
}

blitref_status blitref_index_read(const uint8_t *data, size_t size, blitref_archive *archive,
                                  blitref_error *err) {
    if (!blitref_is_archive(data, size))
        return blitref_fail_magic(err, "an archive's index");
    blitref_reader r = {data, size, BLITREF_MAGIC_BYTES, .big_endian = true};
    const size_t stated = blitref_read_u32(&r);
    blitref_take(&r, INDEX_HEADER_BYTES - r.pos);
    BLITREF_TRY(blitref_reader_check(&r, "the header", err));
    const size_t room = blitref_remaining(&r) / SLOT_BYTES + 1;
    archive->slots = calloc(room, sizeof *archive->slots);
    archive->by_hash = calloc(room, sizeof *archive->by_hash);
    archive->base.names = calloc(room, sizeof *archive->base.names);
    if (!archive->slots || !archive->by_hash || !archive->base.names)
        return blitref_fail_memory(err);
    for (; archive->base.count < stated; archive->base.count++) {
        blitref_slot *slot = &archive->slots[archive->base.count];
        slot->index = (uint32_t)archive->base.count;
        slot->hash = blitref_read_u32(&r);
        if (slot->hash == 0 && !r.overrun)
            break;
        slot->location = blitref_read_u32(&r);
        slot->size = blitref_read_u32(&r);
        const blitref_status status = blitref_reader_check(&r, "the index", err);
        BLITREF_TRY(blitref_locate(err, status, "entry %zu of %zu", archive->base.count, stated));
    }
    memcpy(archive->by_hash, archive->slots, archive->base.count * sizeof *archive->slots);
    blitref_slots_sort(archive->by_hash, archive->base.count);
    return BLITREF_OK;
}

static blitref_status find_parts(blitref_archive *archive, blitref_error *err) {
    const char *file = blitref_path_name(archive->base.path), *dot = strrchr(file, '.');
    const int stem = (int)(dot ? (size_t)(dot - file) : strlen(file));
    for (size_t i = 0; i < archive->base.count; i++) {
        const uint32_t part = archive->slots[i].location >> PART_SHIFT;
        if (archive->parts[part])
            continue;
        char *name = blitref_format("%.*s.p%02" PRIu32, stem, file, part);
        const blitref_status status =
            name ? blitref_path_resolve(archive->base.path, name, &archive->parts[part], err)
                 : blitref_fail_memory(err);
        free(name);
        BLITREF_TRY(status);
    }
    return BLITREF_OK;
}

static blitref_status open_archive(const char *path, blitref_archive *archive, blitref_error *err) {
    archive->base = (blitref_container){&blitref_sylpheed_container, strdup(path), .parts = archive->parts,
                                        .part_count = BLITREF_MAX_PARTS};
    if (!archive->base.path)
        return blitref_fail_memory(err);
    blitref_buffer index;
    blitref_status status =
        blitref_file_read(path, INDEX_HEADER_BYTES + (size_t)SLOT_BYTES * BLITREF_MAX_ENTRIES, &index, err);
    if (status == BLITREF_ERR_LIMIT)
        return blitref_fail(err, status, "%s: larger than an index of the limit of %d entries", path,
                            BLITREF_MAX_ENTRIES);
    BLITREF_TRY(status);
    status = blitref_index_read((const uint8_t *)index.data, index.size, archive, err);
    free(index.data);
    BLITREF_TRY(blitref_locate(err, status, "%s", path));
    return find_parts(archive, err);
}

blitref_status blitref_archive_open(const char *path, blitref_archive **archive, blitref_error *err) {
    *archive = calloc(1, sizeof **archive);
    const blitref_status status = *archive ? open_archive(path, *archive, err) : blitref_fail_memory(err);
    if (status != BLITREF_OK) {
        blitref_archive_free(*archive);
        *archive = NULL;
    }
    return status;
}

void blitref_archive_free(blitref_archive *archive) {
    if (!archive)
        return;
    for (size_t i = 0; i < BLITREF_MAX_PARTS; i++)
        free(archive->parts[i]);
    for (size_t i = 0; i < archive->base.count; i++)
        free(archive->base.names[i]);
    free(archive->base.names);
    free(archive->slots);
    free(archive->by_hash);
    free(archive->base.path);
    free(archive);
}

size_t blitref_archive_count(const blitref_archive *archive) {
    return archive->base.count;
}

static blitref_status inflate_into(const blitref_reader *r, const blitref_entry *content,
                                   blitref_error *err) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return blitref_fail_memory(err);
    const enum libdeflate_result result = libdeflate_zlib_decompress(
        inflater, r->data + r->pos, blitref_remaining(r), content->data, content->size, NULL);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_BAD_DATA)
        return blitref_fail_at(err, r->pos, "%s", "the zlib stream is damaged or cut off");
    if (result != LIBDEFLATE_SUCCESS)
        return blitref_fail_at(err, 2, "the zlib stream does not unpack to the stated %zu bytes",
                               content->size);
    return BLITREF_OK;
}

blitref_status blitref_entry_unpack(blitref_entry *entry, blitref_error *err) {
    if (entry->size < 2 || memcmp(entry->data, "Z1", 2) != 0)
        return BLITREF_OK;
    blitref_reader r = {entry->data, entry->size, 2, .big_endian = true};
    blitref_entry content = {.size = blitref_read_u32(&r)};
    const uint32_t checksum = blitref_read_u32(&r);
    BLITREF_TRY(blitref_reader_check(&r, "the Z1 header", err));
    if (content.size > BLITREF_MAX_FILE_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "byte 2: it unpacks to %zu bytes; the limit is %d MiB",
                            content.size, BLITREF_MAX_FILE_BYTES >> 20);
    if (content.size / DEFLATE_BEST_RATIO > blitref_remaining(&r))
        return blitref_fail_at(err, 2, "%zu bytes cannot unpack to the stated %zu", blitref_remaining(&r),
                               content.size);
    content.data = malloc(content.size + 1);
    const blitref_status status = content.data ? inflate_into(&r, &content, err) : blitref_fail_memory(err);
    if (status != BLITREF_OK) {
        free(content.data);
        return status;
    }
    content.wrong_checksum = libdeflate_adler32(1, content.data, content.size) != checksum;
    free(entry->data);
    *entry = content;
    return BLITREF_OK;
}

static blitref_status read_stored(FILE *stream, const char *part, size_t offset, blitref_entry *entry,
                                  blitref_error *err) {
    struct stat info;
    if (fstat(fileno(stream), &info) != 0)
        return blitref_fail_errno(err, part, "read");
    if ((uint64_t)offset + entry->size > (uint64_t)info.st_size)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "%s: byte %zu: an entry of %zu bytes is cut off; the part ends at byte %" PRId64,
                            part, offset, entry->size, (int64_t)info.st_size);
    if (entry->size > BLITREF_MAX_FILE_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "%s: byte %zu: an entry of %zu bytes; the limit is %d MiB", part, offset,
                            entry->size, BLITREF_MAX_FILE_BYTES >> 20);
    entry->data = malloc(entry->size + 1);
    if (!entry->data)
        return blitref_fail_memory(err);
    if (fseeko(stream, (off_t)offset, SEEK_SET) != 0 ||
        fread(entry->data, 1, entry->size, stream) != entry->size)
        return blitref_fail_errno(err, part, "read");
    const blitref_status status = blitref_entry_unpack(entry, err);
    return blitref_locate(err, status, "%s (from byte %zu)", blitref_path_name(part), offset);
}

blitref_status blitref_archive_read(const blitref_archive *archive, size_t index, blitref_entry *entry,
                                    blitref_error *err) {
    *entry = (blitref_entry){0};
    if (index >= archive->base.count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "there is no entry %zu among %zu, numbered from 0",
                            index, archive->base.count);
    const blitref_slot *slot = &archive->slots[index];
    const char *part = archive->parts[slot->location >> PART_SHIFT];
    FILE *stream = fopen(part, "rb");
    if (!stream)
        return blitref_fail_errno(err, part, "open");
    entry->size = slot->size;
    const blitref_status status =
        read_stored(stream, part, slot->location & ((1U << PART_SHIFT) - 1), entry, err);
    fclose(stream);
    if (status != BLITREF_OK)
        blitref_entry_free(entry);
    return status;
}
