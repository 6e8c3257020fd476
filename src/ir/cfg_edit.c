#include "ir/cfg_edit.h"

#include <assert.h>

static void touch(ph_function *function)
{
    function->valid &= ~(unsigned)PH_CONTROL_FLOW;
}

void ph_set_successors(ph_function *function, ph_block *block, ph_block *const *successors,
                       uint32_t count)
{
    block->successors = count <= PH_COUNT_OF(block->few_successors)
                            ? block->few_successors
                            : PH_RAW_ARRAY(&function->arena, ph_block *, count);
    for (uint32_t i = 0; i < count; i++)
        block->successors[i] = successors[i];
    block->successor_count = count;
    touch(function);
}

static void end_with(ph_function *function, ph_block *block, ph_op op, ph_value *const *operands,
                     uint32_t count)
{
    if (block->last && ph_op_is(block->last->op, PH_TRAIT_TERMINATOR)) {
        ph_rewrite(function, block->last, op, operands, count);
        return;
    }
    ph_value *terminator = ph_new_value(function, op, function->module->void_type, operands, count);
    terminator->location = block->last ? block->last->location : NULL;
    ph_append_value(block, terminator);
}

void ph_end_with_jump(ph_function *function, ph_block *block, ph_block *target)
{
    end_with(function, block, PH_OP_JUMP, NULL, 0);
    ph_set_successors(function, block, &target, 1);
}

void ph_end_with_branch(ph_function *function, ph_block *block, ph_value *condition,
                        ph_block *if_true, ph_block *if_false)
{
    end_with(function, block, PH_OP_BRANCH, &condition, 1);
    ph_set_successors(function, block, (ph_block *[]){if_true, if_false}, 2);
}

void ph_drop_header(ph_function *function, ph_block *block)
{
    if (block->header.merge)
        block->header.merge->merge_of = NULL;
    block->header = (ph_header){.origin = PH_NO_POSITION};
    touch(function);
}

void ph_retarget(ph_function *function, ph_block *block, const ph_block *from, ph_block *to)
{
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (block->successors[i] == from)
            block->successors[i] = to;
    touch(function);
}

/* Moves the instructions from `first` on, and the edges that they end with, to the end of `to`. */
static void move_tail(ph_value *first, ph_block *to)
{
    ph_block *from = first->block;
    ph_value *last = from->last;
    from->last = first->previous;
    *(from->last ? &from->last->next : &from->first) = NULL;
    first->previous = to->last;
    *(to->last ? &to->last->next : &to->first) = first;
    to->last = last;
    for (ph_value *value = first; value; value = value->next)
        value->block = to;

    memcpy(to->few_successors, from->few_successors, sizeof to->few_successors);
    to->successors =
        from->successors == from->few_successors ? to->few_successors : from->successors;
    to->successor_count = from->successor_count;
    from->successors = NULL;
    from->successor_count = 0;
}

ph_block *ph_split_before(ph_function *function, ph_value *value)
{
    ph_block *head = value->block;
    ph_block *tail = ph_new_block(function);
    move_tail(value, tail);
    if (!ph_repeats(head)) {
        ph_header none = tail->header;
        tail->header = head->header;
        head->header = none;
    }
    ph_end_with_jump(function, head, tail);
    head->last->location = value->location;
    return tail;
}

void ph_absorb_successor(ph_function *function, ph_block *block)
{
    ph_block *successor = block->successors[0];
    assert(block->last->op == PH_OP_JUMP && successor->first->op != PH_OP_PHI);
    ph_unlink(block->last);
    move_tail(successor->first, block);
    if (successor->header.kind != PH_PLAIN)
        block->header = successor->header;
    successor->header = (ph_header){.origin = PH_NO_POSITION};
    touch(function);
}

ph_value *ph_phi_value_from(const ph_value *phi, const ph_block *predecessor)
{
    for (uint32_t i = 0; i < phi->count; i++)
        if (ph_phi_edge(phi, i) == predecessor->last)
            return phi->operands[i];
    return NULL;
}

ph_value *ph_place_after(ph_value *value, ph_value **last_phis)
{
    if (value->op != PH_OP_PHI)
        return value->next;
    ph_value **last = &last_phis[value->block->index];
    if (!*last)
        *last = ph_first_after_phis(value->block)->previous;
    return (*last)->next;
}

/* Both phis name every old edge: the next PH_CFG drops those that lead elsewhere. */
static void split_phi(ph_function *function, ph_value *phi, ph_block *gathering)
{
    size_t count = phi->count;
    ph_value *early = ph_new_phi(function, gathering, phi->type, phi->count);
    early->flags = phi->flags & ~(ph_flags)(PH_SEALED | PH_PINNED);
    ph_value **operands = PH_RAW_ARRAY(&function->arena, ph_value *, 2 * (count + 1));
    for (uint32_t i = 0; i < count; i++) {
        early->operands[i] = operands[i] = phi->operands[i];
        early->operands[count + i] = operands[count + 1 + i] = ph_phi_edge(phi, i);
    }
    operands[count] = early;
    operands[2 * count + 1] = gathering->last;
    phi->operands = operands;
    phi->count++;
}

ph_block *ph_gather_edges(ph_function *function, ph_block *target, ph_block *const *predecessors,
                          uint32_t count)
{
    ph_block *gathering = ph_new_block(function);
    ph_end_with_jump(function, gathering, target);
    gathering->last->location = target->first->location;
    for (uint32_t i = 0; i < count; i++)
        ph_retarget(function, predecessors[i], target, gathering);
    PH_EACH_PHI (phi, target)
        split_phi(function, phi, gathering);
    return gathering;
}
