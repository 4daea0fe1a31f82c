/* Locks. What a program writes into locked memory comes as the tracer's own memcpy calls. */
#include "formats/trace/direct3d/device.h"

enum { READ_ONLY = 0x10 };

static void start(blitref_d3d *d, const blitref_call *call, d3d_lock lock) {
    size_t place = 0;
    while (place < MOST_LOCKS && d->locks[place].resource)
        place++;
    if (place == MOST_LOCKS) {
        blitref_d3d_give_up(d, call);
        return;
    }
    blitref_hold(lock.resource);
    d->locks[place] = lock;
}

static int32_t level_in(const d3d_object *object, const blitref_call *call) {
    return object->level +
           blitref_clamp(blitref_integer(blitref_d3d_parameter(call, "Level")), 0, BLITREF_IMAGE_LEVELS);
}

static void lock_surface(blitref_d3d *d, const blitref_call *call) {
    const d3d_object *object = blitref_d3d_object(d, call, 0);
    if (!object || !object->resource || !object->resource->width ||
        level_in(object, call) >= object->resource->level_count ||
        blitref_integer(blitref_d3d_parameter(call, "Flags dwFlags")) & READ_ONLY)
        return;
    const bool old = blitref_d3d_is(call, "Lock");
    const blitref_value *locked = blitref_d3d_parameter(call, "pLockedRect lpDDSurfaceDesc");
    const blitref_box whole = blitref_d3d_level_box(object->resource, level_in(object, call));
    start(d, call,
          (d3d_lock){object->resource, level_in(object, call),
                     (uint64_t)blitref_integer(blitref_member(locked, old ? "lpSurface" : "pBits")),
                     blitref_member_u32(locked, old ? "lPitch" : "Pitch"),
                     .box = blitref_box_intersect(
                         whole, blitref_d3d_rect(blitref_d3d_parameter(call, "pRect lpDestRect"), whole))});
}

static void lock_buffer(blitref_d3d *d, const blitref_call *call) {
    d3d_resource *resource = blitref_d3d_resource(d, call, 0);
    const uint64_t offset = (uint32_t)blitref_integer(blitref_d3d_parameter(call, "OffsetToLock"));
    if (resource && !resource->width && offset < resource->size)
        start(d, call,
              (d3d_lock){resource, 0,
                         (uint64_t)blitref_integer(blitref_d3d_parameter(call, "ppbData lplpData")),
                         resource->size - offset, offset, .written = true});
}

static void unlock(blitref_d3d *d, const blitref_call *call) {
    const d3d_object *object = blitref_d3d_object(d, call, 0);
    for (d3d_lock *lock = d->locks; object && lock < d->locks + MOST_LOCKS; lock++) {
        if (!lock->resource || lock->resource != object->resource || lock->level != level_in(object, call))
            continue;
        if (!lock->written)
            blitref_d3d_forget(lock->resource, "what was written into a surface but not recorded");
        else if (lock->resource->width && lock->level == 0)
            blitref_d3d_show_written(d, lock->resource, lock->box);
        blitref_replace(&lock->resource, NULL);
        return;
    }
}

static void write_rows(blitref_d3d *d, d3d_lock *lock, uint64_t first, const blitref_value *bytes) {
    d3d_resource *resource = lock->resource;
    const size_t pitch = blitref_d3d_row_bytes(resource, blitref_d3d_level_box(resource, lock->level).width),
                 left = blitref_d3d_row_bytes(resource, lock->box.x);
    const size_t asked = blitref_d3d_row_bytes(resource, lock->box.width),
                 width = asked < pitch - left ? asked : pitch - left;
    const int32_t top = resource->dxt ? lock->box.y / 4 : lock->box.y;
    uint8_t *texels = blitref_d3d_edit(d, resource, lock->level);
    for (int32_t row = 0; texels && row < blitref_d3d_rows(resource, lock->box.height); row++) {
        const uint64_t start = (uint64_t)row * lock->size, from = start > first ? start : first;
        const uint64_t end = start + width < first + bytes->count ? start + width : first + bytes->count;
        if (from < end)
            memcpy(texels + (size_t)(top + row) * pitch + left + (from - start),
                   bytes->bytes + (from - first), (size_t)(end - from));
    }
    lock->written = true;
}

/* The lock that starts nearest before the address. */
void blitref_d3d_write_locked(blitref_d3d *d, uint64_t address, const blitref_value *bytes) {
    d3d_lock *found = NULL;
    for (d3d_lock *lock = d->locks; bytes->kind == BLITREF_VALUE_BYTES && lock < d->locks + MOST_LOCKS;
         lock++)
        if (lock->resource &&
            address - lock->address < lock->size * (uint64_t)(lock->resource->width ? lock->box.height : 1) &&
            (!found || lock->address > found->address))
            found = lock;
    if (!found)
        return;
    const uint64_t at = address - found->address;
    if (found->resource->width)
        write_rows(d, found, at, bytes);
    else if (blitref_block_own(&d->replay->heap, &found->resource->levels[0], found->resource->size))
        memcpy(found->resource->levels[0] + found->offset + at, bytes->bytes,
               (size_t)(bytes->count < found->size - at ? bytes->count : found->size - at));
}

static void draw_by_gdi(blitref_d3d *d, const blitref_call *call) {
    if (blitref_d3d_resource(d, call, 0))
        blitref_d3d_forget(blitref_d3d_resource(d, call, 0), "what GDI drew into a surface");
}

const d3d_method blitref_d3d_lock_methods[] = {
    {"IDirect3DVertexBuffer* IDirect3DIndexBuffer*", "Lock", lock_buffer},
    {"IDirectDrawSurface* IDirect3DSurface* IDirect3DTexture* IDirect3DCubeTexture*", "Lock LockRect",
     lock_surface},
    {"IDirect*", "Unlock UnlockRect", unlock},
    {"IDirectDrawSurface* IDirect3DSurface*", "ReleaseDC", draw_by_gdi},
    {0}};
