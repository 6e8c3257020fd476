#include "targets/stack/engine/region.h"

sm_term *sm_constant_term(sm_region *region, sm_value value)
{
    sm_term *term = ph_table_get(&region->constants, (uint64_t)value);
    if (!term) {
        term = PH_NEW(region->arena, sm_term);
        term->action.code = SM_DO_CONSTANT;
        term->value = value;
        term->is_small = sm_is_small(value);
        ph_table_add(region->context, &region->constants, (uint64_t)value, term);
    }
    return term;
}

sm_term *sm_new_parameter(const sm_region *region, uint32_t n)
{
    sm_term *term = PH_NEW(region->arena, sm_term);
    term->action.code = SM_DO_PARAMETER;
    term->value = n;
    term->is_small = n < SM_FIRST_CELL || !region->assumptions.expects_bigs;
    return term;
}

sm_term *sm_append_term(sm_region *region, sm_block *block, sm_action action, sm_term *a,
                        sm_term *b)
{
    sm_term *term = PH_NEW(region->arena, sm_term);
    term->action = action;
    term->a = a;
    term->b = b;
    term->block = block;
    term->value = region->terms.count;
    PH_PUSH(region->context, region->terms, term);
    block->end = region->terms.count;
    return term;
}
