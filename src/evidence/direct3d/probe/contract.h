/* One driver's contract: which driver that is, and its file. */
#ifndef BLITREF_EVIDENCE_DIRECT3D_PROBE_CONTRACT_H
#define BLITREF_EVIDENCE_DIRECT3D_PROBE_CONTRACT_H

#include "blitref/contract.h"

enum { BLITREF_MAX_PROBE_DEVICES = 8, BLITREF_PROBE_SHEETS = 6 };

/* One texture format on one device. */
typedef struct blitref_probe_sheet {
    const char *name;     /* NULL: this API has no such sheet */
    char limitation[128]; /* why it gives no answer; empty if it was drawn */
    int64_t passed, failed;
    int64_t slips;           /* Wine's known fault: alpha 127 passes GREATER 127 */
    char first_failure[256]; /* empty without one */
} blitref_probe_sheet;

typedef struct blitref_probe_device {
    blitref_d3d_api api;
    bool hardware;
    char driver[192];
    char limitation[128]; /* why the whole device gives no answer, or empty */
    blitref_probe_sheet sheets[BLITREF_PROBE_SHEETS];
    /* The cells of an alpha palette with the key on, which have no expected value. */
    int64_t open_cells;                         /* 0: they were not drawn */
    int64_t contradicted[BLITREF_MAX_READINGS]; /* of them, by each reading of "alpha-palette-key" */
    const char *reading;                        /* the one that none contradicts; else NULL */
} blitref_probe_device;

typedef struct blitref_probe_report {
    /* Differs if a cell contradicts the contract or no reading fits; else undetermined if none was tested. */
    blitref_verdict verdict;
    const char *origin; /* "native", "wine" or "synthetic"; only the first is evidence about Windows */
    char system[128];
    char hash[65];
    blitref_probe_device devices[BLITREF_MAX_PROBE_DEVICES];
    size_t device_count;
    int64_t passed, failed, slips;
    bool hardware; /* which kind of device the contract is about */
    blitref_d3d_contract contract;
} blitref_probe_report;

/* Judges a receipt of the probe. One that was altered, or in which a control failed, is BLITREF_ERR_FORMAT.
 * `only` (may be NULL) leaves out all devices but "hal", "rgb", or one such as "dx7-hal". */
blitref_status blitref_probe_import(const blitref_document *receipt, const char *only,
                                    blitref_probe_report *report, blitref_error *err);

/* Stores the report's contract, and reads one from memory. */
blitref_status blitref_contract_save(const char *path, const blitref_probe_report *report,
                                     blitref_error *err);
blitref_status blitref_contract_read(const blitref_document *document, blitref_d3d_contract *contract,
                                     blitref_error *err);

extern const char *const blitref_origins[3];      /* native, wine, synthetic */
extern const char *const blitref_device_kinds[2]; /* by `hardware` */

/* The device of the report that its contract is about. */
const blitref_probe_device *blitref_bound_device(const blitref_probe_report *report);

/* Sets contract->bound. `origin` is one of blitref_origins. */
void blitref_describe_bound(blitref_d3d_contract *contract, const char *origin, const char *driver,
                            const char *system);

#endif
