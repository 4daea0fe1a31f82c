/* One driver's contract: which driver that is, and its file. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_PROBE_CONTRACT_H
#define BLITREF_EVIDENCE_DIRECT3D_PROBE_CONTRACT_H

#include "blitref/contract.h"

extern const char *const blitref_origins[3];      /* native, wine, synthetic */
extern const char *const blitref_device_kinds[2]; /* by `hardware` */

/* The device of the report that its contract is about. */
const blitref_probe_device *blitref_bound_device(const blitref_probe_report *report);

/* Sets contract->bound. `origin` is one of blitref_origins. */
void blitref_describe_bound(blitref_d3d_contract *contract, const char *origin, const char *driver,
                            const char *system);

#endif
