#include "formats/source/color.h"
#include "report/text/say.h"
#include "report/text/text.h"

#include <inttypes.h>

static void say_verdict(blitref_buffer *text, const blitref_recording *r) {
    blitref_say_verdict(text, r->verdict);
    if (r->doubt)
        blitref_say(text, "%s\n", r->doubt);
    else if (r->verdict == BLITREF_MATCH)
        blitref_appendf(text, "%" PRId64 " frames, %s\n", r->frame_count,
                        r->exact           ? "exact"
                        : r->allowance > 0 ? "within the loss that was measured"
                                           : "within rounding");
    else if (r->wrong_frames)
        blitref_appendf(text, "%" PRId64 " of %" PRId64 " frames are wrong\n", r->wrong_frames,
                        r->frame_count);
    else
        blitref_appendf(text, "%" PRId64 " frames\n", r->frame_count);
}

static void say_causes(blitref_buffer *text, const blitref_recording *r) {
    for (size_t i = 0; i < r->causes.count; i++) {
        const blitref_cause *cause = &r->causes.items[i];
        bool alternative = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            alternative |= r->causes.items[earlier].group == cause->group;
        blitref_say_in(text, BLITREF_BOLD, "  %-8s", blitref_cause_name(cause->kind));
        blitref_say(text, " %s%s\n", alternative ? "Or, with the same pixels: " : "", cause->sentence);
        if (!alternative)
            blitref_appendf(text, "           Frames %" PRId64 " to %" PRId64 ". %s\n",
                            r->first_index + r->spans[i].first, r->first_index + r->spans[i].last,
                            cause->hint);
    }
}

static void say_timing(blitref_buffer *text, const blitref_recording *r) {
    const blitref_timing *t = &r->timing;
    blitref_appendf(text,
                    "  timing   from tick %.6g, at %.4g ticks a second; %" PRId64 " dropped, %" PRId64
                    " repeated\n",
                    t->offset, t->rate, t->dropped, t->repeated);
    if (t->possible_speed > 0)
        blitref_appendf(
            text,
            "  unsure   a clock at %g times the speed would slip as evenly; a longer recording would tell\n",
            t->possible_speed);
    if (t->leading || t->trailing)
        blitref_appendf(text,
                        "  outside  %" PRId64 " frames before the scene and %" PRId64
                        " after it show something else\n",
                        t->leading, t->trailing);
    for (size_t i = 0; i < r->unseen_count; i++)
        blitref_appendf(text, "  unseen   ticks %.10g to %.10g are not in the recording\n", r->unseen[i][0],
                        r->unseen[i][1]);
    if (r->allowance > 0)
        blitref_appendf(text, "  lossy    %s%sthe mean of 8x8 pixels may be off by %g levels\n",
                        r->source.encoding, *r->source.encoding ? ": " : "", r->allowance);
    if (r->source.matrix)
        blitref_appendf(text, "  colour   %s, %s range, %s\n", blitref_matrix_name(r->source.matrix),
                        r->source.full_range ? "full" : "limited",
                        r->source.matrix_assumed ? "assumed: the stream has no tag, and this fits best"
                                                 : "as tagged");
}

void blitref_say_recording(blitref_buffer *text, const blitref_scene *scene, const char *name,
                           const blitref_recording *r) {
    say_verdict(text, r);
    blitref_say_readings(text, &r->readings);
    say_causes(text, r);
    blitref_say_accept(text, &r->causes);
    say_timing(text, r);
    blitref_say_capture_traits(text, &r->traits);
    blitref_say_source(text, name, &r->source);
    blitref_say_blind_spots(text, scene, &r->blind_spots);
}
