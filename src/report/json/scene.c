#include "report/json/json.h"

json_t *blitref_render_json(const char *output, const blitref_scene *scene,
                            const blitref_render_result *result, const blitref_caveats *caveats) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    return json_pack("{so s[ii] sI sI so}", "output", blitref_text_json(output), "size", canvas.width,
                     canvas.height, "frames", (json_int_t)result->frames, "frozen",
                     (json_int_t)result->frozen, "caveats", blitref_caveats_json(scene, caveats));
}
