#include "passes/proposal.h"

#include <assert.h>

ph_folder ph_start_proposal(ph_proposal *proposal, uint32_t limit, const ph_selection *selection,
                            ph_function *function)
{
    assert(limit <= PH_LONGEST_PROPOSAL);
    proposal->count = 0;
    proposal->limit = limit;
    return (ph_folder){.function = function,
                       .rules = selection->rule_set,
                       .enabled = selection->rules,
                       .permit = ph_propose,
                       .user = proposal};
}

bool ph_propose(void *user, const ph_rule *rule, const ph_value *value)
{
    (void)value;
    ph_proposal *proposal = user;
    if (proposal->count == proposal->limit)
        return false;
    proposal->rules[proposal->count++] = rule;
    return true;
}

bool ph_permit_proposal(const ph_selection *selection, const ph_proposal *proposal,
                        ph_position position)
{
    for (uint32_t i = 0; i < proposal->count; i++)
        if (!ph_permit_rule(selection, proposal->rules[i], position))
            return false;
    return true;
}
