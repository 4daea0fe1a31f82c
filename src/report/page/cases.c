/* A table of cases, with thumbnails and a page behind each row while there is room. */
#include "report/page/page.h"

#include "base/engine.h"

#include <stdlib.h>

/* Cases are drawn a batch at a time, so memory holds no more than the page and one batch. */
enum { BATCH = 4, THUMBNAILS_COLUMN = 1, VERDICT_COLUMN = 2, USUAL_THUMBNAIL_BYTES = 40000 };

static int worst_first(const void *left, const void *right) {
    const blitref_ranked_case *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank - b->rank;
    return a->rmse != b->rmse ? (a->rmse < b->rmse) - (a->rmse > b->rmse)
                              : (a->index > b->index) - (a->index < b->index);
}

/* The document's table in the order of `cases`, with a column for thumbnails. */
static json_t *ranked_table(const json_t *result, blitref_ranked_case *cases) {
    json_t *tables = blitref_result_tables(result), *table = json_incref(json_array_get(tables, 0));
    json_decref(tables);
    const size_t count = json_array_size(json_object_get(table, "rows"));
    qsort(cases, count, sizeof *cases, worst_first);
    json_t *rows = json_array();
    bool failed = json_array_insert_new(json_object_get(table, "columns"), THUMBNAILS_COLUMN,
                                        json_string("reference, capture, heat map")) != 0;
    for (size_t i = 0; i < count; i++) {
        json_t *row = blitref_item_at(table, "rows", cases[i].index);
        failed |= json_array_insert(json_object_get(row, "cells"), THUMBNAILS_COLUMN, json_null()) != 0;
        json_integer_set(json_object_get(blitref_item_at(row, "cells", VERDICT_COLUMN), "rank"),
                         (json_int_t)i);
        rows = blitref_json_push(rows, json_incref(row));
    }
    return blitref_json_set(blitref_json_set(table, "rows", rows), "sorted",
                            failed ? NULL : json_integer(VERDICT_COLUMN));
}

typedef struct batch {
    blitref_case_builder build;
    const void *context;
    const blitref_ranked_case *cases;
    json_t *pages[BATCH], *thumbnails[BATCH];
} batch;

static blitref_status build_case(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    batch *b = context;
    blitref_page page = blitref_page_start("case");
    b->thumbnails[index] = json_array();
    const blitref_status status =
        b->thumbnails[index] ? b->build(b->context, b->cases[index].index, &page, b->thumbnails[index], err)
                             : blitref_fail_memory(err);
    return blitref_page_finish(&page, status, &b->pages[index], err);
}

typedef struct budget {
    size_t thumbnails, pages; /* bytes left for each */
    size_t pictured, opened;  /* rows that got them */
} budget;

static bool spend(size_t *left, const json_t *value) {
    const size_t cost = blitref_page_cost(value);
    const bool fits = cost <= *left;
    *left = fits ? *left - cost : 0;
    return fits;
}

static void keep(blitref_page *page, json_t *row, json_t *case_page, json_t *thumbnails, budget *left) {
    if (spend(&left->thumbnails, thumbnails)) {
        page->failed |= json_array_set_new(json_object_get(row, "cells"), THUMBNAILS_COLUMN,
                                           json_pack("{sO}", "thumbnails", thumbnails)) != 0;
        left->pictured++;
    }
    if (left->pages && spend(&left->pages, case_page)) {
        page->failed |= json_object_set(row, "page", case_page) != 0;
        left->opened++;
    }
}

blitref_status blitref_page_add_cases(blitref_page *page, json_t *result, blitref_ranked_case *cases,
                                      blitref_case_builder build, const void *context,
                                      const blitref_engine *engine, blitref_error *err) {
    json_t *table = result ? ranked_table(result, cases) : NULL, *rows = json_object_get(table, "rows");
    const size_t count = json_array_size(rows);
    blitref_page_add_result(page, json_incref(result));
    blitref_page_push(page, "tables", table);
    if (page->failed)
        return blitref_fail_memory(err);
    blitref_engine resolved;
    BLITREF_TRY(blitref_engine_resolve(engine, &resolved, err));
    const size_t room = blitref_page_room(page), wanted = (2 * count + 1) * USUAL_THUMBNAIL_BYTES;
    budget left = {.thumbnails = wanted < room / 2 ? wanted : room / 2};
    left.pages = room - left.thumbnails;
    blitref_status status = BLITREF_OK;
    for (size_t first = 0; status == BLITREF_OK && first < count && left.thumbnails; first += BATCH) {
        batch b = {build, context, cases + first};
        const size_t size = count - first < BATCH ? count - first : BATCH;
        status = blitref_parallel_for(size, resolved.threads, build_case, &b, page->progress, err);
        for (size_t i = 0; i < size; i++) {
            if (status == BLITREF_OK)
                keep(page, json_array_get(rows, first + i), b.pages[i], b.thumbnails[i], &left);
            json_decref(b.pages[i]);
            json_decref(b.thumbnails[i]);
        }
    }
    json_t *note =
        left.opened == count && left.pictured == count
            ? json_string("Worst first. Choose a case to see its pictures.")
            : blitref_phrase(
                  "Worst first. To keep this file small, the worst %zu have thumbnails and the worst %zu "
                  "open to full pictures.",
                  left.pictured, left.opened);
    page->failed |= json_object_set_new(table, "note", note) != 0;
    return status;
}
