#include "cli/compare_options.h"

#include "formats/files/file.h"

#include <inttypes.h>
#include <stdlib.h>

enum { REGIONS_SHOWN = 5 };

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
    {"resize", 0, NULL, "scale a capture of any other size to the reference's"},
    {0},
};

static blitref_status read_box(const cli_args *args, const char *name, blitref_box *box, blitref_error *err) {
    int32_t values[4] = {0};
    BLITREF_TRY(cli_integers(args, name, 4, 0, BLITREF_MAX_SIDE, values, err));
    *box = (blitref_box){values[0], values[1], values[2], values[3]};
    if (cli_flag(args, name) && (!box->width || !box->height))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "--%s: the width and the height must be at least 1",
                            name);
    return BLITREF_OK;
}

blitref_status cli_read_compare_options(const cli_args *args, blitref_compare_options *options,
                                        blitref_error *err) {
    *options = (blitref_compare_options){.alpha = cli_flag(args, "alpha")};
    int32_t outliers = 0;
    BLITREF_TRY(cli_integer(args, "tolerance", 0, 255, &options->tolerance, err));
    BLITREF_TRY(cli_integer(args, "outliers", 0, INT32_MAX, &outliers, err));
    BLITREF_TRY(read_box(args, "crop", &options->crop, err));
    options->outliers = outliers;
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
    return read_box(args, "viewport", &options->viewport, err);
}

blitref_status cli_check_output(const cli_args *args, const char *output, blitref_error *err) {
    for (size_t i = 0; output && i < args->operand_count; i++)
        BLITREF_TRY(blitref_output_check(output, args->operands[i], err));
    const char *mask = cli_text(args, "mask");
    return output && mask ? blitref_output_check(output, mask, err) : BLITREF_OK;
}

cli_style cli_verdict_style(blitref_verdict verdict) {
    return verdict == BLITREF_MATCH ? CLI_GOOD : verdict == BLITREF_DIFFERS ? CLI_BAD : CLI_DOUBT;
}

static void print_regions(const blitref_difference *difference) {
    for (size_t i = 0; i < difference->region_count && i < REGIONS_SHOWN; i++) {
        const blitref_region *region = &difference->regions[i];
        printf("  %-9s%dx%d at %d,%d: %" PRId64 " pixel%s, off by up to %d\n", i ? "" : "regions",
               region->box.width, region->box.height, region->box.x, region->box.y, region->pixels,
               region->pixels == 1 ? "" : "s", region->max_error);
    }
    if (difference->total_regions > REGIONS_SHOWN)
        printf("  %-9sand %" PRId64 " more\n", "", difference->total_regions - REGIONS_SHOWN);
}

void cli_print_difference(const blitref_difference *difference) {
    static const char *const meanings[] = {
        [BLITREF_SPREAD_SLIGHT] = "a few pixels, a little off",
        [BLITREF_SPREAD_BROAD] = "many pixels, a little off, as from rounding or a colour conversion",
        [BLITREF_SPREAD_DEEP] = "part of the picture is far off, as from one wrong element",
        [BLITREF_SPREAD_BOTH] = "most of the picture is off, and some of it far off",
    };
    if (!difference->max_error)
        return;
    printf("  pixels   %" PRId64 " of %" PRId64 " (%.3g%%)", difference->differing_pixels,
           difference->compared_pixels,
           100.0 * (double)difference->differing_pixels / (double)difference->compared_pixels);
    if (difference->tolerated_pixels)
        printf(", and %" PRId64 " within the tolerance", difference->tolerated_pixels);
    printf("\n  error    max %d, RMSE %.3g, PSNR %.1f dB\n", difference->max_error, difference->rmse,
           difference->psnr);
    if (difference->spread != BLITREF_SPREAD_NONE)
        printf("  spread   %s: %s\n", blitref_spread_name(difference->spread), meanings[difference->spread]);
    print_regions(difference);
}

static const char *chroma_name(const blitref_capture_traits *traits) {
    if (traits->chroma_x == 1)
        return traits->chroma_y == 1 ? "4:4:4" : "4:4:0";
    if (traits->chroma_x == 2)
        return traits->chroma_y == 1 ? "4:2:2" : "4:2:0";
    return traits->chroma_y == 1 ? "4:1:1" : "4:1:0";
}

void cli_print_capture_traits(const blitref_capture_traits *traits) {
    const blitref_box view = traits->viewport;
    const bool cropped = view.width != traits->width || view.height != traits->height;
    if (cropped || traits->scale != 1) {
        printf("  capture  %dx%d", traits->width, traits->height);
        if (cropped)
            printf(", %s %dx%d at %d,%d", traits->bars ? "black bars removed around" : "cropped to",
                   view.width, view.height, view.x, view.y);
        if (traits->scale > 1)
            printf(", %dx upscale undone", traits->scale);
        else if (traits->scale == 0)
            printf(", resized");
        if (traits->scale == 0 || traits->scaler != BLITREF_SCALER_NEAREST)
            printf(" (%s)", blitref_scaler_name(traits->scaler));
        putchar('\n');
    }
    if (traits->assumed)
        printf("  assumed  the screen's edges are black, so its place between the bars is a guess; "
               "--viewport sets it\n");
    if (traits->lossy)
        printf("  lossy    JPEG, quality %s%d, %s; allowance of %.1f levels RMS, measured from its "
               "quantisation\n",
               traits->plain_encoder ? "" : "about ", traits->quality, chroma_name(traits), traits->noise);
}
