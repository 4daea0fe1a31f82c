#include "formats/scene_file/names.h"

const char *const blitref_arithmetic_names[] = {"truncate", "round"};
const char *const blitref_interpolation_names[] = {"exact", "float"};
const char *const blitref_counter_names[] = {"main", "loop"};
const char *const blitref_filter_names[] = {NULL, "nearest", "bilinear"};
const char *const blitref_target_names[] = {"X8R8G8B8", "A8R8G8B8"};
const char *const blitref_blend_names[] = {"over", "add"};
const char *const blitref_align_names[] = {"left", "center", "right"};
const char *const blitref_key_field_names[] = {"x",         "y",        "scale", "rotate", "yaw",
                                               "pitch",     "alpha",    "tint",  "size",   "sprite",
                                               "uv_offset", "uv_scale", "t",     "curve",  NULL};
const char *const blitref_wrap_names[] = {NULL, "clamp", "repeat", "mirror", "border", "gl-clamp"};
const char *const blitref_mip_filter_names[] = {NULL, "nearest", "linear"};
