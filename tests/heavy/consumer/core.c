/* A user of the renderer alone: prints the red of a white quad at half alpha. */
#include <blitref.h>

/* It knows no game: a tilted element is posed, and a clock is refused. */
static bool poses_without_a_game(void) {
    const blitref_key key = {0, blitref_pose_default(), .yaw = 60};
    const blitref_element_desc card = {"card", BLITREF_ELEMENT_FILL, .keys = &key, .key_count = 1};
    blitref_scene *scene = NULL;
    blitref_posed posed = {0};
    const bool sound = blitref_scene_create(&(blitref_scene_desc){1, 1, .clock.end = 9}, &scene, NULL) ==
                           BLITREF_ERR_ARGUMENT &&
                       blitref_scene_create(&(blitref_scene_desc){1, 1}, &scene, NULL) == BLITREF_OK &&
                       blitref_scene_add_element(scene, &card, NULL, NULL) == BLITREF_OK &&
                       blitref_scene_pose(scene, 0, &posed, NULL) == BLITREF_OK;
    blitref_scene_free(scene);
    return sound && posed.transform.xx > 0.49 && posed.transform.xx < 0.51;
}

int main(void) {
    uint8_t pixel[3] = {0};
    blitref_quad quad = {
        .width = 1, .height = 1, .transform = {.xx = 1, .yy = 1}, .color = {255, 255, 255, 128}};
    quad.state.blend = blitref_blend_over();
    const blitref_draw_list list = {.width = 1, .height = 1, .quads = &quad, .count = 1};
    const blitref_status status =
        blitref_draw(&list, &(blitref_image){pixel, 1, 1, 0, BLITREF_RGB}, NULL, NULL);
    printf("%d\n", pixel[0]);
    return status != BLITREF_OK || !poses_without_a_game();
}
