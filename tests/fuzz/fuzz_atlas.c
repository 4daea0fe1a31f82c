#include "formats/catalog/inventory.h"
#include "formats/sprite_list/sprite_list.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_t *root = NULL;
    if (blitref_json_parse((const char *)data, size, &root, NULL) != BLITREF_OK)
        return 0;
    blitref_sprite_list list = {json_object(), json_object()};
    if (blitref_is_atlas(root))
        blitref_atlas_list(&list, root, "atlas.json", NULL);
    blitref_problems_free(&list.skipped);
    json_decref(list.sprites);
    json_decref(list.taken);
    json_decref(root);
    return 0;
}
