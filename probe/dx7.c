/* IDirect3DDevice7. */
#include "surfaces.h"

static IDirect3D7 *d3d;
static IDirect3DDevice7 *dev;

static bool list_depth_formats(void) {
    return CALL(d3d, EnumZBufferFormats, surfaces_device_guid(), surfaces_note_depth_format, NULL);
}

static bool create_device(void) {
    return CALL(d3d, CreateDevice, surfaces_device_guid(), (IDirectDrawSurface7 *)dd.target, &dev);
}

static bool open_device(HMODULE library, HWND window, bool hardware, device_facts *facts) {
    typedef HRESULT(WINAPI * create_function)(GUID *, void **, REFIID, IUnknown *);
    create_function create = FIND_FUNCTION(create_function, library, "DirectDrawCreateEx");
    D3DVIEWPORT7 view = {0, 0, TARGET_SIDE, TARGET_SIDE, 0, 1};
    D3DDEVICEDESC7 caps;
    if (!create ||
        !receipt_call("DirectDrawCreateEx", create(NULL, (void **)&dd.ddraw, &IID_IDirectDraw7, NULL)) ||
        !CALL(dd.ddraw, QueryInterface, &IID_IDirect3D7, (void **)&d3d) ||
        !surfaces_open(window, hardware, list_depth_formats, create_device) ||
        !CALL(dev, SetViewport, &view) || !CALL(dev, GetCaps, &caps))
        return false;
    surfaces_write_caps(caps.dwDevCaps, &caps.dpcTriCaps, facts);
    receipt_open("formats", '[');
    const bool listed = CALL(dev, EnumTextureFormats, surfaces_note_texture_format, facts);
    receipt_close(']');
    return listed && CALL(dev, SetRenderState, D3DRENDERSTATE_LIGHTING, FALSE) &&
           CALL(dev, SetTextureStageState, 0, D3DTSS_MAGFILTER, D3DTFG_POINT) &&
           CALL(dev, SetTextureStageState, 0, D3DTSS_MINFILTER, D3DTFN_POINT);
}

static void close_device(void) {
    RELEASE(dev);
    RELEASE(d3d);
    surfaces_close();
}

static bool load(blitref_sheet_id sheet, const blitref_sweep *sweep) {
    return surfaces_load(sheet, sweep) && CALL(dev, SetTexture, 0, (IDirectDrawSurface7 *)dd.texture);
}

static bool unload(void) {
    const bool ok = CALL(dev, SetTexture, 0, NULL);
    surfaces_unload();
    return ok;
}

static bool clear(void) {
    return CALL(dev, Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLITREF_MATRIX_BACKGROUND, 1, 0);
}

DEFINE_SCENE_AND_STATE_CALLS(dev)

static bool draw(vertex strip[4]) {
    return CALL(dev, DrawPrimitive, D3DPT_TRIANGLESTRIP, VERTEX_FORMAT, strip, 4, 0);
}

const device device_dx7 = {"dx7", "ddraw.dll", false, open_device, close_device, load,         unload,
                           clear, begin,       end,   set,         draw,         surfaces_read};
