/* What a delegate took, and why it left the rest. Without a delegate, these add nothing. */
#ifndef TINE_CLI_DELEGATE_REPORT_H
#define TINE_CLI_DELEGATE_REPORT_H

#include "delegate/delegation.h"
#include "json_writer.h"

void print_delegation(const Delegation *delegation, int casts);
void write_delegation(JsonWriter *json, const Delegation *delegation);

#endif
