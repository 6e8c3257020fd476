/* Finds the addresses that step evenly, and shares pointers out among them. */
#include "targets/riscv/addresses/plan.h"

enum { MOST_GROUPS = 24 };
/* A pointer leaves out a constant up to this, and the accesses' offsets make up for it. */
enum { SMALL_OFFSET = 512 };

static rv_address *add_address(rv_plan *plan, const rv_draft_block *block, uint32_t i,
                               const ph_polynomial *polynomial)
{
    rv_plan_loop *loop = rv_plan_loop_of(plan, block->loop);
    rv_instruction *instruction = &block->code[i];
    rv_address *address = PH_NEW(plan->arena, rv_address);
    *address =
        (rv_address){instruction, block, polynomial, instruction->rs1, .next = loop->addresses};
    loop->addresses = rv_plan_block_of(plan, block)->addresses[i] = address;
    instruction->rs1 = RV_ZERO;
    if (rv_is_pure(instruction))
        instruction->rs2 = RV_ZERO;
    for (uint32_t n = 0; n < polynomial->count; n++)
        PH_EACH_FACTOR (variable, polynomial->terms[n].monomial)
            if (plan->nest->variables[variable].loop)
                rv_plan_loop_of(plan, plan->nest->variables[variable].loop)->has_work = true;
    return address;
}

/* A form whose polynomial steps evenly in the block's own loop. */
static ph_form stepping_form(const rv_plan *plan, const rv_draft_block *block, ph_value *value)
{
    ph_form form = ph_form_in(plan->nest, value, block->block);
    bool steps = form.polynomial && ph_varies_in(plan->nest, form.polynomial) == block->loop &&
                 rv_is_linear(plan, form.polynomial);
    return steps ? form : (ph_form){0};
}

static bool find_unsigned_addresses(rv_plan *plan, const rv_draft_block *block)
{
    bool has_found = false;
    for (uint32_t i = 0, at = block->source->first; i < block->count; i++, at++) {
        ph_value *result = plan->draft->site->lifted.results[at];
        if (!rv_is_unsigned_address(result) || result->origin != at)
            continue;
        ph_form form = stepping_form(plan, block, result);
        if (form.polynomial && ph_assume(&plan->assumptions, form.is_whole)) {
            add_address(plan, block, i, form.polynomial);
            has_found = true;
        } else if (block->loop != plan->draft->root) {
            plan->draft->is_partial = true;
        }
    }
    return has_found;
}

static rv_address *definition_of(rv_plan *plan, const rv_address *access, const ph_value *base)
{
    if (base->origin == PH_NO_POSITION || !rv_is_in(plan->draft, access->block->loop, base->block))
        return NULL;
    const rv_draft_block *block = rv_draft_block_of(plan->draft, base->block);
    if (block->loop != access->block->loop)
        return NULL;
    uint32_t i = base->origin - block->source->first;
    rv_address *known = rv_plan_block_of(plan, block)->addresses[i];
    return known ? known : add_address(plan, block, i, access->polynomial);
}

/* Other addresses join in, so that their steps can be shared, but are not worth a wider test. */
static void find_accesses(rv_plan *plan, const rv_draft_block *block)
{
    for (uint32_t i = 0; i < block->count; i++) {
        ph_value *base = plan->draft->site->lifted.bases[block->source->first + i];
        ph_form form = base ? stepping_form(plan, block, base) : (ph_form){0};
        if (!form.polynomial || !ph_assume_for_free(&plan->assumptions, form.is_whole))
            continue;
        rv_address *access = add_address(plan, block, i, form.polynomial);
        access->definition = definition_of(plan, access, base);
    }
}

bool rv_find_addresses(rv_plan *plan)
{
    const rv_draft *draft = plan->draft;
    bool has_found = false;
    for (uint32_t n = 0; n < draft->block_count; n++) {
        plan->blocks[n].addresses = PH_NEW_ARRAY(plan->arena, rv_address *, draft->blocks[n].count);
        has_found |= find_unsigned_addresses(plan, &draft->blocks[n]);
    }
    for (uint32_t n = 0; has_found && n < draft->block_count; n++)
        find_accesses(plan, &draft->blocks[n]);
    return has_found;
}

/* Addresses that are within an offset's reach of one value. */
typedef struct {
    const ph_polynomial *polynomial, *step;
    /* What it saves if they have a pointer of their own. */
    uint64_t saving;
    bool needs_pointer, is_settled;
} group;

static bool offset_from(const ph_polynomial *base, const rv_address *access, int64_t *offset)
{
    return ph_poly_distance(access->polynomial, base, offset) &&
           !__builtin_add_overflow(*offset, access->instruction->immediate, offset) &&
           rv_fits_immediate(*offset);
}

static const ph_polynomial *base_for(const rv_plan *plan, const rv_address *access)
{
    int64_t constant = ph_poly_constant(access->polynomial);
    bool is_small = constant > -SMALL_OFFSET && constant < SMALL_OFFSET &&
                    rv_fits_immediate(constant + access->instruction->immediate);
    return is_small ? ph_poly_offset(plan->arena, access->polynomial, -constant)
                    : access->polynomial;
}

static uint32_t form_groups(rv_plan *plan, const ph_loop *loop, group *groups)
{
    uint32_t count = 0;
    for (rv_address *access = rv_plan_loop_of(plan, loop)->addresses; access;
         access = access->next) {
        if (rv_is_pure(access->instruction))
            continue;
        group *own = groups;
        while (own < groups + count && !offset_from(own->polynomial, access, &(int64_t){0}))
            own++;
        if (own == groups + MOST_GROUPS)
            continue;
        if (own == groups + count) {
            const ph_polynomial *base = base_for(plan, access);
            ph_line line = ph_poly_split(plan->arena, base, ph_counter_of(plan->nest, loop));
            groups[count++] = (group){.polynomial = base, .step = line.slope};
        }
        rv_address *definition = access->definition;
        own->needs_pointer |= !definition;
        if (definition && !definition->is_read && !definition->is_counted)
            own->saving += definition->block->weight;
        if (definition)
            definition->is_counted = true;
    }
    return count;
}

static uint64_t magnitude_of(const ph_polynomial *step)
{
    int64_t coefficient = step->terms[step->count - 1].coefficient;
    return (uint64_t)(coefficient < 0 ? -coefficient : coefficient);
}

/* One that saves something, and then the smallest step, since the others may be multiples of it. */
static bool makes_better_pointer(const group *a, const group *b)
{
    if ((a->saving == 0) != (b->saving == 0))
        return a->saving != 0;
    if (magnitude_of(a->step) != magnitude_of(b->step))
        return magnitude_of(a->step) < magnitude_of(b->step);
    return a->saving >= b->saving;
}

static group *best_unsettled(group *groups, uint32_t count)
{
    group *best = NULL;
    for (group *at = groups; at < groups + count; at++)
        if (!at->is_settled && (!best || makes_better_pointer(at, best)))
            best = at;
    return best;
}

/* A pointer costs one step in each iteration, and so does an address derived from another. The
 * second needs no set-up on each entry, so a pointer has to save more than that. */
void rv_choose_pointers(rv_plan *plan, const ph_loop *loop)
{
    group groups[MOST_GROUPS];
    uint32_t count = form_groups(plan, loop, groups);
    for (group *at = groups; at < groups + count; at++) {
        at->is_settled =
            at->needs_pointer || at->saving > rv_draft_loop_of(plan->draft, loop)->weight;
        if (at->is_settled)
            rv_add_pointer(plan, loop, at->polynomial);
    }
    for (group *at; (at = best_unsettled(groups, count)); at->is_settled = true)
        if (!rv_pointer_with_step(plan, loop, at->step, &(int64_t){0}))
            rv_add_pointer(plan, loop, at->polynomial);
}

static void rewrite_access(rv_plan *plan, const ph_loop *loop, const rv_address *access)
{
    int64_t offset = 0;
    const rv_pointer *pointer = rv_plan_loop_of(plan, loop)->pointers;
    while (pointer && !offset_from(pointer->polynomial, access, &offset))
        pointer = pointer->next;
    if (!pointer && access->definition) {
        access->instruction->rs1 = access->old_base;
        return;
    }
    if (pointer)
        access->instruction->immediate = offset;
    else
        pointer = rv_add_pointer(plan, loop, access->polynomial);
    access->instruction->rs1 = pointer->reg;
    access->instruction->flags |= RV_IS_CHANGED;
}

void rv_rewrite_addresses(rv_plan *plan, const ph_loop *loop)
{
    rv_address *first = rv_plan_loop_of(plan, loop)->addresses;
    for (rv_address *at = first; at && !plan->draft->failure; at = at->next) {
        if (rv_is_pure(at->instruction))
            continue;
        rewrite_access(plan, loop, at);
        if (at->definition && at->instruction->rs1 == at->old_base)
            at->definition->is_read = true;
    }
    for (rv_address *at = first; at && !plan->draft->failure; at = at->next) {
        if (rv_is_pure(at->instruction) && at->is_read)
            rv_change(at->instruction, rv_derive(plan, at->instruction->rd, at->polynomial, NULL));
        else if (rv_is_pure(at->instruction))
            rv_delete(at->instruction);
    }
}
