/* A draw list on OpenGL ES 3.2, to hold the bounds and the speed against. It takes no keys, stages, depth,
 * shaders or legacy clamping, and an sRGB target only for the whole list. Any failure ends the program. */
#ifndef PORT_LIST_H
#define PORT_LIST_H

#include "port.h"

typedef struct port_list port_list;

/* Uploads the list, which it borrows, to the current context. `y_down` is as in port_style. */
port_list *port_list_create(const blitref_draw_list *list, bool y_down);
void port_list_free(port_list *self);

/* Clears, draws, and waits for the driver. */
void port_list_draw(const port_list *self);
/* Into a packed RGBA image of the list's size. */
void port_list_read(const port_list *self, const blitref_image *image);

#endif
