/* Raw texels, and the colours that they expand to. */
#ifndef BLITREF_SCENE_DIRECT3D_TEXELS_H
#define BLITREF_SCENE_DIRECT3D_TEXELS_H

#include "base/channels.h"
#include "blitref/direct3d.h"

enum { BLITREF_ALPHA_MASK = 3 }; /* in blitref_texel_format.masks */

blitref_status blitref_texel_format_check(const blitref_texel_format *format, blitref_error *err);

/* The bits of a texel that are neither a channel nor the index. */
uint32_t blitref_texel_x_bits(const blitref_texel_format *format);

/* For a format that passed the check. */
blitref_channels blitref_texel_channels(const blitref_texel_format *format);

/* Fills the picture's image, which is packed RGBA, from its raw texels or its indices. The palette's fourth
 * bytes count as alpha only with `palette_alpha`. Channels widen by repeating their bits, unless `round`. */
blitref_status blitref_picture_expand(blitref_picture *picture, bool palette_alpha, bool round,
                                      blitref_error *err);

/* Gives an indexed picture these entries, as blitref_texels holds them, and colours it again. */
blitref_status blitref_picture_set_palette(blitref_picture *picture, const blitref_color *entries,
                                           int32_t count, bool palette_alpha, blitref_error *err);

/* Gives a picture raw texels: the top bits of each channel or, in an indexed format, its indices. */
blitref_status blitref_picture_narrow(blitref_picture *picture, const blitref_texel_format *format,
                                      blitref_error *err);

/* A copy, of a packed or an unpacked picture, to release with blitref_picture_free. */
blitref_status blitref_picture_duplicate(const blitref_picture *from, blitref_picture *to,
                                         blitref_error *err);

/* Entry `index` with its fourth byte as stored. */
blitref_color blitref_picture_entry(const blitref_picture *picture, int32_t index);

#endif
