#include "formats/catalog/font_sheet.h"

#include "base/box.h"
#include "formats/files/unique.h"
#include "formats/text/json_values.h"
#include "scene/assumptions.h"

#include <stdio.h>
#include <stdlib.h>

static bool add_glyph(json_t *document, json_t *taken, const blitref_font_cell *cell, const char *file) {
    char code[sizeof "U+00000000"];
    snprintf(code, sizeof code, "U+%04X", cell->glyph.character);
    char *name = blitref_unique_name(taken, code);
    const bool added =
        name &&
        json_object_set_new(json_object_get(document, "sprites"), name,
                            json_pack("{ss so ss}", "file", file, "rect", blitref_box_json(cell->rect),
                                      "blend", cell->additive ? "add" : "over")) == 0 &&
        json_array_append_new(json_object_get(document, "elements"),
                              json_pack("{ss ss s[{si so so}]}", "name", name, "sprite", name, "keys", "t", 0,
                                        "x", blitref_number_json(cell->rect.x + cell->glyph.x), "y",
                                        blitref_number_json(cell->rect.y + cell->glyph.y))) == 0;
    free(name);
    return added;
}

json_t *blitref_font_sheet_document(const blitref_font_file *font, const char *file,
                                    const blitref_readings *assumed) {
    json_t *caveats = json_array(), *taken = json_object();
    for (blitref_assumption_id id = 0; blitref_assumption_at(id); id++)
        if (assumed->chosen[id])
            caveats = blitref_json_push(caveats, json_pack("{ss ss}", "name", blitref_assumption_at(id)->name,
                                                           "value", blitref_reading(assumed, id)));
    json_t *document = json_pack("{si s[ii] so s{} s[]}", "blitref", 1, "size", font->picture.image.width,
                                 font->picture.image.height, "caveats", caveats, "sprites", "elements");
    for (size_t i = 0; document && i < font->cell_count; i++) {
        if (!blitref_box_empty(font->cells[i].rect) && !add_glyph(document, taken, &font->cells[i], file)) {
            json_decref(document);
            document = NULL;
        }
    }
    json_decref(taken);
    return document;
}
