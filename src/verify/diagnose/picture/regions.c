/* A cause for each region that is left once the whole picture is accounted for. */
#include "base/array.h"
#include "verify/diagnose/picture/diagnose.h"
#include "verify/diagnose/picture/region.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct found_region {
    blitref_region_findings findings;
    blitref_box box;
    int64_t squared_error;
} found_region;

typedef struct diagnosis {
    const blitref_picture_pair *pair;
    blitref_region_evidence
        regions[BLITREF_EXAMINED_REGIONS]; /* one that has its cause has no samples left */
    found_region found[BLITREF_EXAMINED_REGIONS];
    size_t count, found_count;
} diagnosis;

blitref_status blitref_append_picture_cause(blitref_causes *causes, blitref_cause cause, bool same_pixels,
                                            blitref_error *err) {
    size_t capacity = causes->count;
    if (!cause.sentence || BLITREF_RESERVE(causes->items, capacity, causes->count + 1, err) != BLITREF_OK) {
        free(cause.sentence);
        return blitref_fail_memory(err);
    }
    cause.group = causes->count ? causes->items[causes->count - 1].group + !same_pixels : 0;
    causes->items[causes->count++] = cause;
    return BLITREF_OK;
}

void blitref_add_finding(blitref_region_findings *findings, blitref_cause cause, const char *format, ...) {
    if (findings->count == BLITREF_MOST_RIVALS)
        return;
    va_list args;
    va_start(args, format);
    blitref_buffer what = {0};
    blitref_vappendf(&what, format, args);
    va_end(args);
    snprintf(findings->what[findings->count], sizeof findings->what[0], "%s", what.failed ? "" : what.data);
    free(what.data);
    findings->causes[findings->count++] = cause;
}

static void add_move(const blitref_region_move *move, blitref_region_findings *findings) {
    blitref_cause cause = {move->kind, .amount_count = move->kind == BLITREF_CAUSE_FLIP ? 0 : 2};
    const double *by = cause.amounts;
    for (int32_t axis = 0; axis < 2; axis++)
        cause.amounts[axis] = move->kind == BLITREF_CAUSE_OFFSET ? round(2.0 * move->shift[axis]) / 2 + 0.0
                                                                 : round(50.0 * move->scale[axis]) / 50;
    if (move->kind == BLITREF_CAUSE_OFFSET) {
        cause.hint =
            fmax(fabs(by[0]), fabs(by[1])) > 1
                ? "Check its position, and its parent's."
                : "Check its position. If it lies halfway between two pixels, right GPUs may differ so.";
        blitref_add_finding(findings, cause,
                            "has something that lies %g,%g pixels from its place in the original", by[0],
                            by[1]);
    } else if (move->kind == BLITREF_CAUSE_SCALE) {
        cause.hint = "Check its scale, and the size of its picture.";
        blitref_add_finding(findings, cause,
                            "has something that is about %g times as wide and %g times as high in the port",
                            by[0], by[1]);
    } else {
        cause.hint = "Row 0 is the top: check the texture coordinates and the sign of the scale.";
        blitref_add_finding(findings, cause, "is %s in the port",
                            move->scale[1] > 0   ? "mirrored left to right"
                            : move->scale[0] > 0 ? "upside down"
                                                 : "turned half round");
    }
}

/* A move, over a region and all others that it accounts for. */
typedef struct tested_move {
    blitref_region_move move;
    uint32_t regions; /* a bit for each */
    double merit;
    double pixels;      /* the share of the error that it removes */
    double edges;       /* the share of the changed edges that it finds, in the picture where that is less */
    double fewer_edges; /* the number of those found, likewise */
    double balance;     /* that picture's share of all that were found */
    double furthest;    /* pixels by which it moves a point of the region */
    double side;        /* of a square of as many pixels as are wrong in the region */
    bool possible;      /* not a scale that changes no size */
} tested_move;

/* The merit that a move must have in another region to account for it, and by which two moves may differ and
 * still be as good as each other. */
static const double least_to_join = 0.55, as_good = 0.05;

static tested_move test_move(const diagnosis *d, size_t index, const blitref_region_move *move) {
    tested_move tested = {*move, .side = sqrt((double)d->pair->regions[index].pixels)};
    blitref_move_fit all = {{1e-9, 1e-9}, .error = 1e-9};
    double merit = 0;
    for (size_t k = 0; k < d->count; k++) {
        const size_t i = (index + k) % d->count;
        const blitref_region_evidence *region = &d->regions[i];
        const blitref_move_fit fit = blitref_fit_move(region, move, k ? 256 : BLITREF_EVIDENCE_SAMPLES);
        merit = k ? merit : blitref_move_merit(&fit);
        if (k && blitref_move_merit(&fit) < fmax(least_to_join, merit - 0.3))
            continue;
        const double each = region->edges_each * fmax(k ? region->edge_count / 256.0 : 1, 1);
        const double weight = (double)d->pair->regions[i].squared_error / (fit.error + 1e-9);
        tested.regions |= 1U << i;
        for (blitref_side side = 0; side < BLITREF_SIDES; side++) {
            all.edges[side] += each * fit.edges[side];
            all.found[side] += each * fit.found[side];
        }
        all.error += weight * fit.error;
        all.removed += weight * fit.removed;
    }
    tested.merit = blitref_move_merit(&all);
    tested.pixels = all.removed / all.error;
    tested.edges = fmin(all.found[0] / all.edges[0], all.found[1] / all.edges[1]);
    tested.fewer_edges = fmin(all.found[0], all.found[1]);
    tested.balance = tested.fewer_edges / (all.found[0] + all.found[1] + 1e-9);
    const blitref_box box = d->regions[index].box;
    const int32_t ends[2][2] = {{box.x, box.x + box.width - 1}, {box.y, box.y + box.height - 1}};
    for (int32_t axis = 0; axis < 2; axis++)
        for (int32_t end = 0; end < 2; end++)
            tested.furthest =
                fmax(tested.furthest, fabs((move->scale[axis] - 1.0) * ends[axis][end] + move->shift[axis]));
    const float *scale = move->scale;
    tested.possible =
        move->kind != BLITREF_CAUSE_SCALE ||
        (fmaxf(fabsf(scale[0] - 1) * (float)box.width, fabsf(scale[1] - 1) * (float)box.height) >= 1.5F);
    return tested;
}

/* A sprite that is opaque leaves no pixel unexplained, though its outline lies on other colours. One that is
 * translucent leaves many, and must find more of its edges, or a great number. */
static bool holds(const tested_move *t) {
    const bool opaque = t->pixels >= 0.85 && t->edges >= 0.4 && t->fewer_edges >= 10;
    const bool translucent =
        (t->edges >= 0.4 && t->pixels >= 0.6 && t->edges + t->pixels >= 1.1 && t->fewer_edges >= 30) ||
        (t->edges >= 0.18 && t->fewer_edges >= 200 && t->pixels >= 0.6 && t->edges + t->pixels >= 0.95);
    /* A mirror image has only its axis to be fitted, so chance does not account for most of its pixels. */
    const bool mirrored = t->move.kind == BLITREF_CAUSE_FLIP && t->pixels + t->edges >= 1 &&
                          t->edges >= 0.2 && t->fewer_edges >= (t->pixels >= 0.8 ? 60 : 100);
    return t->possible && t->balance >= 0.2 && t->fewer_edges >= t->side / 2 &&
           (opaque || translucent || mirrored);
}

static bool is_suspected(const tested_move *t) {
    return t->possible && ((t->merit >= 0.45 && t->edges >= 0.12 && t->fewer_edges >= 8) ||
                           (t->pixels >= 0.45 && t->edges >= 0.16 && t->fewer_edges >= 150) ||
                           (t->move.kind == BLITREF_CAUSE_SCALE && t->pixels >= 0.65 && t->edges >= 0.14 &&
                            t->fewer_edges >= 30 && t->balance >= 0.24));
}

/* The moves come in the order offset, flip, scale, and a later one must be clearly better. Those that are as
 * good as the best give the same pixels. */
static const tested_move *choose_move(const tested_move tested[BLITREF_MOVE_KINDS],
                                      blitref_region_findings *findings) {
    const tested_move *best = NULL;
    for (const tested_move *t = tested; t < tested + BLITREF_MOVE_KINDS; t++) {
        const bool explains_more = best && (t->regions & ~best->regions) && !(best->regions & ~t->regions);
        if (holds(t) && (!best || t->merit > best->merit + (explains_more ? -as_good : as_good)))
            best = t;
    }
    if (best)
        add_move(&best->move, findings);
    for (const tested_move *t = tested; best && t < tested + BLITREF_MOVE_KINDS; t++)
        if (t != best && holds(t) && t->merit >= best->merit - as_good && t->regions == best->regions)
            add_move(&t->move, findings);
    return best;
}

static bool follows_law(const blitref_region_evidence *region, const blitref_region_findings *findings) {
    const blitref_cause_kind kind = findings->causes[0].kind;
    return (kind == BLITREF_CAUSE_TINT || kind == BLITREF_CAUSE_CHANNEL_SWAP ||
            kind == BLITREF_CAUSE_BACKGROUND) &&
           blitref_pixel_law_share(region, &findings->law) >= BLITREF_PIXEL_LAW_HOLDS;
}

static blitref_status examine(diagnosis *d, size_t index, found_region *found, blitref_error *err) {
    const blitref_region_evidence *region = &d->regions[index];
    blitref_region_move moves[BLITREF_MOVE_KINDS];
    BLITREF_TRY(blitref_search_moves(d->regions, d->count, index, moves, err));
    tested_move tested[BLITREF_MOVE_KINDS];
    const tested_move *suspected = NULL;
    for (size_t i = 0; i < BLITREF_MOVE_KINDS; i++) {
        tested[i] = test_move(d, index, &moves[i]);
        if (is_suspected(&tested[i]) && (!suspected || tested[i].merit > suspected->merit + as_good))
            suspected = &tested[i];
    }
    *found = (found_region){0};
    const tested_move *moved = choose_move(tested, &found->findings);
    /* The nearest filter puts each edge up to half a pixel from where a smooth one does. */
    blitref_region_findings softer = {0};
    if (moved && moved->furthest < 0.8 && blitref_test_sharpness(region, &softer))
        found->findings = softer;
    else if (moved && moved->furthest < 2.5 && moved->merit < 0.7)
        blitref_test_sharpness(region, &found->findings);
    if (!moved)
        BLITREF_TRY(blitref_test_looks(region, suspected ? &suspected->move : NULL, &found->findings, err));
    for (size_t i = 0; i < d->count; i++) {
        if (moved ? !(moved->regions >> i & 1) : i != index && !follows_law(&d->regions[i], &found->findings))
            continue;
        found->box = blitref_box_union(found->box, d->regions[i].box);
        found->squared_error += d->pair->regions[i].squared_error;
        d->regions[i].edge_count = d->regions[i].pixel_count = 0;
    }
    return BLITREF_OK;
}

static bool is_near(blitref_box a, blitref_box b) {
    const int32_t gap = blitref_max(blitref_min(a.width, a.height) / 4, 8);
    return blitref_boxes_overlap((blitref_box){a.x - gap, a.y - gap, a.width + 2 * gap, a.height + 2 * gap},
                                 b);
}

/* One thing may differ in several places: all that changed alike, and the small pieces around a larger one.
 */
static bool belongs_to(const found_region *part, const found_region *whole) {
    const blitref_cause_kind kind = part->findings.causes[0].kind;
    const bool same_kind = kind == whole->findings.causes[0].kind;
    if (same_kind && (kind == BLITREF_CAUSE_TINT || kind == BLITREF_CAUSE_ALPHA) &&
        blitref_color_distance(part->findings.law.gains, whole->findings.law.gains) < 0.06F)
        return true;
    return is_near(whole->box, part->box) && (same_kind || 8 * part->squared_error < whole->squared_error);
}

/* Something flat that is scaled differs only at its two ends, which are shifted opposite ways. */
static bool are_two_ends(const found_region *a, const found_region *b) {
    const blitref_cause *p = a->findings.causes, *q = b->findings.causes;
    const blitref_box both = blitref_box_union(a->box, b->box);
    const int32_t axis = fabs(p->amounts[1]) > fabs(p->amounts[0]);
    const int32_t spare = axis ? both.width - blitref_min(a->box.width, b->box.width)
                               : both.height - blitref_min(a->box.height, b->box.height);
    return p->kind == BLITREF_CAUSE_OFFSET && q->kind == BLITREF_CAUSE_OFFSET && spare <= 2 &&
           fabs(p->amounts[axis] + q->amounts[axis]) <= 1 &&
           fabs(p->amounts[!axis]) + fabs(q->amounts[!axis]) <= 1;
}

static void keep(diagnosis *d, const found_region *found) {
    found_region *whole = d->found;
    while (whole < d->found + d->found_count && !belongs_to(found, whole) && !are_two_ends(found, whole))
        whole++;
    if (whole == d->found + d->found_count) {
        d->found[d->found_count++] = *found;
        return;
    }
    if (are_two_ends(found, whole)) {
        whole->findings.count = 0;
        blitref_add_finding(&whole->findings,
                            (blitref_cause){BLITREF_CAUSE_UNEXPLAINED, .lead = "scale",
                                            .hint = "Check its size. Or two things are each out of place."},
                            "has two ends that are shifted opposite ways");
    }
    whole->box = blitref_box_union(whole->box, found->box);
    whole->squared_error += found->squared_error;
}

static blitref_status report(const found_region *found, int64_t all_error, blitref_causes *causes,
                             blitref_error *err) {
    for (size_t i = 0; i < found->findings.count; i++) {
        blitref_cause cause = found->findings.causes[i];
        cause.box = found->box;
        cause.explained = (double)found->squared_error / (double)all_error;
        if (found->findings.what[i][0])
            cause.sentence =
                blitref_format("The %dx%d region at %d,%d %s.", cause.box.width, cause.box.height,
                               cause.box.x, cause.box.y, found->findings.what[i]);
        BLITREF_TRY(blitref_append_picture_cause(causes, cause, i > 0, err));
    }
    return BLITREF_OK;
}

static blitref_status report_all(const diagnosis *d, blitref_causes *causes, blitref_error *err) {
    const blitref_picture_pair *pair = d->pair;
    int64_t all_error = 0;
    blitref_box rest = {0};
    for (size_t i = 0; i < pair->region_count; i++) {
        all_error += pair->regions[i].squared_error;
        rest = i < d->count ? rest : blitref_box_union(rest, pair->regions[i].box);
    }
    for (int32_t unexplained = 0; unexplained < 2; unexplained++)
        for (const found_region *found = d->found; found < d->found + d->found_count; found++)
            if ((found->findings.causes[0].kind == BLITREF_CAUSE_UNEXPLAINED) == unexplained)
                BLITREF_TRY(report(found, all_error, causes, err));
    if (blitref_box_empty(rest))
        return BLITREF_OK;
    return blitref_append_picture_cause(
        causes,
        (blitref_cause){BLITREF_CAUSE_UNEXPLAINED, .box = rest,
                        .sentence = blitref_format("Smaller regions differ too: %d were not looked at.",
                                                   (int)(pair->region_count - d->count)),
                        .hint = "--crop or --mask narrows the check to a part of the screen."},
        false, err);
}

static blitref_status diagnose(diagnosis *d, blitref_causes *causes, blitref_error *err) {
    for (size_t i = 0; i < d->count; i++)
        blitref_gather_evidence(d->pair, d->pair->regions[i].box, &d->regions[i]);
    for (size_t i = 0; i < d->count; i++) {
        if (d->regions[i].pixel_count == 0)
            continue;
        found_region found;
        BLITREF_TRY(examine(d, i, &found, err));
        keep(d, &found);
    }
    return report_all(d, causes, err);
}

blitref_status blitref_diagnose_picture_regions(const blitref_picture_pair *pair, blitref_causes *causes,
                                                blitref_error *err) {
    diagnosis *d = calloc(1, sizeof *d);
    if (!d)
        return blitref_fail_memory(err);
    d->pair = pair;
    d->count = (size_t)blitref_min((int32_t)pair->region_count, BLITREF_EXAMINED_REGIONS);
    const blitref_status status = diagnose(d, causes, err);
    free(d);
    return status;
}
