/* The text that `contract` prints, from contract_text.c. */
#ifndef BLITREF_CLI_CONTRACT_H
#define BLITREF_CLI_CONTRACT_H

#include "cli/cli.h"

void cli_print_rule(const blitref_d3d_rule *rule);
void cli_print_rules(void);
void cli_print_vector_report(const blitref_vector_report *report);
void cli_print_probe_report(const blitref_probe_report *report, const char *contract_path);

#endif
