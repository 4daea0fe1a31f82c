/* Judging what one device of a receipt drew. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_PROBE_DEVICE_H
#define BLITREF_EVIDENCE_DIRECT3D_PROBE_DEVICE_H

#include "blitref/contract.h"
#include "evidence/direct3d/probe/contract.h"
#include "formats/text/json.h"

/* `device` already has its API. A failed control is an error. */
blitref_status blitref_device_judge(const blitref_node *node, bool wine, blitref_probe_device *device,
                                    blitref_error *err);

/* A string field of `object`; "?" if there is none. */
const char *blitref_receipt_text(const json_t *object, const char *field);

#endif
