#include "formats/source/frame_store.h"

#include "base/array.h"
#include "base/engine.h"
#include "base/image.h"
#include "formats/files/file.h"
#include "formats/source/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 16, MOST_TICKS = 1 << 20 };

static const char file_name[] = "the temporary file for its frames";

static size_t band_count(const blitref_frame_store *store) {
    return (size_t)(store->info.height + BAND_ROWS - 1) / BAND_ROWS;
}

static size_t band_bytes(const blitref_frame_store *store, size_t band) {
    return 4 * (size_t)store->info.width *
           (size_t)blitref_min(BAND_ROWS, store->info.height - (int32_t)band * BAND_ROWS);
}

static blitref_status add_frame(blitref_frame_store *store, const blitref_image *now,
                                const blitref_image *before, double seconds, blitref_error *err) {
    const size_t bands = band_count(store), index = (size_t)store->count;
    BLITREF_TRY(BLITREF_RESERVE(store->frames, store->frame_capacity, index + 1, err));
    BLITREF_TRY(BLITREF_RESERVE(store->offsets, store->offset_capacity, (index + 1) * bands, err));
    int64_t *offsets = store->offsets + index * bands;
    bool same = index > 0;
    for (size_t band = 0; band < bands; band++) {
        const size_t start = band * band_bytes(store, 0), size = band_bytes(store, band);
        if (index > 0 && memcmp(now->pixels + start, before->pixels + start, size) == 0) {
            offsets[band] = (offsets - bands)[band];
            continue;
        }
        same = false;
        offsets[band] = ftello(store->file);
        if (offsets[band] + (int64_t)size > (int64_t)BLITREF_MAX_STORED_GIB << 30)
            return blitref_fail(err, BLITREF_ERR_LIMIT,
                                "its frames take more than the limit of %d GiB; cut out the part to compare",
                                BLITREF_MAX_STORED_GIB);
        if (fwrite(now->pixels + start, size, 1, store->file) != 1)
            return blitref_fail_errno(err, file_name, "write");
    }
    store->frames[index] =
        (blitref_kept_picture){seconds, same ? store->frames[index - 1].picture : store->count};
    store->count++;
    return BLITREF_OK;
}

static blitref_status fill(blitref_frame_store *store, blitref_source *source,
                           const blitref_progress *progress, blitref_image images[2], blitref_error *err) {
    const char *name = blitref_source_name(source);
    for (size_t i = 0; i < 2; i++)
        BLITREF_TRY(
            blitref_image_create(store->info.width, store->info.height, BLITREF_RGBA, &images[i], err));
    if (!(store->file = tmpfile()))
        return blitref_locate(err, blitref_fail_errno(err, file_name, "create"), "%s", name);
    for (double start = 0;;) {
        blitref_frame frame;
        BLITREF_TRY(blitref_source_read(source, &frame, err));
        if (!frame.image.pixels)
            break;
        if (store->count == BLITREF_MAX_STORED_FRAMES)
            return blitref_fail(err, BLITREF_ERR_LIMIT,
                                "%s: more than the limit of %d frames; cut out the part to compare", name,
                                BLITREF_MAX_STORED_FRAMES);
        start = store->count ? start : frame.seconds;
        store->first_index = frame.index - store->count;
        const blitref_image *now = &images[store->count % 2];
        blitref_image_convert(now, &frame.image);
        for (size_t i = 0, count = (size_t)blitref_box_area(blitref_image_box(now)); i < count; i++)
            now->pixels[4 * i + 3] = 255;
        BLITREF_TRY(blitref_locate(
            err, add_frame(store, now, &images[!(store->count % 2)], frame.seconds - start, err), "%s",
            name));
        BLITREF_TRY(blitref_progress_report(progress, store->count, store->info.expected_frames, err));
    }
    store->info = blitref_source_describe(source);
    if (store->count == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: it has been read to its end", name);
    return fflush(store->file) == 0
               ? BLITREF_OK
               : blitref_locate(err, blitref_fail_errno(err, file_name, "write"), "%s", name);
}

blitref_status blitref_frame_store_create(blitref_source *source, const blitref_progress *progress,
                                          blitref_frame_store **store, blitref_error *err) {
    if (!(*store = calloc(1, sizeof **store)))
        return blitref_fail_memory(err);
    omp_init_lock(&(*store)->lock);
    (*store)->info = blitref_source_describe(source);
    blitref_image images[2] = {{0}};
    const blitref_status status =
        fill(*store, source, progress ? progress : &(blitref_progress){0}, images, err);
    blitref_image_free(&images[0]);
    blitref_image_free(&images[1]);
    if (status != BLITREF_OK) {
        blitref_frame_store_free(*store);
        *store = NULL;
    }
    return status;
}

void blitref_frame_store_free(blitref_frame_store *store) {
    if (!store)
        return;
    if (store->file)
        fclose(store->file);
    omp_destroy_lock(&store->lock);
    free(store->frames);
    free(store->offsets);
    free(store);
}

blitref_status blitref_frame_store_read(blitref_frame_store *store, int32_t frame, const blitref_image *image,
                                        blitref_error *err) {
    const size_t bands = band_count(store);
    bool read = true;
    omp_set_lock(&store->lock);
    for (size_t band = 0; read && band < bands; band++)
        read =
            fseeko(store->file, store->offsets[(size_t)frame * bands + band], SEEK_SET) == 0 &&
            fread(image->pixels + band * band_bytes(store, 0), band_bytes(store, band), 1, store->file) == 1;
    omp_unset_lock(&store->lock);
    return read ? BLITREF_OK : blitref_fail_errno(err, file_name, "read");
}

blitref_status blitref_frame_store_ticks(const blitref_frame_store *store, int32_t **pictures,
                                         int64_t *length, blitref_error *err) {
    const double rate = store->info.rate, last = round(store->frames[store->count - 1].seconds * rate);
    *pictures = NULL;
    if (last >= MOST_TICKS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "it lasts for more than the limit of %d frames at its rate", MOST_TICKS);
    *length = (int64_t)last + 1;
    if (!(*pictures = malloc((size_t)*length * sizeof **pictures)))
        return blitref_fail_memory(err);
    for (int32_t tick = 0, frame = 0; tick < *length; tick++) {
        while (frame + 1 < store->count && round(store->frames[frame + 1].seconds * rate) <= tick)
            frame++;
        (*pictures)[tick] = store->frames[frame].picture;
    }
    return BLITREF_OK;
}
