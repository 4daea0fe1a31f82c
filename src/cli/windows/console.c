/* Gives the command the standard streams that it has elsewhere: plain bytes, in UTF-8, with colour codes. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

static UINT former_page;

__attribute__((constructor)) static void take_console(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    former_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    const DWORD outputs[] = {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    for (size_t i = 0; i < ARRAYSIZE(outputs); i++) {
        DWORD mode;
        if (GetConsoleMode(GetStdHandle(outputs[i]), &mode))
            SetConsoleMode(GetStdHandle(outputs[i]), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

__attribute__((destructor)) static void return_console(void) {
    SetConsoleOutputCP(former_page);
}

/* cmd.exe leaves the wildcards in the arguments to the program. */
int _dowildcard = 1; /* NOLINT(bugprone-reserved-identifier): the C library's name */
