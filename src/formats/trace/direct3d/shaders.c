/* Making and choosing shaders. They are objects in Direct3D 9, and numbers in Direct3D 8. */
#include "formats/trace/direct3d/device.h"

static uint64_t key_of(const blitref_call *call, size_t index) {
    return blitref_arg_handle(call, index) << 1 | (strstr(call->signature->name, "Pixel") != NULL);
}

static void create(blitref_d3d *d, const blitref_call *call) {
    d3d_object *shader = blitref_d3d_new_object(d, NULL);
    const bool has_declaration = call->count > 3;
    if (shader)
        blitref_d3d_translate(d->replay, blitref_arg(call, 1), !strstr(call->signature->name, "Vertex"),
                              &shader->tape);
    if (shader && has_declaration)
        shader->tape.doubt = "a vertex shader of Direct3D 8";
    blitref_handles_put(&d->replay->heap, &d->shaders, key_of(call, 2 + has_declaration), shader);
}

/* In Direct3D 8 a number that is no vertex shader's is an FVF. */
static void choose(blitref_d3d *d, const blitref_call *call) {
    d3d_object *shader = blitref_handles_get(&d->shaders, key_of(call, 1));
    const bool vertex = blitref_d3d_is(call, "SetVertexShader");
    blitref_d3d_set_object(d, vertex ? VERTEX_SHADER : PIXEL_SHADER, shader);
    if (vertex && d->api == BLITREF_D3D8)
        blitref_d3d_set_number(d, AT_FVF, shader ? 0 : blitref_arg_u32(call, 1));
    else if (!shader && blitref_arg_handle(call, 1))
        blitref_d3d_give_up(d, call);
}

static void forget(blitref_d3d *d, const blitref_call *call) {
    if (blitref_integer(&call->result) == 0)
        blitref_handles_put(&d->replay->heap, &d->shaders, key_of(call, call->count - 1), NULL);
}

const d3d_method blitref_d3d_shader_methods[] = {
    {DEVICES, "CreateVertexShader CreatePixelShader", create},
    {DEVICES, "SetVertexShader SetPixelShader", choose},
    {DEVICES, "DeleteVertexShader DeletePixelShader", forget},
    {"IDirect3DVertexShader9* IDirect3DPixelShader9*", "Release", forget},
    {0}};
