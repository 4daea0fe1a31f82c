#include "support/scratch.h"

#include "formats/files/file.h"
#include "support/check.h"

#include <ftw.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static char folder[] = "/tmp/blitref-test-XXXXXX";

int test_scratch_enter(void **state) {
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int test_scratch_leave(void **state) {
    (void)state;
    test_remove(folder);
    return 0;
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)kind;
    (void)place;
    return remove(path);
}

void test_remove(const char *path) {
    nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void test_write(const char *path, const char *text) {
    blitref_error err;
    assert_ok(blitref_file_write(path, text, strlen(text), &err));
}

blitref_buffer test_read(const char *path) {
    blitref_error err;
    blitref_buffer content;
    assert_ok(blitref_file_read(path, BLITREF_MAX_FILE_BYTES, &content, &err));
    return content;
}
