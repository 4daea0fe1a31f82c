/* Direct3D 8 and 9: the device, its surfaces, and what is done to them without drawing. */
#include "formats/trace/direct3d/device.h"

#include "base/image.h"

enum {
    SWAP_COPY = 3,
    AUTOMATIC_MIPMAPS = 0x400,
    X8R8G8B8 = 22,
    INDEX32 = 102,
    CLEAR_TARGET = 1,
    CLEAR_DEPTH = 2,
    LINEAR = 2
};

static const char undefined_content[] = "what a back buffer holds before it is cleared or covered";

static void start_device(blitref_d3d *d, const blitref_call *call) {
    const blitref_value *asked = blitref_d3d_parameter(call, "pPresentationParameters");
    const uint32_t width = blitref_member_u32(asked, "BackBufferWidth"),
                   height = blitref_member_u32(asked, "BackBufferHeight"),
                   format = blitref_member_u32(asked, "BackBufferFormat");
    d->api = strstr(call->signature->name, "8::") ? BLITREF_D3D8 : BLITREF_D3D9;
    d3d_resource *back =
        width && height ? blitref_d3d_new_resource(d, width, height, format ? format : X8R8G8B8) : NULL;
    if (back) {
        back->is_screen = true;
        back->multisampled = blitref_member_u32(asked, "MultiSampleType") != 0;
        back->doubt = undefined_content;
    }
    blitref_replace(&d->back_buffer, blitref_d3d_new_object(d, back));
    blitref_replace(&d->target, blitref_hold(d->back_buffer));
    d->has_depth = blitref_member_u32(asked, "EnableAutoDepthStencil");
    d->keeps_back_buffer = blitref_member_u32(asked, "SwapEffect") >= SWAP_COPY &&
                           blitref_member_u32(asked, "SwapEffect") <= SWAP_COPY + (d->api == BLITREF_D3D8);
    blitref_d3d_reset_state(d);
}

static void present(blitref_d3d *d, const blitref_call *call) {
    if (blitref_arg(call, 1)->kind == BLITREF_VALUE_LIST)
        blitref_d3d_give_up(d, call);
    blitref_d3d_present(d, d->back_buffer);
    if (!d->keeps_back_buffer && d->back_buffer && d->back_buffer->resource)
        blitref_d3d_forget(d->back_buffer->resource, undefined_content);
}

static const blitref_value *result_of(const blitref_call *call) {
    return blitref_d3d_parameter(call, "pp* lplp*");
}

static void create_surface(blitref_d3d *d, const blitref_call *call) {
    const bool flat = !blitref_d3d_is(call, "CreateCubeTexture CreateVolumeTexture");
    d3d_resource *resource =
        blitref_d3d_new_resource(d, flat ? blitref_arg_u32(call, 1) : 1, flat ? blitref_arg_u32(call, 2) : 1,
                                 flat ? (uint32_t)blitref_integer(blitref_d3d_parameter(call, "Format")) : 0);
    if (resource && blitref_d3d_is(call, "CreateTexture")) {
        resource->generates_mipmaps = blitref_arg_u32(call, 4) & AUTOMATIC_MIPMAPS;
        while (!resource->generates_mipmaps &&
               (resource->width | resource->height) >> resource->level_count &&
               (uint32_t)resource->level_count != blitref_arg_u32(call, 3))
            resource->level_count++;
    }
    if (resource)
        resource->multisampled = blitref_integer(blitref_d3d_parameter(call, "MultiSample")) != 0;
    blitref_d3d_hand_out(d, result_of(call), blitref_d3d_new_object(d, resource));
}

static void create_buffer(blitref_d3d *d, const blitref_call *call) {
    d3d_resource *resource = blitref_d3d_new_resource(d, 0, 0, 0);
    d3d_object *buffer = blitref_d3d_hand_out(d, result_of(call), blitref_d3d_new_object(d, resource));
    if (!buffer || !resource)
        return;
    const blitref_value *old = blitref_arg(call, 1); /* Direct3D 7 describes it in a struct */
    buffer->layout = blitref_d3d_fvf_layout(blitref_member_u32(old, "dwFVF"));
    resource->size = old->kind == BLITREF_VALUE_LIST
                         ? buffer->layout.stride * blitref_member_u32(old, "dwNumVertices")
                         : blitref_arg_u32(call, 1);
    resource->format.bits = blitref_arg_u32(call, 3) == INDEX32 ? 32 : 16;
}

static void get_surface(blitref_d3d *d, const blitref_call *call) {
    d3d_resource *texture = blitref_d3d_resource(d, call, 0);
    d3d_object *surface = blitref_d3d_is(call, "GetBackBuffer") ? blitref_hold(d->back_buffer)
                          : blitref_d3d_is(call, "GetRenderTarget")
                              ? blitref_hold(d->target)
                              : blitref_d3d_new_object(d, blitref_hold(texture));
    if (surface && texture && blitref_d3d_is(call, "GetSurfaceLevel"))
        surface->level = blitref_clamp(blitref_arg_u32(call, 1), 0, texture->level_count - 1);
    blitref_d3d_hand_out(d, result_of(call), surface);
}

static void set_target(blitref_d3d *d, const blitref_call *call) {
    const bool indexed = d->api == BLITREF_D3D9;
    d3d_object *target = blitref_d3d_object(d, call, 1 + indexed);
    if (blitref_d3d_is(call, "SetDepthStencilSurface")) {
        d->has_depth = blitref_arg_handle(call, 1) != 0;
        return;
    }
    if ((indexed && blitref_arg_u32(call, 1)) || !target) {
        if (blitref_arg_handle(call, 1 + indexed))
            blitref_d3d_give_up(d, call);
        return;
    }
    d->has_depth = d->api == BLITREF_D3D8  ? blitref_arg_handle(call, 2) != 0
                   : d->api == BLITREF_DX7 ? target->has_depth
                                           : d->has_depth;
    d3d_resource *resource = target->resource;
    /* The depth buffer has served another target meanwhile. */
    if (d->has_depth && d->target && resource && resource != d->target->resource && resource->drawn &&
        blitref_traced_image_edit(d->replay, &resource->image))
        resource->image->depths.unknown = BLITREF_EVERYWHERE;
    blitref_replace(&d->target, blitref_hold(target));
    if (d->api != BLITREF_DX7)
        blitref_d3d_cover_target(d);
}

static void clear(blitref_d3d *d, const blitref_call *call) {
    blitref_traced_image **target = blitref_d3d_draw_into(d, d->target);
    const blitref_value *rects = blitref_arg(call, 2);
    const uint32_t flags = blitref_arg_u32(call, 3);
    const uint32_t count = rects->kind == BLITREF_VALUE_LIST ? rects->count : 1;
    const double depth = blitref_real(blitref_arg(call, 5));
    for (uint32_t i = 0; target && i < count; i++)
        blitref_target_clear(
            d->replay, target,
            &(blitref_clear){
                blitref_box_intersect(blitref_d3d_clip(d),
                                      blitref_d3d_rect(blitref_item(rects, i), BLITREF_EVERYWHERE)),
                flags & CLEAR_TARGET ? 0 : BLITREF_ALL_CHANNELS,
                blitref_color_from_argb(blitref_arg_u32(call, 4)), flags & CLEAR_DEPTH,
                depth >= 1  ? 1
                : depth > 0 ? (float)depth
                            : 0});
    if (target && flags & CLEAR_TARGET && blitref_d3d_number(d, AT_RENDER + RS_SRGBWRITEENABLE))
        blitref_target_doubt(d->replay, target, blitref_d3d_clip(d), "a clear under sRGB writes");
}

static void color_fill(blitref_d3d *d, const blitref_call *call) {
    blitref_traced_image **target = blitref_d3d_draw_into(d, blitref_d3d_object(d, call, 1));
    if (target)
        blitref_target_clear(d->replay, target,
                             &(blitref_clear){blitref_d3d_rect(blitref_arg(call, 2), BLITREF_EVERYWHERE), 0,
                                              blitref_color_from_argb(blitref_arg_u32(call, 3))});
}

static void copy_one(blitref_d3d *d, const blitref_call *call, const blitref_value *source,
                     const blitref_value *place) {
    d3d_copy copy = {blitref_d3d_object(d, call, 1),
                     blitref_d3d_object(d, call,
                                        call->count == 3                    ? 2
                                        : blitref_d3d_is(call, "CopyRects") ? 4
                                                                            : 3)};
    copy.source = blitref_d3d_rect(source, blitref_d3d_whole(copy.from));
    copy.target =
        (blitref_box){(int16_t)blitref_member_u32(place, "x"), (int16_t)blitref_member_u32(place, "y"),
                      copy.source.width, copy.source.height};
    if (blitref_d3d_is(call, "CopyRects") && place->kind != BLITREF_VALUE_LIST)
        copy.target = copy.source;
    if (blitref_d3d_is(call, "StretchRect")) {
        copy.target = blitref_d3d_rect(place, blitref_d3d_whole(copy.to));
        copy.filter = blitref_arg_u32(call, 5) <= LINEAR ? blitref_arg_u32(call, 5) : BLITREF_FILTER_DEFAULT;
    }
    blitref_d3d_copy(d, &copy);
}

static void copy_surface(blitref_d3d *d, const blitref_call *call) {
    const blitref_value *sources = blitref_arg(call, 2), *none = blitref_arg(call, call->count);
    if (blitref_d3d_is(call, "UpdateTexture"))
        blitref_d3d_copy_levels(d, blitref_d3d_object(d, call, 1), blitref_d3d_object(d, call, 2));
    else if (!blitref_d3d_is(call, "CopyRects"))
        copy_one(d, call, call->count == 3 ? none : sources, blitref_arg(call, 4));
    for (size_t i = 0; blitref_d3d_is(call, "CopyRects") && i < (sources->count ? sources->count : 1); i++)
        copy_one(d, call, blitref_item(sources, i), blitref_item(blitref_arg(call, 5), i));
}

static void read_screen(blitref_d3d *d, const blitref_call *call) {
    if (blitref_d3d_resource(d, call, call->count - 1))
        blitref_d3d_forget(blitref_d3d_resource(d, call, call->count - 1), "a copy of the desktop");
}

static void set_palette(blitref_d3d *d, const blitref_call *call) {
    d3d_palette *palette = blitref_handles_put(&d->replay->heap, &d->palettes, blitref_arg_u32(call, 1),
                                               blitref_block(&d->replay->heap, sizeof *palette, NULL));
    if (palette) {
        palette->has_alpha = true;
        blitref_d3d_read_palette(palette, 0, blitref_arg(call, 2));
    }
}

const d3d_method blitref_d3d_device_methods[] = {
    {"IDirect3D8* IDirect3D9* IDirect3DDevice8* IDirect3DDevice9*", "CreateDevice* Reset ResetEx",
     start_device},
    {DEVICES " IDirect3DSwapChain*", "Present*", present},
    {DEVICES,
     "CreateTexture CreateCubeTexture CreateVolumeTexture CreateRenderTarget* CreateDepthStencilSurface* "
     "CreateOffscreenPlainSurface* CreateImageSurface",
     create_surface},
    {DEVICES " IDirect3D7*", "CreateVertexBuffer CreateIndexBuffer", create_buffer},
    {"IDirect3D*", "GetBackBuffer GetRenderTarget GetSurfaceLevel GetCubeMapSurface", get_surface},
    {DEVICES, "SetRenderTarget SetDepthStencilSurface", set_target},
    {DEVICES, "Clear", clear},
    {DEVICES, "ColorFill", color_fill},
    {DEVICES, "UpdateTexture UpdateSurface StretchRect CopyRects GetRenderTargetData", copy_surface},
    {DEVICES " IDirect3DSwapChain*", "GetFrontBuffer*", read_screen},
    {DEVICES, "SetPaletteEntries", set_palette},
    {DEVICES, "CreateVertexDeclaration", blitref_d3d_declare},
    {0}};
