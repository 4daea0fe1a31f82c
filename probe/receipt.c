#include "receipt.h"

#include "sha256.h"

enum { MAX_BYTES = 1 << 22, MAX_CALLS = 256 };

typedef struct position {
    uint32_t size;
    bool after_value, overflowed;
    sha256 hash;
} position;

static char bytes[MAX_BYTES];
static position now, checkpoint;

static struct {
    const char *name;
    HRESULT result;
    uint32_t count;
} calls[MAX_CALLS];
static uint32_t call_count;

static void put(char c) {
    if (now.size == 0)
        now.hash = sha256_start();
    if (now.size == MAX_BYTES) {
        now.overflowed = true;
        return;
    }
    bytes[now.size++] = c;
    if (c != '\r' && c != '\n')
        sha256_add(&now.hash, (uint8_t)c);
}

static void put_bare(const char *text) {
    while (*text)
        put(*text++);
}

static void put_string(const char *text) {
    put('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            put('\\');
        put(*text >= ' ' && *text <= '~' ? *text : '?');
    }
    put('"');
}

static void start_value(const char *name, bool new_line) {
    if (now.after_value)
        put_bare(new_line ? ",\r\n" : ",");
    now.after_value = true;
    if (name) {
        put_string(name);
        put(':');
    }
}

void receipt_open(const char *name, char bracket) {
    start_value(name, true);
    put(bracket);
    now.after_value = false;
}

void receipt_close(char bracket) {
    put(bracket);
    now.after_value = true;
}

void receipt_text(const char *name, const char *text) {
    start_value(name, false);
    if (text)
        put_string(text);
    else
        put_bare("null");
}

void receipt_number(const char *name, uint32_t number) {
    char text[16];
    wsprintfA(text, "%u", number);
    start_value(name, false);
    put_bare(text);
}

void receipt_hex(const char *name, uint32_t number) {
    char text[16];
    wsprintfA(text, "%08x", number);
    receipt_text(name, text);
}

void receipt_version(const char *name, uint32_t high, uint32_t low) {
    char text[32];
    wsprintfA(text, "%u.%u.%u.%u", HIWORD(high), LOWORD(high), HIWORD(low), LOWORD(low));
    receipt_text(name, text);
}

void receipt_hash(char hex[65]) {
    sha256_hex(now.hash, hex);
}

void receipt_checkpoint(void) {
    checkpoint = now;
}

void receipt_roll_back(void) {
    now = checkpoint;
}

bool receipt_call(const char *call, HRESULT result) {
    uint32_t i = 0;
    while (i < call_count && (calls[i].name != call || calls[i].result != result))
        i++;
    if (i == MAX_CALLS) {
        now.overflowed = true;
    } else if (i == call_count) {
        calls[call_count++].name = call;
        calls[i].result = result;
        calls[i].count = 1;
    } else {
        calls[i].count++;
    }
    return SUCCEEDED(result);
}

void receipt_calls(void) {
    receipt_open("calls", '[');
    for (uint32_t i = 0; i < call_count; i++) {
        receipt_open(NULL, '{');
        receipt_text("call", calls[i].name);
        receipt_hex("hresult", (uint32_t)calls[i].result);
        receipt_number("count", calls[i].count);
        receipt_close('}');
    }
    receipt_close(']');
    call_count = 0;
}

bool receipt_save(const char *path) {
    if (now.overflowed)
        return false;
    HANDLE file = CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD written = 0;
    const bool whole = WriteFile(file, bytes, now.size, &written, NULL) && written == now.size;
    CloseHandle(file);
    if (!whole)
        DeleteFileA(path);
    return whole;
}
