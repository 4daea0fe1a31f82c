#include "base/names.h"
#include "commands/options/options.h"

const blitref_option blitref_source_option_group[] = {
    {"rate", 0, "N", "frames a second of a folder or raw frames (default: the scene's, else 60)"},
    {"size", 0, "WxH", "the size of raw frames (default: the scene's)"},
    {"pixels", 0, "ORDER", "the bytes of a raw pixel: rgb (default), rgba or bgra"},
    {0},
};

blitref_status blitref_read_source_options(const blitref_args *args, const blitref_scene *scene,
                                           blitref_source_options *options, blitref_error *err) {
    const blitref_scene_desc desc = scene ? blitref_scene_describe(scene) : (blitref_scene_desc){0};
    *options = (blitref_source_options){.assumed_rate = desc.rate, .engine = args->engine};
    BLITREF_TRY(blitref_arg_number(args, "rate", 0.001, BLITREF_MAX_FRAME_RATE, &options->rate, err));
    int32_t size[2] = {desc.width, desc.height};
    BLITREF_TRY(blitref_arg_integers(args, "size", 2, 1, BLITREF_MAX_SIDE, size, err));
    options->width = size[0];
    options->height = size[1];

    static const char *const orders[] = {
        [BLITREF_RGBA] = "rgba", [BLITREF_BGRA] = "bgra", [BLITREF_RGB] = "rgb"};
    size_t order = BLITREF_RGB;
    if (blitref_arg_flag(args, "pixels"))
        BLITREF_TRY(blitref_name_lookup(blitref_arg_text(args, "pixels"), orders, BLITREF_COUNT(orders),
                                        "--pixels", &order, err));
    options->format = (blitref_pixel_format)order;
    options->raw_alpha = order != BLITREF_RGB;
    return blitref_arg_span(args, "frames", &options->frames, err);
}
