#include "formats/libav/libav.h"

BLITREF_API const blitref_av blitref_av_module;
const blitref_av blitref_av_module = {
    .version = BLITREF_VERSION,
    .open_video = blitref_av_open_video,
    .open_encoder = blitref_av_open_encoder,
    .encode = blitref_av_encode,
    .close_encoder = blitref_av_close_encoder,
    .decode_dxt = blitref_av_decode_dxt,
    .decode_picture = blitref_av_decode_picture,
};
