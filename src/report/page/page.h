/* Building the data of a report page: a result document, and the pictures and charts that go with it. The
 * scripts in web/ lay it out. A JSON value that is returned is new, and NULL without memory. */
#ifndef BLITREF_REPORT_PAGE_PAGE_H
#define BLITREF_REPORT_PAGE_PAGE_H

#include "report/page/reports.h"
#include "verify/fit/recover.h"

/* The page's text before and after its data, made from web/ by cmake/Embed.cmake. */
extern const unsigned char blitref_page_head[], blitref_page_tail[];

/* ---- page.c ---- */

/* A failed allocation sticks in `failed`, so a builder checks once, at the end. */
typedef struct blitref_page {
    json_t *data;
    bool failed;
    const blitref_progress *progress; /* NULL, or told of each frame or case that is read again */
} blitref_page;

blitref_page blitref_page_start(const char *kind);

/* Both take the value. `push` makes the array if need be. */
void blitref_page_set(blitref_page *page, const char *key, json_t *value);
void blitref_page_push(blitref_page *page, const char *key, json_t *item);

/* A file that the page is about; NULL adds none. */
void blitref_page_subject(blitref_page *page, const char *label, const char *name);

/* Takes the document. Of a very large one it leaves out the long lists, which its tables show. */
void blitref_page_add_result(blitref_page *page, json_t *result);

/* The same, with the document's tables. */
void blitref_page_add_result_and_tables(blitref_page *page, json_t *result);

/* What a value adds to the file, and how much the page may still grow within BLITREF_MAX_PAGE_BYTES. */
size_t blitref_page_cost(const json_t *value);
size_t blitref_page_room(const blitref_page *page);

/* Both release the page, and return `status` if it is a failure. `finish` gives its data. */
blitref_status blitref_page_finish(blitref_page *page, blitref_status status, json_t **data,
                                   blitref_error *err);
blitref_status blitref_page_write(blitref_page *page, blitref_status status, const char *path,
                                  blitref_error *err);

/* ---- pictures.c ---- */

/* The part `box` of an image, without its alpha. With `under`, only what differs from that: {} if nothing
 * does. */
json_t *blitref_picture_json(const blitref_image *image, blitref_box box, const blitref_image *under);

/* The whole image as JPEG: only to be looked at, never to read values from. It gives up quality, and
 * then half of its size, to fit in `bytes`; the roughest is given even if it does not. */
json_t *blitref_preview_json(const blitref_image *image, size_t bytes);

/* The same part's alpha, as grey. */
json_t *blitref_alpha_json(const blitref_image *image, blitref_box box);

/* With `peaks`, a small picture keeps the brightest pixel of each cell, so that a small error still shows. */
json_t *blitref_thumbnail_json(const blitref_image *image, const char *label, bool peaks);

/* ---- charts.c ---- */

/* Gives the value of point `index`; NaN leaves a gap. */
typedef double (*blitref_sampler)(const void *context, int64_t index);

/* Points at `start`, `start` + 1 and so on. Past a limit, each point kept is the greatest of several. */
json_t *blitref_series_json(const char *name, const char *style, double start, int64_t count,
                            blitref_sampler sample, const void *context);

/* An empty series of scattered points, an empty set of marks, and adding to them. A failure sticks in `page`.
 */
json_t *blitref_points_json(const char *name, const char *style);
void blitref_points_add(blitref_page *page, json_t *points, double x, double y);
json_t *blitref_marks_json(const char *name, const char *kind);
void blitref_marks_add(blitref_page *page, json_t *marks, double first, double last);
/* The same, but a span that touches the last one, or a frame right after it, joins it. */
void blitref_marks_extend(blitref_page *page, json_t *marks, double first, double last);

/* ---- view.c ---- */

/* What one frame looks like, against what it should. */
typedef struct blitref_view_desc {
    const blitref_image *reference, *capture;
    const blitref_image *low, *high; /* NULL: the reference */
    const blitref_image *judged;     /* the capture with its loss undone; NULL: the capture */
    const blitref_compare_options *compare;
    blitref_box window; /* the part to keep; all zeros: everything */
    /* NULL, or the picture as it was saved and what had been done to it. It is then shown in place of
     * `capture`, which is only what the check made of it. */
    const blitref_image *saved;
    const blitref_capture_traits *traits;
} blitref_view_desc;

/* `window` with its default filled in. */
blitref_box blitref_view_window(blitref_box window, const blitref_image *image);

/* Either of `view` and `thumbnails`, an array to add to, may be NULL. */
blitref_status blitref_view_make(const blitref_view_desc *desc, json_t **view, json_t *thumbnails,
                                 blitref_error *err);

/* scene_view.c: the same for a scene at `t`, with its elements' boxes and a picture for each cause. */
typedef struct blitref_scene_view_desc {
    const blitref_scene *scene;
    double t;
    const struct blitref_capture *capture;
    int32_t noise; /* levels that widen the bounds */
    const blitref_verify_options *options;
    const blitref_cause *causes;
    size_t cause_count;
    blitref_box window;
    const blitref_image *saved; /* what `capture` was opened from */
} blitref_scene_view_desc;

blitref_status blitref_scene_view_make(const blitref_scene_view_desc *desc, json_t **view, json_t *thumbnails,
                                       blitref_error *err);

/* What every page with such views holds: their size, their labels and the heat map's scale. */
void blitref_page_set_up_views(blitref_page *page, int32_t width, int32_t height, const char *heat_label);

/* pair_view.c: the same for a port's picture against a picture or a frame of the original. */
typedef struct blitref_pair_view_desc {
    const blitref_scene *original;
    double t;
    const blitref_image *port; /* as it was saved */
    const blitref_pair_terms *terms;
    const blitref_capture_traits *traits;
    const blitref_compare_options *compare;
    bool exact;
    const blitref_causes *causes;
    bool windowed; /* keep only as much as a frame of a recording may take */
} blitref_pair_view_desc;

blitref_status blitref_pair_view_make(const blitref_pair_view_desc *desc, json_t **view, json_t *thumbnails,
                                      blitref_error *err);

/* ---- elements.c: where on the pictures the things are that a result names ---- */

void blitref_page_add_elements(blitref_page *page, const blitref_scene *scene);
/* For each cause, blind spot and caveat, its elements by number. The first two may be NULL. */
void blitref_page_link_findings(blitref_page *page, const blitref_causes *causes,
                                const blitref_blind_spots *spots, const blitref_caveats *caveats);

/* To be merged into a view: each element's box in `list`, a trace's calls, and the elements that are unknown.
 */
json_t *blitref_draws_json(const blitref_scene *scene, const blitref_draw_list *list);

/* ---- curves.c: gives each element of the page, which has them already, its charts. ---- */

enum { BLITREF_CURVE_SAMPLES = 600 }; /* more frames than this are sampled */

typedef struct blitref_curves_desc {
    const blitref_scene *scene;
    blitref_frames frames;
    const double *ticks; /* NULL: `frames` are ticks; else they are a recording's, and show these */
    const blitref_recovery *recovery; /* NULL, or what was measured in some of `frames` */
    const blitref_recording *known;   /* NULL, or a recording whose times and causes give every pose in it */
} blitref_curves_desc;

blitref_status blitref_page_add_curves(blitref_page *page, const blitref_curves_desc *desc,
                                       blitref_error *err);

/* ---- still.c, recording.c and diff.c: the pages that a suite's rows open. `thumbnails` may be NULL. ---- */

blitref_status blitref_still_page(blitref_page *page, const blitref_still_report *still, json_t *thumbnails,
                                  blitref_error *err);
/* Both of the report's options are set. */
blitref_status blitref_recording_page(blitref_page *page, const blitref_recording_report *report,
                                      json_t *thumbnails, blitref_error *err);
blitref_status blitref_pair_page(blitref_page *page, const blitref_pair *pair,
                                 const blitref_diff_options *options, json_t *thumbnails, blitref_error *err);

/* ---- cases.c ---- */

/* Builds the page of the result's item `index`, and adds its thumbnails. Several threads may call it at once.
 */
typedef blitref_status (*blitref_case_builder)(const void *context, size_t index, blitref_page *page,
                                               json_t *thumbnails, blitref_error *err);

typedef struct blitref_ranked_case {
    size_t index;
    int32_t rank; /* the lower is the worse... */
    double rmse;  /* ...and of one rank, that with more error */
} blitref_ranked_case;

/* Adds the document and its table, worst first, with pictures while there is room. It sorts `cases`, which
 * has an entry for each row. */
blitref_status blitref_page_add_cases(blitref_page *page, json_t *result, blitref_ranked_case *cases,
                                      blitref_case_builder build, const void *context,
                                      const blitref_engine *engine, blitref_error *err);

#endif
