/* Direct3D's states and hex values in JSON, as scene files and vector files both hold them. */
#ifndef BLITREF_FORMATS_DIRECT3D_STATES_JSON_H
#define BLITREF_FORMATS_DIRECT3D_STATES_JSON_H

#include "blitref/direct3d.h"
#include "formats/text/json.h"

/* Each of these leaves its result alone if the node is absent. */

/* Sets the states that the object names, over those that `states` holds. */
blitref_status blitref_node_states(const blitref_node *node, blitref_d3d_states *states, blitref_error *err);
blitref_status blitref_node_api(const blitref_node *node, blitref_d3d_api *api, blitref_error *err);
blitref_status blitref_node_texel_format(const blitref_node *node, blitref_texel_format *format,
                                         blitref_error *err);
/* A string of up to eight hex digits, with or without 0x. */
blitref_status blitref_node_hex(const blitref_node *node, uint32_t *value, blitref_error *err);

/* The states that were given, with their values as names or, if not `named`, as numbers. NULL without memory.
 */
json_t *blitref_d3d_states_json(const blitref_d3d_states *states, bool named);

#endif
