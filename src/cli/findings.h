/* Causes and blind spots, as people read them. */
#ifndef BLITREF_CLI_FINDINGS_H
#define BLITREF_CLI_FINDINGS_H

#include "cli/cli.h"

/* Indented lines, like those of cli_print_difference. */
void cli_print_causes(const blitref_causes *causes);
void cli_print_blind_spots(const blitref_scene *scene, const blitref_blind_spots *spots);

void cli_print_readings(const blitref_reading_verdicts *readings);

#endif
