#include "targets/stack/engine/optimize/optimize.h"

/* Parameters and constants are in no block, so it does not matter that they are marked. */
static void use(sm_term *term)
{
    if (term)
        term->is_used = true;
}

static void use_state(const sm_region *region, const sm_state *state)
{
    for (uint32_t i = 0; i < region->variable_count; i++)
        use(state->variables[i]);
    for (uint32_t i = 0; i < state->item_count; i++)
        use(state->items[i]);
}

static void use_ending(const sm_region *region, const sm_block *block)
{
    if (block->ending == SM_ENDS_IN_BRANCH) {
        use(block->test.a);
        use(block->test.b);
    } else if (block->ending == SM_ENDS_IN_EXIT) {
        use_state(region, block->state);
    } else if (block->ending == SM_ENDS_IN_JUMP) {
        for (uint32_t i = 0; i < sm_parameter_count(region, block->target); i++)
            use(block->arguments[i]);
    }
}

static bool is_needed(const sm_term *term, bool keeps_checks)
{
    switch (term->action.code) {
    case SM_DO_CONSTANT: return false;
    case SM_DO_COMPUTE: return term->is_used || (keeps_checks && term->is_live && term->exit);
    case SM_DO_LOAD: return term->is_used;
    case SM_DO_STORE:
    case SM_DO_SERVICE: return true;
    default: return term->exit != NULL;
    }
}

void sm_find_live_terms(sm_region *region, bool keeps_checks)
{
    for (uint32_t b = region->blocks.count; b--;) {
        const sm_block *block = region->blocks.items[b];
        if (!block->is_reachable)
            continue;
        use_ending(region, block);
        for (uint32_t i = block->end; i-- > block->first;) {
            sm_term *term = region->terms.items[i];
            term->is_live = is_needed(term, keeps_checks);
            term->is_used = false;
            if (!term->is_live)
                continue;
            use(term->a);
            use(term->b);
            if (term->exit)
                use_state(region, term->exit);
        }
    }
}
