#include "cli/options/options.h"

const cli_option cli_compare_options[] = {
    {"tolerance", 0, "N", "let each channel be off by up to N more levels"},
    {"outliers", 0, "N", "let up to N pixels differ"},
    {"mask", 0, "FILE", "leave out the pixels that are white in this picture; black ones are compared",
     CLI_READS},
    {"crop", 0, "X,Y,W,H", "compare only this box"},
    {"alpha", 0, NULL, "compare alpha too (default: it is ignored)"},
    {0},
};

const cli_option cli_capture_options[] = {
    {"viewport", 0, "X,Y,W,H", "crop the capture to this box, where the screen lies in it"},
    {"resize", 0, NULL, "accept a capture that is stretched to another shape"},
    {0},
};

blitref_status cli_read_compare_options(const cli_args *args, blitref_compare_options *options,
                                        blitref_error *err) {
    *options = (blitref_compare_options){.alpha = cli_flag(args, "alpha")};
    int32_t outliers = 0;
    BLITREF_TRY(cli_integer(args, "tolerance", 0, 255, &options->tolerance, err));
    BLITREF_TRY(cli_integer(args, "outliers", 0, INT32_MAX, &outliers, err));
    BLITREF_TRY(cli_box(args, "crop", &options->crop, err));
    options->outliers = outliers;
    if (cli_flag(args, "accept"))
        BLITREF_TRY(blitref_conventions_parse(cli_text(args, "accept"), &options->accept, err));
    if (!cli_flag(args, "mask"))
        return BLITREF_OK;
    blitref_picture mask;
    BLITREF_TRY(blitref_picture_load(cli_text(args, "mask"), &mask, err));
    options->mask = mask.image;
    mask.image = (blitref_image){0};
    blitref_picture_free(&mask);
    return BLITREF_OK;
}

blitref_status cli_read_capture_options(const cli_args *args, blitref_capture_options *options,
                                        blitref_error *err) {
    *options = (blitref_capture_options){.resize = cli_flag(args, "resize")};
    return cli_box(args, "viewport", &options->viewport, err);
}
