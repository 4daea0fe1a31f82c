/* DirectDraw's surfaces, palettes, Blt and Flip, and the making of a Direct3D 7 device. */
#include "formats/trace/direct3d/device.h"

#include "scene/direct3d/texels.h"

enum { HAS_BACK_BUFFERS = 0x20, HAS_PIXEL_FORMAT = 0x1000, HAS_SOURCE_KEY = 0x10000, HAS_OWN_MEMORY = 0x800 };
enum { CAPS_PRIMARY = 0x200, CAPS_3D_TARGET = 0x2000, CAPS_DEPTH = 0x20000, CAPS_MIPMAP = 0x400000 };
enum {
    PIXELS_ALPHA = 1,
    PIXELS_FOURCC = 4,
    PIXELS_4 = 8,
    PIXELS_8 = 0x20,
    PIXELS_RGB = 0x40,
    PIXELS_1 = 0x800,
    PIXELS_2 = 0x1000
};
enum { BLT_FILL = 0x400, BLT_SOURCE_KEY = 0x8000, BLT_DEPTH_FILL = 0x2000000, BLT_TIMING = 0x9000200 };
enum { FAST_SOURCE_KEY = 1, FAST_TARGET_KEY = 2, KEY_SOURCE_BLT = 8, PALETTE_ALPHA = 0x400 };
enum { X8R8G8B8 = 22, R8G8B8 = 20, R5G6B5 = 23, P8 = 41 };

static void set_mode(blitref_d3d *d, const blitref_call *call) {
    const blitref_value *desc = blitref_arg(call, 1);
    const bool told = desc->kind == BLITREF_VALUE_LIST;
    d->mode[0] = told ? (int32_t)blitref_member_u32(desc, "dwWidth") : blitref_arg_i32(call, 1);
    d->mode[1] = told ? (int32_t)blitref_member_u32(desc, "dwHeight") : blitref_arg_i32(call, 2);
    d->mode[2] = told ? (int32_t)blitref_member_u32(blitref_member(desc, "ddpfPixelFormat"), "dwRGBBitCount")
                      : blitref_arg_i32(call, 3);
}

static void set_key(d3d_resource *resource, const blitref_value *key) {
    const uint32_t low = blitref_member_u32(key, "dwColorSpaceLowValue");
    const uint32_t bits = resource->format.bits < 32 ? (1U << resource->format.bits) - 1 : UINT32_MAX;
    resource->key = (blitref_color_key){key->kind != BLITREF_VALUE_LIST ? BLITREF_KEY_NONE
                                        : resource->format.index_bits   ? BLITREF_KEY_INDEX
                                                                        : BLITREF_KEY_RAW,
                                        low & bits};
    blitref_d3d_forget(resource,
                       resource->drawn ? "a key on a surface that was drawn into" : resource->doubt);
}

static blitref_texel_format format_of(const blitref_value *given) {
    static const char *const masks[] = {"dwRBitMask", "dwGBitMask", "dwBBitMask", "dwRGBAlphaBitMask"};
    const uint32_t flags = blitref_member_u32(given, "dwFlags");
    blitref_texel_format format = {blitref_member_u32(given, "dwRGBBitCount"), flags & PIXELS_8   ? 8
                                                                               : flags & PIXELS_4 ? 4
                                                                               : flags & PIXELS_2 ? 2
                                                                               : flags & PIXELS_1 ? 1
                                                                                                  : 0};
    for (size_t i = 0; !format.index_bits && i < (flags & PIXELS_ALPHA ? 4 : 3); i++)
        format.masks[i] = blitref_member_u32(given, masks[i]);
    const bool sound =
        (flags & PIXELS_RGB || format.index_bits) && blitref_texel_format_check(&format, NULL) == BLITREF_OK;
    return sound ? format : (blitref_texel_format){0};
}

static d3d_object *new_surface(blitref_d3d *d, const blitref_value *desc, uint32_t caps) {
    const uint32_t flags = blitref_member_u32(desc, "dwFlags");
    const blitref_value *pixels = blitref_member(desc, "ddpfPixelFormat");
    const int32_t depth = d->mode[2];
    const uint32_t format = flags & HAS_PIXEL_FORMAT ? (blitref_member_u32(pixels, "dwFlags") & PIXELS_FOURCC
                                                            ? blitref_member_u32(pixels, "dwFourCC")
                                                            : 0)
                            : depth == 8             ? P8
                            : depth == 16            ? R5G6B5
                            : depth == 24            ? R8G8B8
                                                     : X8R8G8B8;
    const int64_t width = caps & CAPS_PRIMARY ? d->mode[0] : (int64_t)blitref_member_u32(desc, "dwWidth"),
                  height = caps & CAPS_PRIMARY ? d->mode[1] : (int64_t)blitref_member_u32(desc, "dwHeight");
    d3d_resource *resource = width && height ? blitref_d3d_new_resource(d, width, height, format) : NULL;
    if (resource) {
        resource->format = format ? resource->format : format_of(pixels);
        resource->is_screen = caps & (CAPS_PRIMARY | CAPS_3D_TARGET);
        resource->doubt = flags & HAS_OWN_MEMORY ? "a surface in the program's own memory" : NULL;
        if (flags & HAS_SOURCE_KEY)
            set_key(resource, blitref_member(desc, "ddckCKSrcBlt"));
        const uint32_t levels = caps & CAPS_MIPMAP ? blitref_member_u32(desc, "dwMipMapCount") : 1;
        while ((resource->width | resource->height) >> resource->level_count &&
               (uint32_t)resource->level_count != levels)
            resource->level_count++;
    }
    return blitref_d3d_new_object(d, resource);
}

static void create_surface(blitref_d3d *d, const blitref_call *call) {
    const blitref_value *desc = blitref_arg(call, 1);
    const uint32_t caps = blitref_member_u32(blitref_member(desc, "ddsCaps"), "dwCaps");
    d3d_object *surface = blitref_d3d_hand_out(d, blitref_arg(call, 2), new_surface(d, desc, caps));
    if (!surface)
        return;
    surface->is_primary = caps & CAPS_PRIMARY;
    surface->has_depth = caps & CAPS_DEPTH;
    if (blitref_member_u32(desc, "dwFlags") & HAS_BACK_BUFFERS) {
        surface->back = new_surface(d, desc, caps);
        surface->has_third = blitref_member_u32(desc, "dwBackBufferCount") > 1;
    }
}

static void get_attached(blitref_d3d *d, const blitref_call *call) {
    const d3d_object *surface = blitref_d3d_object(d, call, 0);
    const uint32_t caps = blitref_member_u32(blitref_arg(call, 1), "dwCaps");
    const bool mipmap = surface && surface->resource && surface->level + 1 < surface->resource->level_count;
    d3d_object *found = surface && surface->back && !(caps & CAPS_DEPTH)
                            ? blitref_hold(surface->back)
                            : blitref_d3d_new_object(d, mipmap ? blitref_hold(surface->resource) : NULL);
    if (found && mipmap && !surface->back)
        found->level = surface->level + 1;
    blitref_d3d_hand_out(d, blitref_arg(call, 2), found);
}

static void attach(blitref_d3d *d, const blitref_call *call) {
    d3d_object *surface = blitref_d3d_object(d, call, 0), *other = blitref_d3d_object(d, call, 1);
    if (!surface || !other || !other->has_depth)
        blitref_d3d_give_up(d, call);
    else
        surface->has_depth = true;
    d->has_depth |= surface == d->target;
}

static void set_color_key(blitref_d3d *d, const blitref_call *call) {
    d3d_resource *resource = blitref_d3d_resource(d, call, 0);
    if (resource && blitref_arg_u32(call, 1) & KEY_SOURCE_BLT)
        set_key(resource, blitref_arg(call, 2));
}

void blitref_d3d_read_palette(d3d_palette *palette, uint32_t first, const blitref_value *entries) {
    for (uint32_t i = 0;
         entries->kind == BLITREF_VALUE_LIST && i < entries->count && first + (uint64_t)i < 256; i++) {
        const blitref_value *entry = &entries->items[i];
        palette->entries[first + i] = (blitref_color){
            (uint8_t)blitref_member_u32(entry, "peRed"), (uint8_t)blitref_member_u32(entry, "peGreen"),
            (uint8_t)blitref_member_u32(entry, "peBlue"), (uint8_t)blitref_member_u32(entry, "peFlags")};
        palette->known[first + i] = true;
    }
}

static void set_entries(blitref_d3d *d, const blitref_call *call) {
    const bool creates = blitref_d3d_is(call, "CreatePalette");
    d3d_object *palette = creates
                              ? blitref_d3d_hand_out(d, blitref_arg(call, 3), blitref_d3d_new_object(d, NULL))
                              : blitref_d3d_object(d, call, 0);
    if (!palette || !blitref_block_own(&d->replay->heap, &palette->entries, sizeof *palette->entries))
        return;
    palette->entries->has_alpha |= creates && blitref_arg_u32(call, 1) & PALETTE_ALPHA;
    blitref_d3d_read_palette(palette->entries, creates ? 0 : blitref_arg_u32(call, 2),
                             blitref_arg(call, creates ? 2 : 4));
}

static void set_palette(blitref_d3d *d, const blitref_call *call) {
    d3d_object *surface = blitref_d3d_object(d, call, 0), *palette = blitref_d3d_object(d, call, 1);
    if (surface && !surface->entries && (!palette || (palette->entries && !palette->palette)))
        blitref_replace(&surface->palette, blitref_hold(palette));
}

/* The two surfaces change their contents, and keep their places. */
static void flip(blitref_d3d *d, const blitref_call *call) {
    d3d_object *front = blitref_d3d_object(d, call, 0);
    if (front && front->back) {
        d3d_resource *shown = front->back->resource;
        front->back->resource = front->resource;
        front->resource = shown;
    }
    blitref_d3d_present(d, front);
    if (front && front->back && front->back->resource && front->has_third)
        blitref_d3d_forget(front->back->resource,
                           "what a third buffer holds before it is cleared or covered");
}

static void blt(blitref_d3d *d, const blitref_call *call) {
    const bool fast = blitref_d3d_is(call, "BltFast");
    const uint32_t flags = blitref_arg_u32(call, fast ? 5 : 4);
    d3d_copy copy = {blitref_d3d_object(d, call, fast ? 3 : 2), blitref_d3d_object(d, call, 0),
                     .keyed = flags & (fast ? FAST_SOURCE_KEY : BLT_SOURCE_KEY)};
    copy.source = blitref_d3d_rect(blitref_arg(call, fast ? 4 : 3), blitref_d3d_whole(copy.from));
    copy.target = fast ? (blitref_box){(int16_t)blitref_arg_u32(call, 1), (int16_t)blitref_arg_u32(call, 2),
                                       copy.source.width, copy.source.height}
                       : blitref_d3d_rect(blitref_arg(call, 1), blitref_d3d_whole(copy.to));
    if (!copy.to || (!fast && flags & BLT_DEPTH_FILL))
        return;
    /* A program with no flipping chain presents by copying all of a surface to the desktop. */
    if (copy.to->is_primary && !copy.to->back && copy.from && !copy.keyed &&
        blitref_box_contains(copy.source, blitref_d3d_whole(copy.from)))
        blitref_d3d_present(d, &(d3d_object){copy.from->resource, .palette = copy.to->palette});
    else if (!fast && flags & BLT_FILL && copy.to->resource)
        blitref_d3d_fill(d, copy.to, copy.target, blitref_member_u32(blitref_arg(call, 5), "dwFillColor"));
    else if (fast ? flags & FAST_TARGET_KEY : flags & ~(uint32_t)(BLT_TIMING | BLT_SOURCE_KEY))
        blitref_d3d_copy(d, &(d3d_copy){NULL, copy.to, .target = copy.target});
    else
        blitref_d3d_copy(d, &copy);
}

static void create_device(blitref_d3d *d, const blitref_call *call) {
    blitref_replace(&d->target, blitref_hold(blitref_d3d_object(d, call, 2)));
    d->api = BLITREF_DX7;
    d->has_depth = d->target && d->target->has_depth;
    blitref_d3d_reset_state(d);
}

static void load(blitref_d3d *d, const blitref_call *call) {
    d3d_object *to = blitref_d3d_object(d, call, 1), *from = blitref_d3d_object(d, call, 3);
    if (blitref_arg(call, 4)->kind == BLITREF_VALUE_LIST && to && to->resource)
        blitref_d3d_forget(to->resource, "a Load of part of a texture");
    else
        blitref_d3d_copy_levels(d, from, to);
}

const d3d_method blitref_d3d_directdraw_methods[] = {
    {"IDirectDraw*", "SetDisplayMode GetDisplayMode", set_mode},
    {"IDirectDraw*", "CreateSurface", create_surface},
    {"IDirectDraw*", "GetAttachedSurface", get_attached},
    {"IDirectDraw*", "AddAttachedSurface", attach},
    {"IDirectDraw*", "SetColorKey", set_color_key},
    {"IDirectDraw*", "CreatePalette SetEntries", set_entries},
    {"IDirectDraw*", "SetPalette", set_palette},
    {"IDirectDraw*", "Flip", flip},
    {"IDirectDraw*", "Blt BltFast", blt},
    {"IDirect3D7*", "CreateDevice", create_device},
    {"IDirect3DDevice7*", "Load", load},
    {0}};
