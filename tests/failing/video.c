/* What the video module allocates, or has libav allocate for it. libav's own allocations never fail. */
#include "failing/allocations.h"

TEST_WRAP(calloc, (size_t count, size_t size), (count, size))
TEST_WRAP(av_malloc, (size_t size), (size))
TEST_WRAP(av_strdup, (const char *text), (text))
TEST_WRAP(av_frame_alloc, (void), ())
TEST_WRAP(av_packet_alloc, (void), ())
TEST_WRAP(avformat_alloc_context, (void), ())
TEST_WRAP(avfilter_graph_alloc, (void), ())
TEST_WRAP(avcodec_alloc_context3, (const void *codec), (codec))
TEST_WRAP(avformat_new_stream, (void *format, const void *codec), (format, codec))
