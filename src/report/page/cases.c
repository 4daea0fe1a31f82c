/* A table of cases, with thumbnails and a page behind each row while there is room. */
#include "report/page/page.h"

#include "base/engine.h"

/* Cases are drawn a batch at a time, so memory holds no more than the page and one batch. */
enum { BATCH = 4, THUMBNAILS_COLUMN = 1, VERDICT_COLUMN = 2, USUAL_THUMBNAIL_BYTES = 40000 };

json_t *blitref_verdict_cell_json(blitref_verdict verdict, const char *word, size_t rank) {
    return blitref_json_optional(json_pack("{ss ss? sI}", "verdict", blitref_verdict_name(verdict), "word",
                                           word, "rank", (json_int_t)rank),
                                 "word");
}

typedef struct batch {
    blitref_case_builder build;
    const void *context;
    size_t first;
    json_t *pages[BATCH], *thumbnails[BATCH];
} batch;

static blitref_status build_case(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    batch *b = context;
    blitref_page page = blitref_page_start("case");
    b->thumbnails[index] = json_array();
    const blitref_status status =
        b->thumbnails[index] ? b->build(b->context, b->first + index, &page, b->thumbnails[index], err)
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

blitref_status blitref_page_add_cases(blitref_page *page, json_t *columns, json_t *rows,
                                      blitref_case_builder build, const void *context,
                                      const blitref_engine *engine, blitref_error *err) {
    const size_t count = json_array_size(rows);
    for (size_t i = 0; i < count; i++)
        page->failed |= json_array_set_new(rows, i, json_pack("{sO}", "cells", json_array_get(rows, i))) != 0;
    json_t *table = json_pack("{ss so so si}", "title", "Cases", "columns", columns, "rows", rows, "sorted",
                              VERDICT_COLUMN);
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
        batch b = {build, context, first};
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
