/* The outline of a region is where its wrong pixels meet the right ones around it. A picture that has
 * something there has a step at it, and one that shows only what lies behind goes on as it was. */
#include "verify/diagnose/picture/region.h"
#include "verify/median.h"

enum { MARGIN = 4, SURROUNDINGS = 12, MOST_STEPS = 2048, VISITED = 20000 };
enum { UNKNOWN, WRONG, OUTSIDE };

typedef struct outline_map {
    const blitref_region_evidence *evidence;
    blitref_box box;
    uint8_t *kinds;
    double ratios[MOST_STEPS];
} outline_map;

static uint8_t kind_at(const outline_map *map, int32_t x, int32_t y) {
    return blitref_box_contains(map->box, (blitref_box){x, y, 1, 1})
               ? map->kinds[(ptrdiff_t)(y - map->box.y) * map->box.width + x - map->box.x]
               : UNKNOWN;
}

/* A pixel that is right is outside if a straight line of such pixels leads to it from the margin. */
static void mark_kinds(const outline_map *map) {
    const blitref_picture_pair *pair = map->evidence->pair;
    const blitref_box box = map->box;
    const double least = map->evidence->usual_error / 6;
    for (int32_t y = 0; y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++)
            map->kinds[(ptrdiff_t)y * box.width + x] =
                pair->errors[blitref_pair_index(pair, box.x + x, box.y + y)] > least ? WRONG : UNKNOWN;
    for (int32_t way = 0; way < 4; way++) {
        const int32_t lines = way < 2 ? box.height : box.width, length = way < 2 ? box.width : box.height;
        const ptrdiff_t along = way < 2 ? 1 : box.width, across = way < 2 ? box.width : 1;
        for (int32_t line = 0; line < lines; line++)
            for (int32_t i = 0; i < length; i++) {
                uint8_t *kind = map->kinds + line * across + (way % 2 ? length - 1 - i : i) * along;
                if (*kind == WRONG)
                    break;
                *kind = OUTSIDE;
            }
    }
}

/* From a wrong pixel that has the outside at (-dx, -dy). */
static void add_step(outline_map *map, int32_t x, int32_t y, int32_t dx, int32_t dy,
                     blitref_region_outline *outline, double *weights) {
    const blitref_picture_pair *pair = map->evidence->pair;
    const int32_t reach = pair->framing.terms.lossy ? 2 : 1;
    const int32_t out = kind_at(map, x - 2 * dx, y - 2 * dy) == OUTSIDE ? 2 : 1, out_x = x - out * dx,
                  out_y = y - out * dy;
    for (int32_t i = 0; i < reach && kind_at(map, x + dx, y + dy) == WRONG &&
                        pair->errors[blitref_pair_index(pair, x + dx, y + dy)] >
                            pair->errors[blitref_pair_index(pair, x, y)];
         i++)
        x += dx, y += dy;
    blitref_lanes steps[BLITREF_SIDES];
    float energies[BLITREF_SIDES];
    for (blitref_side side = 0; side < BLITREF_SIDES; side++) {
        steps[side] = blitref_color_at(&pair->compared[side], x, y) -
                      blitref_color_at(&pair->compared[side], out_x, out_y);
        energies[side] = blitref_color_dot(steps[side], steps[side]);
    }
    const double error = pair->errors[blitref_pair_index(pair, x, y)];
    for (blitref_side side = 0; side < BLITREF_SIDES; side++)
        outline->smooth[side] += 4 * energies[side] < energies[!side] ? error : 0;
    *weights += error;
    const double both = blitref_color_dot(steps[0], steps[1]);
    map->ratios[outline->samples++ % MOST_STEPS] = atan2(2 * both, energies[0] - energies[1]) / 2;
}

/* The ratios are kept as angles, which treats the two pictures alike. */
static void find_usual_ratio(outline_map *map, blitref_region_outline *outline) {
    const int32_t count = blitref_min(outline->samples, MOST_STEPS);
    if (count == 0)
        return;
    for (int32_t i = 0; i < count; i++)
        map->ratios[i] += map->ratios[i] < -M_PI / 4 ? M_PI : 0;
    const double usual = blitref_median(map->ratios, (size_t)count);
    int32_t near = 0;
    for (int32_t i = 0; i < count; i++)
        near += fabs(map->ratios[i] - usual) < 0.1;
    outline->angle = usual;
    outline->angle_share = (double)near / count;
}

static void follow_outline(outline_map *map, blitref_region_outline *outline) {
    double weights = 1e-9;
    for (int32_t y = map->box.y; y < map->box.y + map->box.height; y++)
        for (int32_t x = map->box.x; x < map->box.x + map->box.width; x++)
            for (int32_t way = 0; way < 4 && kind_at(map, x, y) == WRONG; way++) {
                const int32_t dx = (way == 0) - (way == 1), dy = (way == 2) - (way == 3);
                if (kind_at(map, x - dx, y - dy) == OUTSIDE)
                    add_step(map, x, y, dx, dy, outline, &weights);
            }
    outline->smooth[0] /= weights;
    outline->smooth[1] /= weights;
    outline->step = weights / blitref_max(outline->samples, 1);
    find_usual_ratio(map, outline);
}

/* Lengths, not energies, so that a few strong edges do not decide. */
static void measure_detail(const outline_map *map, blitref_region_outline *outline) {
    const blitref_picture_pair *pair = map->evidence->pair;
    const blitref_box own = map->evidence->box;
    const blitref_box box =
        blitref_box_intersect((blitref_box){own.x - SURROUNDINGS, own.y - SURROUNDINGS,
                                            own.width + 2 * SURROUNDINGS, own.height + 2 * SURROUNDINGS},
                              blitref_image_box(&pair->expected));
    const int32_t step = blitref_region_step(box, VISITED);
    double inside = 1e-9, around = 1e-9;
    for (int32_t y = box.y; y < box.y + box.height; y += step)
        for (int32_t x = box.x; x < box.x + box.width; x += step) {
            const blitref_color_gradient in[BLITREF_SIDES] = {
                blitref_color_gradient_at(&pair->compared[0], (float)x, (float)y, 1, 1),
                blitref_color_gradient_at(&pair->compared[1], (float)x, (float)y, 1, 1)};
            const float energies[] = {blitref_gradient_energy(in[0]), blitref_gradient_energy(in[1])};
            const float both = fmaxf(blitref_gradient_dot(in[0], in[1]), 0);
            if (!blitref_box_contains(own, (blitref_box){x, y, 1, 1})) {
                outline->around += sqrtf(fminf(energies[0], energies[1]) / 3);
                around++;
            } else if (kind_at(map, x - 1, y) != OUTSIDE && kind_at(map, x + 1, y) != OUTSIDE &&
                       kind_at(map, x, y - 1) != OUTSIDE && kind_at(map, x, y + 1) != OUTSIDE) {
                for (blitref_side side = 0; side < BLITREF_SIDES; side++)
                    outline->inside[side] +=
                        sqrtf(fmaxf(energies[side] - both * both / (energies[!side] + 12), 0) / 3);
                inside++;
            }
        }
    outline->around /= around;
    outline->inside[0] /= inside;
    outline->inside[1] /= inside;
}

blitref_status blitref_measure_outline(const blitref_region_evidence *evidence,
                                       blitref_region_outline *outline, blitref_error *err) {
    const blitref_box own = evidence->box;
    outline_map map = {evidence,
                       blitref_box_intersect((blitref_box){own.x - MARGIN, own.y - MARGIN,
                                                           own.width + 2 * MARGIN, own.height + 2 * MARGIN},
                                             blitref_image_box(&evidence->pair->expected))};
    *outline = (blitref_region_outline){0};
    if (!(map.kinds = calloc((size_t)blitref_box_area(map.box) + 1, 1)))
        return blitref_fail_memory(err);
    mark_kinds(&map);
    follow_outline(&map, outline);
    measure_detail(&map, outline);
    free(map.kinds);
    return BLITREF_OK;
}
