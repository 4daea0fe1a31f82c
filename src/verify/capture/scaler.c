#include "base/error.h"
#include "blitref/capture.h"

const char *blitref_scaler_name(blitref_scaler scaler) {
    static const char *const names[] = {"nearest", "bilinear", "bicubic", "lanczos", "area"};
    return (size_t)scaler < BLITREF_COUNT(names) ? names[scaler] : "unknown";
}
