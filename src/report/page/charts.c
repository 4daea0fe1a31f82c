/* The series and the marks of charts. */
#include "report/page/page.h"

#include <math.h>

/* Twenty minutes at 60 frames a second keep a point for each frame. */
enum { MAX_POINTS = 72000 };

static json_t *rounded_json(double value) {
    return blitref_number_json(fabs(value) < 1e9 ? round(value * 1000) / 1000 : value);
}

json_t *blitref_series_json(const char *name, const char *style, double start, int64_t count,
                            blitref_sampler sample, const void *context) {
    const int64_t step = 1 + (count - 1) / MAX_POINTS;
    json_t *values = json_array();
    for (int64_t first = 0; first < count; first += step) {
        double greatest = NAN;
        for (int64_t i = first; i < first + step && i < count; i++)
            greatest = fmax(greatest, sample(context, i));
        values = blitref_json_push(values, rounded_json(greatest));
    }
    return json_pack("{so ss so sI so}", "name", blitref_text_json(name), "style", style, "start",
                     blitref_number_json(start), "step", (json_int_t)step, "y", values);
}

json_t *blitref_points_json(const char *name, const char *style) {
    return json_pack("{ss ss s[] s[]}", "name", name, "style", style, "x", "y");
}

void blitref_points_add(blitref_page *page, json_t *points, double x, double y) {
    page->failed |= json_array_append_new(json_object_get(points, "x"), rounded_json(x)) != 0 ||
                    json_array_append_new(json_object_get(points, "y"), rounded_json(y)) != 0;
}

json_t *blitref_marks_json(const char *name, const char *kind) {
    return json_pack("{ss ss s[]}", "name", name, "kind", kind, "spans");
}

/* Past the limit, the last span grows to take in the rest. */
void blitref_marks_add(blitref_page *page, json_t *marks, double first, double last) {
    json_t *spans = json_object_get(marks, "spans");
    if (json_array_size(spans) < MAX_POINTS)
        page->failed |=
            json_array_append_new(spans, json_pack("[oo]", rounded_json(first), rounded_json(last))) != 0;
    else
        page->failed |= json_array_set_new(json_array_get(spans, MAX_POINTS - 1), 1, rounded_json(last)) != 0;
}

void blitref_marks_extend(blitref_page *page, json_t *marks, double first, double last) {
    const json_t *spans = json_object_get(marks, "spans");
    json_t *previous = json_array_get(spans, json_array_size(spans) - 1);
    const double end = json_number_value(json_array_get(previous, 1));
    if (previous && (first == last ? first <= end + 1 : first <= end))
        page->failed |= json_array_set_new(previous, 1, rounded_json(last)) != 0;
    else
        blitref_marks_add(page, marks, first, last);
}
