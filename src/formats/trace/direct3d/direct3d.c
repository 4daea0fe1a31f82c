/* Finding the method that a call names, and the objects that it is about. */
#include "formats/trace/direct3d/device.h"

/* They change no pixel that is modelled. Gamma ramps change the display, and not what a program reads back.
 */
static const char harmless[] = "Get* Enum* Check* Test* Validate* Is* AddRef Begin* End* Evict* PreLoad "
                               "Issue CreateQuery SetLight LightEnable "
                               "SetMaterial SetClipPlane SetClipStatus SetCursor* ShowCursor SetGammaRamp "
                               "SetDialogBoxMode SetSoftwareVertexProcessing "
                               "SetNPatchMode SetPriority SetPrivateData FreePrivateData "
                               "SetAutoGenFilterType GenerateMipSubLevels AddDirty* "
                               "ResourceManagerDiscardBytes SetCooperativeLevel Restore* WaitFor* "
                               "CreateClipper SetHWnd Compact Initialize PageLock "
                               "PageUnlock FlipToGDISurface SetMaximumFrameLatency SetGPUThreadPriority "
                               "Optimize ChangeUniquenessValue SetClipper "
                               "DeleteAttachedSurface LockBox UnlockBox ComputeSphereVisibility "
                               "SetVertexShaderConstantI SetVertexShaderConstantB "
                               "SetPixelShaderConstantI SetPixelShaderConstantB";

static const char *method_of(const blitref_call *call) {
    const char *colons = strstr(call->signature->name, "::");
    return colons ? colons + 2 : "";
}

bool blitref_d3d_is(const blitref_call *call, const char *names) {
    return blitref_name_among(method_of(call), names);
}

/* The first argument that has one of these names. */
const blitref_value *blitref_d3d_parameter(const blitref_call *call, const char *names) {
    size_t index = 0;
    while (index < call->count && !blitref_name_among(call->signature->members[index], names))
        index++;
    return blitref_arg(call, index);
}

d3d_object *blitref_d3d_object(const blitref_d3d *d, const blitref_call *call, size_t index) {
    return blitref_handles_get(&d->objects, blitref_arg_handle(call, index));
}

d3d_resource *blitref_d3d_resource(const blitref_d3d *d, const blitref_call *call, size_t index) {
    const d3d_object *object = blitref_d3d_object(d, call, index);
    return object ? object->resource : NULL;
}

static void destroy_object(void *block) {
    d3d_object *object = block;
    void *held[] = {object->resource, object->palette, object->back, object->entries};
    for (size_t i = 0; i < BLITREF_COUNT(held); i++)
        blitref_drop(held[i]);
    blitref_tape_free(&object->tape);
}

d3d_object *blitref_d3d_new_object(blitref_d3d *d, d3d_resource *resource) {
    d3d_object *object = blitref_block(&d->replay->heap, sizeof *object, destroy_object);
    if (object)
        object->resource = resource;
    else
        blitref_drop(resource);
    return object;
}

/* The program got the object at this address. Gives NULL if it got none. */
d3d_object *blitref_d3d_hand_out(blitref_d3d *d, const blitref_value *pointer, d3d_object *object) {
    if (blitref_integer(pointer))
        return blitref_handles_put(&d->replay->heap, &d->objects, (uint64_t)blitref_integer(pointer), object);
    blitref_drop(object);
    return NULL;
}

blitref_box blitref_d3d_rect(const blitref_value *rect, blitref_box otherwise) {
    double sides[4];
    int32_t whole[4];
    if (blitref_numbers(rect, 1, sides, 4) < 4)
        return otherwise;
    for (size_t i = 0; i < 4; i++)
        whole[i] = blitref_clamp(blitref_whole(sides[i]), -2 * BLITREF_MAX_SIDE, 2 * BLITREF_MAX_SIDE);
    return blitref_box_between(whole[0], whole[1], whole[2], whole[3]);
}

void blitref_d3d_give_up(blitref_d3d *d, const blitref_call *call) {
    if (!d->doubt)
        d->doubt = blitref_replay_text(d->replay, "the state after %.80s in call %llu", call->signature->name,
                                       (unsigned long long)call->number);
}

static void query_interface(blitref_d3d *d, const blitref_call *call) {
    blitref_d3d_hand_out(d, blitref_arg(call, 2), blitref_hold(blitref_d3d_object(d, call, 0)));
}

static void release(blitref_d3d *d, const blitref_call *call) {
    if (blitref_integer(&call->result) == 0)
        blitref_d3d_hand_out(d, blitref_arg(call, 0), NULL);
}

static void do_nothing(blitref_d3d *d, const blitref_call *call) {
    (void)d;
    (void)call;
}

static const d3d_method other_methods[] = {{"IDirect*", "QueryInterface", query_interface},
                                           {"IDirect* IUnknown*", "Release", release},
                                           {"IDirect*", harmless, do_nothing},
                                           {"IDirect*", "", blitref_d3d_give_up},
                                           {0}};

static const d3d_method *find(const blitref_call *call) {
    static const d3d_method *const tables[] = {blitref_d3d_directdraw_methods,
                                               blitref_d3d_device_methods,
                                               blitref_d3d_state_methods,
                                               blitref_d3d_lock_methods,
                                               blitref_d3d_draw_methods,
                                               blitref_d3d_shader_methods,
                                               other_methods};
    for (size_t i = 0; i < BLITREF_COUNT(tables); i++)
        for (const d3d_method *m = tables[i]; m->replay; m++)
            if (blitref_name_among(call->signature->name, m->interfaces) &&
                (!m->names[0] || blitref_d3d_is(call, m->names)))
                return m;
    return NULL;
}

void blitref_d3d_replay(blitref_d3d *d, const blitref_call *call) {
    if (!call->signature->bound) {
        call->signature->handler = find(call);
        call->signature->variant =
            blitref_d3d_is(call, "Present* Flip"); /* a frame counts even if it failed */
        call->signature->bound = true;
    }
    const d3d_method *method = call->signature->handler;
    if (method && (call->signature->variant || (int32_t)blitref_integer(&call->result) >= 0))
        method->replay(d, call);
}

static void destroy(void *block) {
    blitref_d3d *d = block;
    blitref_handles *tables[] = {&d->objects, &d->palettes, &d->state_blocks, &d->shaders};
    void *held[] = {d->state, d->recording, d->back_buffer, d->target};
    for (size_t i = 0; i < BLITREF_COUNT(tables); i++) {
        blitref_handles_free(tables[i]);
        blitref_drop(held[i]);
    }
    for (size_t i = 0; i < MOST_LOCKS; i++)
        blitref_drop(d->locks[i].resource);
    blitref_tape_free(&d->vertex);
    blitref_tape_free(&d->fragment);
}

blitref_d3d *blitref_d3d_create(blitref_replay *replay) {
    blitref_d3d *d = blitref_block(&replay->heap, sizeof *d, destroy);
    if (d) {
        d->replay = replay;
        d->api = BLITREF_DX7;
        blitref_d3d_reset_state(d);
    }
    return d;
}
