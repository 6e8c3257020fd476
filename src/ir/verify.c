#include "ir/verify.h"

#include "ir/analysis.h"
#include "ir/typing.h"

static uint32_t expected_successors(const ph_value *terminator)
{
    switch (terminator->op) {
    case PH_OP_JUMP: return 1;
    case PH_OP_BRANCH: return 2;
    case PH_OP_SWITCH: return terminator->count;
    default: return 0;
    }
}

/* `seen` holds the values of the blocks so far, by index. */
static bool is_available(const ph_value *operand, const ph_block *user, const ph_value *const *seen,
                         const ph_function *function)
{
    if (operand->op == PH_OP_FORWARD)
        return false;
    if (operand->index == 0)
        return true;
    if (operand->index >= function->value_limit || seen[operand->index] != operand)
        return false;
    return operand->op == PH_OP_PARAMETER || ph_dominates(operand->block, user);
}

static const char *check_value(const ph_function *function, const ph_value *value,
                               const ph_value *const *seen)
{
    if (ph_op_is(value->op, PH_TRAIT_TERMINATOR) != (value->next == NULL))
        return "a block must end with its only terminator";
    if (value->op == PH_OP_VARIABLE && value->block != function->entry)
        return "a variable is outside the function's first block";
    if (value->index == 0 || value->index >= function->value_limit || seen[value->index])
        return "a value has no index of its own";
    if (value->op == PH_OP_RETURN &&
        (value->count ? !ph_same_shape(value->operands[0]->type, function->return_type)
                      : function->return_type->kind != PH_TYPE_VOID))
        return "a return does not match the function's type";
    if (value->op == PH_OP_PHI)
        return value->previous && value->previous->op != PH_OP_PHI
                   ? "a phi follows an instruction that is not one"
                   : NULL;
    for (uint32_t i = 0; i < value->count; i++)
        if (!is_available(value->operands[i], value->block, seen, function))
            return "an operand's definition does not dominate its use";
    return NULL;
}

static ph_problem check_block(const ph_function *function, const ph_block *block,
                              const ph_value **seen, bool check_types)
{
    if (!block->last || block->successor_count != expected_successors(block->last))
        return (ph_problem){"a block's terminator does not fit its successors", block->origin};
    PH_EACH_VALUE (value, block) {
        const char *message = value->block == block ? check_value(function, value, seen)
                                                    : "an instruction names the wrong block";
        if (!message && check_types && !ph_is_well_typed(value))
            message = "an instruction's operands or result have the wrong types";
        if (message)
            return (ph_problem){message, value->origin};
        seen[value->index] = value;
    }
    return (ph_problem){0};
}

static ph_problem check_phis(const ph_function *function, const ph_block *block,
                             const ph_value *const *seen)
{
    PH_EACH_PHI (phi, block) {
        if (block == function->entry || phi->count != block->predecessor_count)
            return (ph_problem){"a phi does not match its block's predecessors", phi->origin};
        for (uint32_t i = 0; i < phi->count; i++)
            if (ph_phi_edge(phi, i) != block->predecessors[i]->last ||
                !is_available(phi->operands[i], block->predecessors[i], seen, function))
                return (ph_problem){"a phi's operand is not available on its edge", phi->origin};
    }
    return (ph_problem){0};
}

ph_problem ph_verify_values(ph_function *function, bool check_types)
{
    ph_require(function, PH_DOMINATORS);
    if (function->entry->predecessor_count)
        return (ph_problem){"a function's first block is the target of a branch",
                            function->entry->origin};

    ph_arena *scratch = &function->module->scratch;
    ph_arena_mark mark = ph_arena_save(scratch);
    const ph_value **seen = PH_NEW_ARRAY(scratch, const ph_value *, function->value_limit);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        seen[function->parameters[i]->index] = function->parameters[i];

    ph_problem problem = {0};
    for (uint32_t i = 0; i < function->blocks.count && !problem.message; i++)
        problem = check_block(function, function->blocks.items[i], seen, check_types);
    for (uint32_t i = 0; i < function->blocks.count && !problem.message; i++)
        problem = check_phis(function, function->blocks.items[i], seen);
    ph_arena_restore(scratch, mark);
    return problem;
}

static const char *check_header(const ph_block *block)
{
    const ph_block *merge = block->header.merge;
    const ph_block *continue_target = block->header.continue_target;
    ph_op end = block->last->op;
    if (merge && (merge == block || merge->merge_of != block || !ph_dominates(block, merge) ||
                  merge->continue_of || ph_repeats(merge)))
        return "a merge block is shared, or its header does not dominate it";
    if (continue_target &&
        (continue_target->continue_of != block || !ph_dominates(block, continue_target) ||
         (continue_target != block && ph_repeats(continue_target))))
        return "a continue target is shared, or its header does not dominate it";
    if ((block->header.kind == PH_SELECTION && end != PH_OP_BRANCH) ||
        (block->header.kind == PH_SWITCH && end != PH_OP_SWITCH && end != PH_OP_JUMP) ||
        (block->header.kind == PH_LOOP && end != PH_OP_BRANCH && end != PH_OP_JUMP))
        return "a header ends with the wrong kind of branch";
    return NULL;
}

static bool is_legal_edge(ph_block *from, const ph_block *to)
{
    ph_construct kind = from->header.kind;
    const ph_block *loop = kind == PH_LOOP ? from : from->loop;
    const ph_block *breakable = kind == PH_LOOP || kind == PH_SWITCH ? from : from->breakable;
    bool in_continue =
        kind == PH_LOOP ? from->header.continue_target == from : from->in_loop_continue;
    if (to->index <= from->index)
        return to == loop && in_continue && ph_construct_at_end(from) == loop &&
               to->predecessors[to->predecessor_count - 1] == from;
    if (to->merge_of)
        return to->merge_of == ph_construct_at_end(from) || to->merge_of == loop ||
               to->merge_of == breakable;
    if (to->continue_of && to->continue_of != to)
        return to->continue_of == loop && !in_continue;
    return to->parent == ph_construct_at_end(from);
}

static const char *check_edges(ph_block *block)
{
    const ph_block *only_target = NULL;
    bool diverges = block->last->op == PH_OP_SWITCH;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        const ph_block *successor = block->successors[i];
        if (!is_legal_edge(block, successor))
            return "a branch enters or leaves a construct in a way that is not allowed";
        if (!ph_is_exit_target(successor) && successor->index > block->index) {
            diverges |= only_target && only_target != successor;
            only_target = successor;
        }
    }
    if (diverges && block->header.kind != PH_SELECTION && block->header.kind != PH_SWITCH)
        return "a conditional branch has no merge block";
    if (block->last->op == PH_OP_RETURN && block->in_continue)
        return "a continue construct returns";
    return NULL;
}

ph_problem ph_verify_structure(ph_function *function)
{
    ph_require(function, PH_DOMINATORS);
    PH_EACH_BLOCK (block, function) {
        const char *message = check_header(block);
        if (message)
            return (ph_problem){message, block->origin};
    }
    ph_require(function, PH_CONSTRUCTS);
    if (!function->module->structured)
        return (ph_problem){0};
    PH_EACH_BLOCK (block, function) {
        const char *message = check_edges(block);
        if (message)
            return (ph_problem){message, block->last->origin};
    }
    return (ph_problem){0};
}
