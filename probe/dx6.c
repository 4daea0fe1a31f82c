/* IDirect3DDevice3. */
#include <initguid.h> /* the GUIDs of both DirectDraw devices are defined in this file */

#include "surfaces.h"

static IDirect3D3 *d3d;
static IDirect3DDevice3 *dev;
static IDirect3DViewport3 *viewport;
static IDirect3DTexture2 *texture;

static bool list_depth_formats(void) {
    return CALL(d3d, EnumZBufferFormats, surfaces_device_guid(), surfaces_note_depth_format, NULL);
}

static bool create_device(void) {
    return CALL(d3d, CreateDevice, surfaces_device_guid(), dd.target, &dev, NULL);
}

static bool create_ddraw(HMODULE library) {
    typedef HRESULT(WINAPI * create_function)(GUID *, IDirectDraw **, IUnknown *);
    create_function create = FIND_FUNCTION(create_function, library, "DirectDrawCreate");
    IDirectDraw *first = NULL;
    const bool ok = create && receipt_call("DirectDrawCreate", create(NULL, &first, NULL)) &&
                    CALL(first, QueryInterface, &IID_IDirectDraw4, (void **)&dd.ddraw);
    RELEASE(first);
    return ok;
}

static bool open_device(HMODULE library, HWND window, bool hardware, device_facts *facts) {
    D3DVIEWPORT2 view = {sizeof view, 0, 0, TARGET_SIDE, TARGET_SIDE, -1, 1, 2, 2, 0, 1};
    D3DDEVICEDESC hal = {.dwSize = sizeof hal}, software = {.dwSize = sizeof software};
    if (!create_ddraw(library) || !CALL(dd.ddraw, QueryInterface, &IID_IDirect3D3, (void **)&d3d) ||
        !surfaces_open(window, hardware, list_depth_formats, create_device) ||
        !CALL(d3d, CreateViewport, &viewport, NULL) || !CALL(dev, AddViewport, viewport) ||
        !CALL(viewport, SetViewport2, &view) || !CALL(dev, SetCurrentViewport, viewport) ||
        !CALL(dev, GetCaps, &hal, &software))
        return false;
    const D3DDEVICEDESC *caps = hardware ? &hal : &software;
    surfaces_write_caps(caps->dwDevCaps, &caps->dpcTriCaps, facts);
    receipt_open("formats", '[');
    const bool listed = CALL(dev, EnumTextureFormats, surfaces_note_texture_format, facts);
    receipt_close(']');
    return listed && CALL(dev, SetTextureStageState, 0, D3DTSS_MAGFILTER, D3DTFG_POINT) &&
           CALL(dev, SetTextureStageState, 0, D3DTSS_MINFILTER, D3DTFN_POINT);
}

static void close_device(void) {
    if (viewport)
        CALL(dev, DeleteViewport, viewport);
    RELEASE(viewport);
    RELEASE(dev);
    RELEASE(d3d);
    surfaces_close();
}

static bool load(blitref_sheet_id sheet, const blitref_sweep *sweep) {
    return surfaces_load(sheet, sweep) &&
           CALL(dd.texture, QueryInterface, &IID_IDirect3DTexture2, (void **)&texture) &&
           CALL(dev, SetTexture, 0, texture);
}

static bool unload(void) {
    const bool ok = CALL(dev, SetTexture, 0, NULL);
    RELEASE(texture);
    surfaces_unload();
    return ok;
}

static bool clear(void) {
    D3DRECT all = {{0}, {0}, {TARGET_SIDE}, {TARGET_SIDE}};
    return CALL(viewport, Clear2, 1, &all, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLITREF_MATRIX_BACKGROUND, 1,
                0);
}

DEFINE_SCENE_AND_STATE_CALLS(dev)

static bool draw(vertex strip[4]) {
    return CALL(dev, DrawPrimitive, D3DPT_TRIANGLESTRIP, VERTEX_FORMAT, strip, 4, 0);
}

const device device_dx6 = {"dx6", "ddraw.dll", false, open_device, close_device, load,         unload,
                           clear, begin,       end,   set,         draw,         surfaces_read};
