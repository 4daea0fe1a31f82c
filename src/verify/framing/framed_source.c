#include "verify/framing/framed_source.h"

#include "base/array.h"
#include "verify/framing/screen.h"
#include "verify/motion/blocks.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HELD_BYTES = 256 << 20,
    MOST_HELD = 1024,
    MOST_TRIES = 12,
    PICTURES_FOR_A_WINDOW = 27,
    LOSSY_BLACK = 24
};

typedef struct rows {
    const uint8_t *data;
    ptrdiff_t stride;
    size_t bytes, count;
} rows;

static blitref_status copy_frame(blitref_held_frame *frame, blitref_error *err) {
    blitref_image *image = &frame->stored.frame.image;
    blitref_stored_plane *planes = frame->stored.planes;
    const bool planar = frame->stored.coding.matrix != 0;
    rows parts[3] = {{image->pixels, blitref_image_stride(image),
                      (size_t)image->width * blitref_pixel_bytes(image->format), (size_t)image->height}};
    size_t size = 0;
    for (size_t i = 0; i < 3; i++) {
        if (planar)
            parts[i] = (rows){planes[i].data, planes[i].stride,
                              ((size_t)(image->width - 1) >> planes[i].shift_x) + 1,
                              ((size_t)(image->height - 1) >> planes[i].shift_y) + 1};
        size += parts[i].bytes * parts[i].count;
    }
    if (size > frame->capacity) {
        free(frame->bytes);
        frame->capacity = (frame->bytes = malloc(size)) ? size : 0;
    }
    if (!frame->bytes)
        return blitref_fail_memory(err);
    uint8_t *to = frame->bytes;
    *image = (blitref_image){planar ? NULL : to, image->width, image->height, 0, image->format};
    for (size_t i = 0; i < 3; i++) {
        planes[i].data = planar ? to : NULL;
        planes[i].stride = (ptrdiff_t)parts[i].bytes;
        for (size_t y = 0; y < parts[i].count; y++, to += parts[i].bytes)
            memcpy(to, parts[i].data + (ptrdiff_t)y * parts[i].stride, parts[i].bytes);
    }
    return BLITREF_OK;
}

static blitref_status read_frame(blitref_framed_source *framed, blitref_held_frame *frame,
                                 blitref_error *err) {
    blitref_stored_frame *stored = &frame->stored;
    BLITREF_TRY(blitref_source_next(framed->source, stored, err));
    if (!stored->frame.image.width)
        return BLITREF_OK;
    const uint64_t hash = blitref_frame_hash(stored, blitref_image_box(&stored->frame.image));
    frame->same = framed->started && hash == framed->hash;
    framed->started = true;
    framed->hash = hash;
    if (frame->same)
        return BLITREF_OK;
    if (!stored->coding.matrix)
        BLITREF_TRY(blitref_source_pixels(framed->source, stored, err));
    return copy_frame(frame, err);
}

/* A framing that some frames gave, and the clearest of them. */
typedef struct vote {
    blitref_capture_traits traits;
    double weight, clearest_weight;
    size_t clearest;
} vote;

typedef struct search {
    blitref_framed_source *framed;
    blitref_source_info info;
    blitref_capture_desc desc;
    blitref_references references;
    blitref_picture picture; /* the frame at hand... */
    size_t converted;        /* ...which is this one of those held */
    vote votes[MOST_TRIES];
    size_t vote_count;
    bool settled;
    blitref_error refusal;
} search;

/* A frame that is dim or plain places the screen less surely than one that shows it all. The whole picture,
 * or a screen that fills the space between its bars, is settled by one clear frame. Anything else waits for
 * more. */
static void count_vote(search *s, const blitref_framing *framing, size_t index, size_t pictures) {
    const blitref_capture_traits *traits = &framing->traits;
    const blitref_resemblance seen = framing->resemblance;
    vote *v = s->votes;
    while (v < s->votes + s->vote_count &&
           memcmp(&v->traits.viewport, &traits->viewport, sizeof traits->viewport) != 0)
        v++;
    s->vote_count += v == s->votes + s->vote_count;
    const double weight = pow(seen.correlation, 8) * fmin(seen.contrast, 1);
    *v = weight >= v->clearest_weight ? (vote){*traits, v->weight, weight, index} : *v;
    v->weight += weight;
    const bool plain = !traits->window && !traits->reshaped && !traits->assumed;
    s->settled = seen.correlation * fmin(2 * seen.contrast, 1) >= BLITREF_SAME_PICTURE &&
                 (plain || pictures >= PICTURES_FOR_A_WINDOW || s->references.count == 0);
    v->weight += s->settled && plain ? MOST_TRIES : 0;
}

static blitref_status convert(search *s, size_t index, blitref_error *err) {
    const blitref_image *image = &s->picture.image;
    s->converted = index;
    return blitref_screen_of_frame(&s->framed->held[index].stored, blitref_image_box(image), image, err);
}

static blitref_status try_frame(search *s, size_t index, size_t pictures, blitref_error *err) {
    BLITREF_TRY(convert(s, index, err));
    blitref_framing framing;
    const blitref_status status =
        blitref_find_viewport(&s->desc, &s->references, s->info.pixel_aspect, &framing, &s->refusal);
    if (status == BLITREF_ERR_FORMAT)
        return BLITREF_OK;
    if (status != BLITREF_OK)
        return blitref_fail(err, status, "%s", s->refusal.message);
    count_vote(s, &framing, index, pictures);
    return BLITREF_OK;
}

/* Tries frames that lie ever further apart, and the last that there is room for. */
static blitref_status hold_back(search *s, blitref_error *err) {
    blitref_framed_source *framed = s->framed;
    size_t bytes = 0, pictures = 0, due = 1, untried = SIZE_MAX;
    while (!s->settled && bytes < HELD_BYTES && framed->count < MOST_HELD) {
        BLITREF_TRY(BLITREF_RESERVE(framed->held, framed->capacity, framed->count + 1, err));
        blitref_held_frame *frame = &framed->held[framed->count++];
        *frame = (blitref_held_frame){0};
        BLITREF_TRY(read_frame(framed, frame, err));
        if (!frame->stored.frame.image.width)
            break;
        bytes += frame->capacity;
        pictures += !frame->same;
        untried = frame->same ? untried : framed->count - 1;
        if (pictures < due)
            continue;
        due = 3 * pictures;
        BLITREF_TRY(try_frame(s, untried, pictures, err));
        untried = SIZE_MAX;
    }
    if (pictures == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "it has been read to its end");
    if (untried != SIZE_MAX)
        BLITREF_TRY(try_frame(s, untried, pictures, err));
    const vote *best = s->votes;
    for (size_t i = 1; i < s->vote_count; i++)
        best = s->votes[i].weight >= best->weight ? &s->votes[i] : best;
    framed->traits = best->traits;
    if (s->vote_count == 0)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "%s", s->refusal.message);
    return best->clearest == s->converted ? BLITREF_OK : convert(s, best->clearest, err);
}

static blitref_status settle(search *s, const blitref_scene *scene, const blitref_engine *engine,
                             blitref_error *err) {
    BLITREF_TRY(blitref_image_create(s->info.width, s->info.height, BLITREF_RGBA, &s->picture.image, err));
    if (blitref_viewport_in_doubt(&s->desc, s->info.width, s->info.height))
        BLITREF_TRY(blitref_references_of_scene(&s->references, scene, NULL, engine, err));
    return hold_back(s, err);
}

blitref_status blitref_framed_source_open(blitref_framed_source *framed, blitref_source *source,
                                          const blitref_scene *scene, const blitref_capture_options *options,
                                          const blitref_engine *engine, blitref_error *err) {
    *framed = (blitref_framed_source){source};
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    search s = {framed, blitref_source_describe(source)};
    s.desc = (blitref_capture_desc){&s.picture, desc.width, desc.height, .options = *options,
                                    .noise = s.info.lossy ? LOSSY_BLACK : 0};
    s.info.pixel_aspect = s.info.pixel_aspect > 0 ? s.info.pixel_aspect : 1;
    const blitref_status status = settle(&s, scene, engine, err);
    framed->clearest = s.picture.image;
    free(s.references.thumbnails);
    /* The source names itself in its own errors. */
    const bool own = status == BLITREF_ERR_ARGUMENT || (status == BLITREF_ERR_FORMAT && s.refusal.message[0]);
    return own ? blitref_locate(err, status, "%s", blitref_source_name(source)) : status;
}

void blitref_framed_source_free(blitref_framed_source *framed) {
    for (size_t i = 0; i < framed->count; i++)
        free(framed->held[i].bytes);
    free(framed->held);
    blitref_image_free(&framed->clearest);
}

blitref_status blitref_framed_source_next(blitref_framed_source *framed, blitref_held_frame *frame,
                                          blitref_error *err) {
    if (framed->next == framed->count)
        return read_frame(framed, frame, err);
    free(frame->bytes);
    *frame = framed->held[framed->next];
    framed->held[framed->next++].bytes = NULL;
    return BLITREF_OK;
}
