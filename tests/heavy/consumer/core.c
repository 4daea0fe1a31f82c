/* A user of the renderer alone: prints the red of a white quad at half alpha. */
#include <blitref.h>

int main(void) {
    uint8_t pixel[3] = {0};
    blitref_quad quad = {
        .width = 1, .height = 1, .transform = {.xx = 1, .yy = 1}, .color = {255, 255, 255, 128}};
    quad.state.blend = blitref_blend_over();
    const blitref_draw_list list = {.width = 1, .height = 1, .quads = &quad, .count = 1};
    const blitref_status status =
        blitref_draw(&list, &(blitref_image){pixel, 1, 1, 0, BLITREF_RGB}, NULL, NULL);
    printf("%d\n", pixel[0]);
    return (int)status;
}
