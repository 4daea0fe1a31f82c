/* The probe: runs the matrix on each device and saves one receipt. With no argument it talks through
 * message boxes; given a path it writes the receipt there and shows nothing. */
#include "device.h"

#define TITLE "blitref Direct3D probe"
#define RECEIPT_NAME "blitref-receipt.json"

static const struct {
    const device *device;
    bool hardware;
} runs[] = {
    {&device_dx6, false}, {&device_dx7, false}, {&device_dx6, true},
    {&device_dx7, true},  {&device_d3d9, true},
};

static size_t current_run;
static char path[MAX_PATH + sizeof RECEIPT_NAME];
static char system_hash[65];
static bool interactive;

static void read_argument(void) {
    const char *at = GetCommandLineA();
    for (bool quoted = false; *at && (quoted || *at != ' '); at++)
        quoted ^= *at == '"';
    while (*at == ' ')
        at++;
    size_t length = 0;
    for (; *at && length < MAX_PATH; at++)
        if (*at != '"')
            path[length++] = *at;
    interactive = length == 0;
}

/* Beside the program or, if that is a CD or a locked folder, among the temporary files. */
static bool save_for_a_person(void) {
    char program[MAX_PATH] = "";
    char *name = NULL;
    GetModuleFileNameA(NULL, program, MAX_PATH - 1);
    if (GetFullPathNameA(program, MAX_PATH, path, &name) && name) {
        lstrcpyA(name, RECEIPT_NAME);
        if (receipt_save(path))
            return true;
    }
    const DWORD length = GetTempPathA(MAX_PATH, path);
    lstrcpyA(path + (length < MAX_PATH ? length : 0), RECEIPT_NAME);
    return receipt_save(path);
}

static _Noreturn void finish(void) {
    char results_hash[65];
    receipt_close(']');
    receipt_hash(results_hash);
    receipt_open("hashes", '{');
    receipt_text("system", system_hash);
    receipt_text("results", results_hash);
    receipt_close('}');
    receipt_close('}');
    const bool saved = interactive ? save_for_a_person() : receipt_save(path);
    if (interactive) {
        char message[sizeof path + 64];
        wsprintfA(message, saved ? "Done. Please send back this file:\n\n%s" : "Could not write\n\n%s", path);
        MessageBoxA(NULL, message, TITLE, MB_SETFOREGROUND | (saved ? MB_ICONINFORMATION : MB_ICONERROR));
    }
    ExitProcess(saved ? 0 : 1);
}

static void start_device(void) {
    receipt_open(NULL, '{');
    receipt_text("api", runs[current_run].device->api);
    receipt_text("device", runs[current_run].hardware ? "hal" : "rgb");
}

static void end_device(const char *limitation) {
    receipt_text("limitation", limitation);
    receipt_calls();
    receipt_close('}');
}

/* A driver that crashes still leaves a receipt, with the devices that came before it. */
static LONG WINAPI save_after_crash(EXCEPTION_POINTERS *exception) {
    SetUnhandledExceptionFilter(NULL);
    receipt_roll_back();
    start_device();
    receipt_hex("exception", exception->ExceptionRecord->ExceptionCode);
    end_device("the device crashed");
    finish();
}

static void run_device(HWND window) {
    const device *d = runs[current_run].device;
    device_facts facts = {0};
    receipt_checkpoint();
    start_device();
    HMODULE library = load_runtime(d->library);
    const bool opened = library && d->open(library, window, runs[current_run].hardware, &facts);
    if (opened)
        run_matrix(d, &facts);
    d->close();
    end_device(opened ? NULL : library ? "the device could not be created" : "the runtime is not installed");
}

/* The entry point. There is no C runtime, since today's needs more than Windows 98 has. */
_Noreturn void probe_start(void);
_Noreturn void probe_start(void) {
    read_argument();
    if (interactive &&
        MessageBoxA(NULL,
                    "This draws small test patterns off screen and saves the results in one file, with the "
                    "versions of Windows and of the graphics driver. It changes no setting and uses no "
                    "network.\n\nNothing is shown until it is done. Start?",
                    TITLE, MB_OKCANCEL | MB_ICONQUESTION) != IDOK)
        ExitProcess(1);
    SetErrorMode(SEM_FAILCRITICALERRORS);
    HWND window = CreateWindowExA(0, "STATIC", TITLE, WS_POPUP, 0, 0, TARGET_SIDE, TARGET_SIDE, NULL, NULL,
                                  GetModuleHandleA(NULL), NULL);
    receipt_open(NULL, '{');
    receipt_number("blitref_probe", BLITREF_MATRIX_VERSION);
    write_system();
    receipt_hash(system_hash);
    receipt_open("devices", '[');
    SetUnhandledExceptionFilter(save_after_crash);
    for (current_run = 0; current_run < ARRAYSIZE(runs); current_run++)
        run_device(window);
    SetUnhandledExceptionFilter(NULL);
    finish();
}
