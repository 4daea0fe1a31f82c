/* Checks the pinned checksum on every path of the machine that runs it. It needs the renderer core alone,
 * so it can be built for any CPU, with any compiler and C library. */
#include "support/random_list.h"
#include "support/random_scene.h"

#include <stdio.h>

int main(void) {
    int failures = 0;
    for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++) {
        if (!blitref_cpu_available(cpu))
            continue;
        const bool same = test_scene_checksum(0, TEST_CHECKSUM_SCENES, cpu) == TEST_CHECKSUM &&
                          test_list_checksum(cpu) == TEST_LIST_CHECKSUM;
        printf("%s %s\n", blitref_cpu_name(cpu), same ? "same" : "DIFFERENT");
        failures += !same;
    }
    return failures;
}
