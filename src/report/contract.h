/* The Direct3D contract and the checks against it, as JSON and as Markdown. */
#ifndef BLITREF_REPORT_CONTRACT_H
#define BLITREF_REPORT_CONTRACT_H

#include "base/array.h"
#include "blitref/contract.h"

#include <jansson.h>

json_t *blitref_d3d_rule_json(const blitref_d3d_rule *rule);
json_t *blitref_vector_report_json(const blitref_vector_report *report);
json_t *blitref_probe_report_json(const blitref_probe_report *report);

/* The readings that remain for a rule, ending with NULL; none if it has no assumption. */
const char *const *blitref_d3d_rule_readings(const blitref_d3d_rule *rule);

/* The whole table, as docs/direct3d.md holds it. */
void blitref_d3d_rules_markdown(blitref_buffer *text);

#endif
