/* A series and its keys, from their text to the fit. The first line is the keys. */
#include "formats/text/series.h"
#include "fuzz/fuzz.h"
#include "verify/fit/keys.h"

#include <blitref.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *line = strndup((const char *)data, size);
    if (!line)
        return 0;
    const size_t length = strcspn(line, "\n");
    line[length] = '\0';
    blitref_fit_keys keys;
    blitref_series series;
    blitref_fit fit;
    const bool has_keys = blitref_fit_keys_parse(line, &keys, NULL) == BLITREF_OK;
    if (blitref_series_parse((const char *)data + length, size - length, size % 3 ? NULL : "2", &series,
                             NULL) == BLITREF_OK &&
        blitref_fit_series(&series, has_keys ? &keys : NULL, NULL, &fit, NULL) == BLITREF_OK)
        blitref_fit_free(&fit);
    blitref_series_free(&series);
    blitref_fit_keys_free(&keys);
    free(line);
    return 0;
}
