#include "commands/options/options.h"

const blitref_option blitref_compare_option_group[] = {
    {"tolerance", 0, "N", "let each channel be off by up to N more levels"},
    {"outliers", 0, "N", "let up to N pixels differ"},
    {"mask", 0, "FILE", "leave out the pixels that are white in this picture; black ones are compared",
     BLITREF_OPTION_READS},
    {"crop", 0, "X,Y,W,H", "compare only this box"},
    {"alpha", 0, NULL, "compare alpha too (default: it is ignored)"},
    {0},
};

const blitref_option blitref_capture_option_group[] = {
    {"viewport", 0, "X,Y,W,H", "crop the capture to this box, where the screen lies in it"},
    {"resize", 0, NULL, "accept a capture that is stretched to another shape"},
    {0},
};

blitref_status blitref_read_compare_options(const blitref_args *args, blitref_compare_options *options,
                                            blitref_error *err) {
    *options = (blitref_compare_options){.alpha = blitref_arg_flag(args, "alpha")};
    int32_t outliers = 0;
    BLITREF_TRY(blitref_arg_integer(args, "tolerance", 0, 255, &options->tolerance, err));
    BLITREF_TRY(blitref_arg_integer(args, "outliers", 0, INT32_MAX, &outliers, err));
    BLITREF_TRY(blitref_arg_box(args, "crop", &options->crop, err));
    options->outliers = outliers;
    if (blitref_arg_flag(args, "accept"))
        BLITREF_TRY(blitref_conventions_parse(blitref_arg_text(args, "accept"), &options->accept, err));
    if (!blitref_arg_flag(args, "mask"))
        return BLITREF_OK;
    blitref_picture mask;
    BLITREF_TRY(blitref_picture_load(blitref_arg_text(args, "mask"), &mask, err));
    options->mask = mask.image;
    mask.image = (blitref_image){0};
    blitref_picture_free(&mask);
    return BLITREF_OK;
}

blitref_status blitref_read_capture_options(const blitref_args *args, blitref_capture_options *options,
                                            blitref_error *err) {
    *options = (blitref_capture_options){.resize = blitref_arg_flag(args, "resize")};
    return blitref_arg_box(args, "viewport", &options->viewport, err);
}
