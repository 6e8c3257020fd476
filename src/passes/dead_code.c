/* Keeps what effects depend on, and removes the rest. A construct is needed only if something in it
 * is, and a store to a local variable only if something may read the variable. Uses are counted on
 * the way. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/memory.h"
#include "passes/pass.h"

typedef struct {
    ph_function *function;
    /* By value. */
    bool *is_needed, *is_passed;
    /* For a variable, its first store; for such a store, the variable's next. */
    ph_value **next_store;
    /* By block: whether its construct is needed, and how many instructions are not. */
    bool *is_entered;
    uint32_t *unneeded;
    ph_value **pending;
    uint32_t pending_count;
} marker;

static inline void need(marker *m, ph_value *value)
{
    if (m->is_needed[value->index])
        return;
    m->is_needed[value->index] = true;
    value->uses = 0;
    if (m->is_passed[value->index]) {
        m->pending[m->pending_count++] = value;
        m->unneeded[value->block->index] -= value != value->block->last;
    }
}

static void need_branches_to(marker *m, const ph_block *target)
{
    for (uint32_t i = 0; target && i < target->predecessor_count; i++)
        need(m, target->predecessors[i]->last);
}

/* How a construct is left decides what runs in it. */
static void need_construct(marker *m, ph_block *header)
{
    for (; header && !m->is_entered[header->index]; header = header->parent) {
        m->is_entered[header->index] = true;
        need(m, header->last);
        need_branches_to(m, header->header.merge);
        need_branches_to(m, header->header.continue_target);
        if (ph_repeats(header))
            need_branches_to(m, header);
    }
}

static void mark(marker *m, const ph_value *value)
{
    ph_block *block = value->block;
    for (uint32_t i = 0; i < value->count; i++) {
        need(m, value->operands[i]);
        value->operands[i]->uses++;
    }
    ph_block *construct =
        value == block->last || ph_repeats(block) ? ph_construct_at_end(block) : block->parent;
    if (construct && !m->is_entered[construct->index])
        need_construct(m, construct);
    if (value->op == PH_OP_PHI)
        need_branches_to(m, block);
    if (value->op == PH_OP_VARIABLE)
        for (ph_value *store = m->next_store[value->index]; store;
             store = m->next_store[store->index])
            need(m, store);
}

static bool must_keep_branch(const ph_function *function, const ph_block *block)
{
    const ph_module *module = function->module;
    /* Both ways may lead to one block without a construct, whose removal would take the branch. */
    bool is_idle = block->last->op == PH_OP_BRANCH && block->header.kind == PH_PLAIN &&
                   block->successors[0] == block->successors[1];
    return !module->structured || is_idle || (ph_repeats(block) && !module->loops_terminate) ||
           (block->header.kind != PH_PLAIN && !block->header.merge);
}

/* A loop around such a read may be waiting for another invocation. */
static bool sees_others(const ph_value *value)
{
    return value->op == PH_OP_LOAD ? ph_memory_of(value->operands[0]) <= PH_MEMORY_SHARED
                                   : value->flags & PH_READS;
}

static void note_effect(marker *m, ph_value *value)
{
    ph_value *root = ph_is_open(value, PH_OP_STORE) ? ph_pointer_root(value->operands[0]) : NULL;
    if (root && ph_is_local_variable(root) && root->memory == PH_MEMORY_PRIVATE) {
        m->next_store[value->index] = m->next_store[root->index];
        m->next_store[root->index] = value;
    } else {
        need(m, value);
    }
}

/* Going backwards meets most values after all their users. The others wait in `pending`. */
static void mark_block(marker *m, ph_block *block)
{
    ph_block *loop = ph_repeats(block) ? block : block->loop;
    if (must_keep_branch(m->function, block))
        need(m, block->last);
    PH_EACH_VALUE_REVERSE (value, block) {
        if (loop && sees_others(value))
            need_construct(m, loop);
        if (ph_has_effect(value))
            note_effect(m, value);
        m->is_passed[value->index] = true;
        if (m->is_needed[value->index])
            mark(m, value);
        else
            m->unneeded[block->index] += value != block->last;
    }
}

static bool sweep_block(const marker *m, ph_block *block)
{
    bool changed = false;
    bool is_dead_loop = ph_repeats(block) && !m->is_entered[block->index];
    for (ph_value *value = block->first, *next; value && m->unneeded[block->index]; value = next) {
        next = value->next;
        bool stays = m->is_needed[value->index] || value == block->last;
        if (ph_op_is(value->op, PH_TRAIT_ANNOTATION))
            stays = !is_dead_loop &&
                    (!value->operands[0]->index || value->operands[0]->op == PH_OP_PARAMETER ||
                     m->is_needed[value->operands[0]->index]);
        if (!stays) {
            ph_unlink(value);
            changed = true;
        }
    }
    if (block->header.kind != PH_PLAIN && !m->is_entered[block->index]) {
        ph_end_with_jump(m->function, block, block->header.merge);
        ph_drop_header(m->function, block);
        changed = true;
    }
    return changed;
}

bool ph_remove_dead_code(ph_optimizer *optimizer, ph_function *function)
{
    ph_arena *scratch = &optimizer->module->scratch;
    marker m = {.function = function,
                .is_needed = PH_NEW_ARRAY(scratch, bool, function->value_limit),
                .is_passed = PH_NEW_ARRAY(scratch, bool, function->value_limit),
                .unneeded = PH_NEW_ARRAY(scratch, uint32_t, function->blocks.count),
                .next_store = PH_NEW_ARRAY(scratch, ph_value *, function->value_limit),
                .is_entered = PH_NEW_ARRAY(scratch, bool, function->blocks.count),
                .pending = PH_RAW_ARRAY(scratch, ph_value *, function->value_limit)};
    for (uint32_t i = function->blocks.count; i--;)
        mark_block(&m, function->blocks.items[i]);
    while (m.pending_count)
        mark(&m, m.pending[--m.pending_count]);

    bool changed = false;
    PH_EACH_BLOCK (block, function)
        changed |= sweep_block(&m, block);
    return changed;
}
