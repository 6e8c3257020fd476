/* The body goes inside a loop that runs once, and each return becomes a break. A return inside
 * another loop sets a flag and breaks out one loop at a time. The flag, the result, and values that
 * the new edges bypass go through variables, which the SSA pass then removes. */
#include "passes/merge_returns.h"

#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "ir/copy.h"
#include "ir/memory.h"

enum { DEEPEST_RECOMPUTATION = 8 };

typedef struct {
    ph_function *function;
    ph_block **blocks; /* as they were at the start */
    uint32_t block_count, value_limit;
    /* For each block, the innermost loop around it that holds a return. A header is in its own. */
    ph_block **left_loop;
    /* For each value that must be carried out of such a loop, its variable. */
    ph_value **carriers;
    ph_value **last_phis; /* for ph_place_after() */
    ph_value *result, *has_returned;
    ph_block *exit;
} merger;

static void store_before(ph_function *function, ph_value *place, ph_value *variable,
                         ph_value *value)
{
    ph_emit_before(function, place, PH_OP_STORE, function->module->void_type,
                   (ph_value *[]){variable, value}, 2);
}

static ph_value *load_before(ph_function *function, ph_value *place, ph_value *variable)
{
    return ph_emit_before(function, place, PH_OP_LOAD, variable->type->element, &variable, 1);
}

/* Returns whether there are any. */
static bool find_left_loops(merger *m)
{
    bool any = false;
    for (uint32_t i = 0; i < m->block_count && m->function->module->structured; i++) {
        if (m->blocks[i]->last->op != PH_OP_RETURN)
            continue;
        for (ph_block *loop = m->blocks[i]->loop; loop && !m->left_loop[loop->index];
             loop = loop->loop) {
            m->left_loop[loop->index] = loop;
            any = true;
        }
    }
    for (uint32_t i = 0; i < m->block_count; i++)
        if (!m->left_loop[i] && m->blocks[i]->loop)
            m->left_loop[i] = m->left_loop[m->blocks[i]->loop->index];
    return any;
}

static bool is_bypassed(const merger *m, const ph_value *value, const ph_block *user)
{
    if (!value->block || value->op == PH_OP_VARIABLE)
        return false;
    const ph_block *loop = m->left_loop[value->block->index];
    return loop && loop->header.merge && user->index >= loop->header.merge->index;
}

static bool can_carry(const merger *m, const ph_value *value, const ph_block *user, unsigned depth)
{
    if (!is_bypassed(m, value, user) || !value->type->unmergeable)
        return true;
    if (depth == DEEPEST_RECOMPUTATION || !ph_is_repeatable(value))
        return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (!can_carry(m, value->operands[i], user, depth + 1))
            return false;
    return true;
}

/* The value as it can be had just before `place`. */
static ph_value *carry(merger *m, ph_value *value, ph_value *place)
{
    ph_function *function = m->function;
    if (!is_bypassed(m, value, place->block))
        return value;
    if (value->type->unmergeable) {
        ph_value *again = ph_duplicate(function, value);
        for (uint32_t i = 0; i < again->count; i++)
            again->operands[i] = carry(m, again->operands[i], place);
        ph_insert_before(place, again);
        return again;
    }
    ph_value *variable = value->index < m->value_limit ? m->carriers[value->index] : NULL;
    if (!variable) {
        variable = ph_new_variable(function, value->type);
        store_before(function, ph_place_after(value, m->last_phis), variable, value);
        if (value->index < m->value_limit)
            m->carriers[value->index] = variable;
    }
    return load_before(function, place, variable);
}

/* With `only_check`, says whether it could. */
static bool carry_bypassed_values(merger *m, bool only_check)
{
    for (uint32_t b = 0; b < m->block_count; b++) {
        PH_EACH_VALUE (user, m->blocks[b]) {
            for (uint32_t i = 0; i < user->count; i++) {
                ph_value *place = user->op == PH_OP_PHI ? ph_phi_edge(user, i) : user;
                if (!only_check)
                    user->operands[i] = carry(m, user->operands[i], place);
                else if (!can_carry(m, user->operands[i], place->block, 0))
                    return false;
            }
        }
    }
    return true;
}

static ph_block *break_target(merger *m, ph_block *loop)
{
    if (!loop || !m->function->module->structured)
        return m->exit;
    if (!loop->header.merge) {
        /* Returns are its only way out, so there is no flag to test. */
        ph_block *merge = ph_new_block(m->function);
        ph_end_with_jump(m->function, merge, break_target(m, loop->loop));
        loop->header.merge = merge;
    }
    return loop->header.merge;
}

static void turn_returns_into_breaks(merger *m)
{
    ph_function *function = m->function;
    for (uint32_t i = 0; i < m->block_count; i++) {
        ph_block *block = m->blocks[i];
        ph_value *end = block->last;
        if (end->op != PH_OP_RETURN)
            continue;
        if (m->result)
            store_before(function, end, m->result, end->operands[0]);
        if (m->left_loop[i])
            store_before(function, end, m->has_returned, ph_bool(function->module, true));
        ph_end_with_jump(function, block, break_target(m, block->loop));
    }
}

/* Later blocks first, since splitting a merge block moves any header that it has. */
static void test_flag_after_loops(merger *m)
{
    for (uint32_t i = m->block_count; i--;) {
        ph_block *merge = m->blocks[i];
        const ph_block *loop = merge->merge_of;
        if (!loop || m->left_loop[loop->index] != loop)
            continue;
        ph_block *outer = break_target(m, loop->loop);
        ph_block *rest = ph_split_before(m->function, ph_first_after_phis(merge));
        ph_value *has_returned = load_before(m->function, merge->last, m->has_returned);
        ph_end_with_branch(m->function, merge, has_returned, outer, rest);
    }
}

static void wrap_body(merger *m)
{
    ph_function *function = m->function;
    ph_block *body = function->entry;
    ph_block *entry = function->entry = ph_new_block(function);
    PH_EACH_VALUE_SAFE (value, body) {
        if (value->op == PH_OP_VARIABLE) {
            ph_unlink(value);
            ph_append_value(entry, value);
        }
    }
    ph_end_with_jump(function, entry, body);
    if (m->has_returned)
        store_before(function, entry->last, m->has_returned, ph_bool(function->module, false));
    if (function->module->structured)
        entry->header = (ph_header){.kind = PH_LOOP, .origin = PH_NO_POSITION, .merge = m->exit};

    ph_value *end =
        ph_new_value(function, PH_OP_RETURN, function->module->void_type, NULL, m->result ? 1 : 0);
    ph_append_value(m->exit, end);
    if (m->result)
        end->operands[0] = load_before(function, end, m->result);
}

/* One inside a construct counts as two. */
static uint32_t count_returns(const ph_function *function)
{
    uint32_t returns = 0;
    PH_EACH_BLOCK (block, function)
        if (block->last->op == PH_OP_RETURN)
            returns += block->parent && function->module->structured ? 2 : 1;
    return returns;
}

static bool merge_returns(ph_function *function)
{
    ph_arena *scratch = &function->module->scratch;
    uint32_t count = function->blocks.count;
    merger m = {.function = function,
                .blocks = PH_COPY_ARRAY(scratch, ph_block *, function->blocks.items, count),
                .block_count = count,
                .value_limit = function->value_limit,
                .left_loop = PH_NEW_ARRAY(scratch, ph_block *, count)};
    if (find_left_loops(&m)) {
        if (!carry_bypassed_values(&m, true))
            return false;
        m.carriers = PH_NEW_ARRAY(scratch, ph_value *, m.value_limit);
        m.last_phis = PH_NEW_ARRAY(scratch, ph_value *, count);
        carry_bypassed_values(&m, false);
        m.has_returned = ph_new_variable(function, function->module->bool_type);
    }
    if (function->return_type->kind != PH_TYPE_VOID)
        m.result = ph_new_variable(function, function->return_type);
    m.exit = ph_new_block(function);
    turn_returns_into_breaks(&m);
    if (m.has_returned)
        test_flag_after_loops(&m);
    wrap_body(&m);
    function->valid = 0;
    return true;
}

bool ph_merge_returns(ph_function *function)
{
    ph_require(function, PH_CONSTRUCTS);
    uint32_t returns = count_returns(function);
    if (returns <= 1)
        return true;
    if (function->return_type->unmergeable || returns > 2 * PH_MOST_OPERANDS)
        return false;
    ph_arena_mark mark = ph_arena_save(&function->module->scratch);
    bool merged = merge_returns(function);
    ph_arena_restore(&function->module->scratch, mark);
    return merged;
}
