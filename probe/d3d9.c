/* IDirect3DDevice9. It has no colour key, and its palettes belong to the device. */
#include "device.h"

#include <d3d9.h>

static IDirect3D9 *d3d;
static IDirect3DDevice9 *dev;
static IDirect3DSurface9 *target, *copy;
static IDirect3DTexture9 *texture;
static uint32_t target_bytes;

static const D3DFORMAT sheet_formats[BLITREF_SHEET_COUNT] = {
    D3DFMT_A8R8G8B8, D3DFMT_A4R4G4B4, D3DFMT_A1R5G5B5, D3DFMT_P8, D3DFMT_P8, D3DFMT_A8P8};

/* D3D9 has no enumeration: each uncompressed colour format is asked for by its number. */
static void list_formats(D3DFORMAT display, device_facts *facts) {
    receipt_open("formats", '[');
    for (D3DFORMAT format = D3DFMT_R8G8B8; format <= D3DFMT_P8; format++) {
        if (!CALL(d3d, CheckDeviceFormat, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, display, 0, D3DRTYPE_TEXTURE,
                  format))
            continue;
        const char *name = NULL;
        for (blitref_sheet_id sheet = 0; sheet < BLITREF_SHEET_COUNT; sheet++) {
            if (sheet_formats[sheet] == format) {
                facts->lists[sheet] = true;
                name = blitref_matrix_sheet(sheet).format;
            }
        }
        receipt_open(NULL, '{');
        receipt_text("name", name);
        receipt_number("number", format);
        receipt_close('}');
    }
    receipt_close(']');
}

static bool write_identity(device_facts *facts) {
    static D3DADAPTER_IDENTIFIER9 id;
    D3DCAPS9 caps;
    if (!CALL(d3d, GetAdapterIdentifier, D3DADAPTER_DEFAULT, 0, &id))
        return false;
    write_driver_identity(id.Description, id.Driver, id.DriverVersion,
                          (const DWORD[]){id.VendorId, id.DeviceId, id.SubSysId, id.Revision});
    if (!CALL(d3d, GetDeviceCaps, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, &caps))
        return false;
    facts->alpha_palette = caps.TextureCaps & D3DPTEXTURECAPS_ALPHAPALETTE;
    receipt_open("caps", '{');
    receipt_hex("device", caps.DevCaps);
    receipt_hex("texture", caps.TextureCaps);
    receipt_hex("alpha_compare", caps.AlphaCmpCaps);
    receipt_hex("source_blend", caps.SrcBlendCaps);
    receipt_hex("destination_blend", caps.DestBlendCaps);
    receipt_close('}');
    return true;
}

static bool create_device(HWND window, D3DFORMAT format) {
    const char *name = format == D3DFMT_X8R8G8B8   ? "X8R8G8B8"
                       : format == D3DFMT_R5G6B5   ? "R5G6B5"
                       : format == D3DFMT_X1R5G5B5 ? "X1R5G5B5"
                                                   : NULL;
    target_bytes = format == D3DFMT_X8R8G8B8 ? 4 : 2;
    receipt_text("target", name);
    D3DPRESENT_PARAMETERS present = {.BackBufferWidth = TARGET_SIDE,
                                     .BackBufferHeight = TARGET_SIDE,
                                     .BackBufferFormat = format,
                                     .SwapEffect = D3DSWAPEFFECT_COPY,
                                     .Windowed = TRUE,
                                     .EnableAutoDepthStencil = TRUE,
                                     .AutoDepthStencilFormat = D3DFMT_D16};
    return name &&
           CALL(d3d, CreateDevice, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                D3DCREATE_SOFTWARE_VERTEXPROCESSING, &present, &dev) &&
           CALL(dev, GetRenderTarget, 0, &target) &&
           CALL(dev, CreateOffscreenPlainSurface, TARGET_SIDE, TARGET_SIDE, format, D3DPOOL_SYSTEMMEM, &copy,
                NULL);
}

static bool open_device(HMODULE library, HWND window, bool hardware, device_facts *facts) {
    typedef IDirect3D9 *(WINAPI * create_function)(UINT);
    create_function create = FIND_FUNCTION(create_function, library, "Direct3DCreate9");
    d3d = hardware && create ? create(D3D_SDK_VERSION) : NULL;
    D3DDISPLAYMODE mode;
    if (!d3d || !write_identity(facts) || !CALL(d3d, GetAdapterDisplayMode, D3DADAPTER_DEFAULT, &mode))
        return false;
    list_formats(mode.Format, facts);
    return create_device(window, mode.Format) && CALL(dev, SetFVF, VERTEX_FORMAT) &&
           CALL(dev, SetRenderState, D3DRS_LIGHTING, FALSE) &&
           CALL(dev, SetSamplerState, 0, D3DSAMP_MAGFILTER, D3DTEXF_POINT) &&
           CALL(dev, SetSamplerState, 0, D3DSAMP_MINFILTER, D3DTEXF_POINT);
}

static void close_device(void) {
    RELEASE(copy);
    RELEASE(target);
    RELEASE(dev);
    RELEASE(d3d);
}

static bool set_palette(const blitref_sweep *sweep) {
    static PALETTEENTRY entries[256], read_back[256];
    fill_palette(entries, sweep);
    if (!CALL(dev, SetPaletteEntries, 0, entries) || !CALL(dev, SetCurrentTexturePalette, 0) ||
        !CALL(dev, GetPaletteEntries, 0, read_back))
        return false;
    write_palette(read_back);
    return true;
}

static bool load(blitref_sheet_id sheet, const blitref_sweep *sweep) {
    D3DLOCKED_RECT locked;
    if ((blitref_matrix_sheet(sheet).indexed && !set_palette(sweep)) ||
        !CALL(dev, CreateTexture, TEXTURE_SIDE, TEXTURE_SIDE, 1, 0, sheet_formats[sheet], D3DPOOL_MANAGED,
              &texture, NULL) ||
        !CALL(texture, LockRect, 0, &locked, NULL, 0))
        return false;
    fill_texture(locked.pBits, locked.Pitch, sheet, sweep);
    return CALL(texture, UnlockRect, 0) && CALL(dev, SetTexture, 0, (IDirect3DBaseTexture9 *)texture);
}

static bool unload(void) {
    const bool ok = CALL(dev, SetTexture, 0, NULL);
    RELEASE(texture);
    return ok;
}

static bool clear(void) {
    return CALL(dev, Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLITREF_MATRIX_BACKGROUND, 1, 0);
}

DEFINE_SCENE_AND_STATE_CALLS(dev)

static bool draw(vertex strip[4]) {
    return CALL(dev, DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, strip, sizeof strip[0]);
}

static bool read_target(uint32_t *pixels) {
    D3DLOCKED_RECT locked;
    if (!CALL(dev, GetRenderTargetData, target, copy) ||
        !CALL(copy, LockRect, &locked, NULL, D3DLOCK_READONLY))
        return false;
    copy_target(pixels, locked.pBits, locked.Pitch, target_bytes);
    return CALL0(copy, UnlockRect);
}

const device device_d3d9 = {"d3d9", "d3d9.dll", true, open_device, close_device, load,       unload,
                            clear,  begin,      end,  set,         draw,         read_target};
