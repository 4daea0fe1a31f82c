/* Stands in for libFuzzer: gives the target each file of a folder, whole and cut short. */
#include "fuzz/fuzz.h"
#include "support/check.h"
#include "support/scratch.h"

#include <glob.h>

enum { MOST_CUTS = 2048 }; /* a smaller input is cut at every length */

TEST(no_input_breaks_the_target) {
    glob_t found;
    assert_int_equal(glob(TEST_DATA "/fuzz/" FUZZ_TARGET "/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        const blitref_buffer file = test_read(found.gl_pathv[i]);
        const size_t cuts = file.size < MOST_CUTS ? file.size + !file.size : MOST_CUTS;
        for (size_t cut = 0; cut <= cuts; cut++) {
            const size_t size = file.size * cut / cuts;
            uint8_t *data = memcpy(malloc(size + !size), file.data, size);
            LLVMFuzzerTestOneInput(data, size);
            free(data);
        }
        free(file.data);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_input_breaks_the_target)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
