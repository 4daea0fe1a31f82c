/* Who is answering: Windows, the runtime and the driver. Nothing here names the machine or its user. */
#include "device.h"
#include "sha256.h"

static void write_file_hash(const char *path) {
    static uint8_t chunk[1 << 16];
    HANDLE file = CreateFileA(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return;
    sha256 hash = sha256_start();
    for (DWORD size = 0; ReadFile(file, chunk, sizeof chunk, &size, NULL) && size > 0;)
        for (DWORD i = 0; i < size; i++)
            sha256_add(&hash, chunk[i]);
    CloseHandle(file);
    char hex[65];
    sha256_hex(hash, hex);
    receipt_text("sha256", hex);
}

static void write_file_version(char *path) {
    static DWORD block[1 << 12];
    VS_FIXEDFILEINFO *info = NULL;
    UINT size = 0;
    char root[] = "\\"; /* Windows 98 may write to this argument */
    if (GetFileVersionInfoA(path, 0, sizeof block, block) &&
        VerQueryValueA(block, root, (void **)&info, &size) && size >= sizeof *info)
        receipt_version("version", info->dwFileVersionMS, info->dwFileVersionLS);
}

/* From the system folder alone: a wrapper that lies beside the probe must not answer for Windows. */
HMODULE load_runtime(const char *name) {
    char path[MAX_PATH + 16];
    const UINT length = GetSystemDirectoryA(path, MAX_PATH);
    if (length == 0 || length >= MAX_PATH)
        return NULL;
    wsprintfA(path + length, "\\%s", name);
    receipt_open("runtime", '{');
    receipt_text("file", name);
    write_file_version(path);
    write_file_hash(path);
    receipt_close('}');
    return LoadLibraryA(path);
}

void write_driver_identity(const char *description, const char *file, LARGE_INTEGER version,
                           const DWORD ids[4]) {
    static const char *const id_names[] = {"vendor", "device", "subsystem", "revision"};
    receipt_open("driver", '{');
    receipt_text("description", description);
    receipt_text("file", file);
    receipt_version("version", (uint32_t)version.HighPart, version.LowPart);
    for (size_t i = 0; i < ARRAYSIZE(id_names); i++)
        receipt_hex(id_names[i], ids[i]);
    receipt_close('}');
}

/* GetVersionEx stops counting at Windows 8; RtlGetVersion tells the truth but came with Windows 2000. */
static void write_windows_version(HMODULE ntdll) {
    typedef LONG(WINAPI * version_function)(OSVERSIONINFOW *);
    version_function true_version = ntdll ? FIND_FUNCTION(version_function, ntdll, "RtlGetVersion") : NULL;
    OSVERSIONINFOA old = {.dwOSVersionInfoSize = sizeof old};
    OSVERSIONINFOW real = {.dwOSVersionInfoSize = sizeof real};
    GetVersionExA(&old);
    const bool known = true_version && true_version(&real) == 0;
    char text[256];
    wsprintfA(text, "Windows %s%u.%u.%u%s%s", old.dwPlatformId == VER_PLATFORM_WIN32_NT ? "NT " : "",
              known ? real.dwMajorVersion : old.dwMajorVersion,
              known ? real.dwMinorVersion : old.dwMinorVersion,
              LOWORD(known ? real.dwBuildNumber : old.dwBuildNumber), old.szCSDVersion[0] ? " " : "",
              old.szCSDVersion);
    receipt_text("os", text);
}

void write_system(void) {
    typedef const char *(*wine_function)(void);
    HMODULE ntdll = GetModuleHandleA("ntdll.dll");
    wine_function wine = ntdll ? FIND_FUNCTION(wine_function, ntdll, "wine_get_version") : NULL;
    receipt_open("system", '{');
    receipt_text("origin", wine ? "wine" : "native");
    receipt_text("wine", wine ? wine() : NULL);
    write_windows_version(ntdll);
    receipt_open("program", '{');
    receipt_number("bits", 8 * sizeof(void *));
    char path[MAX_PATH];
    if (GetModuleFileNameA(NULL, path, sizeof path) < sizeof path)
        write_file_hash(path);
    receipt_close('}');
    receipt_close('}');
}
