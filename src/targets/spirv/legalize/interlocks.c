/* DXC brackets each access to a rasterizer-ordered view with an interlock, but an invocation may
 * only begin and end one once. One section, outside all control flow, takes the place of them all.
 */
#include "ir/copy.h"
#include "targets/spirv/legalize/legalize.h"

static bool runs_once(const ph_block *block)
{
    return !block->parent && !ph_repeats(block);
}

static ph_value *place_to_begin(ph_value *first)
{
    ph_block *block = first->block;
    while (!runs_once(block))
        block = block->dominator;
    return block == first->block ? first : block->last;
}

/* Null if only returns lead out of the construct that `last` is in. */
static ph_value *place_to_end(ph_value *last)
{
    ph_block *block = last->block;
    if (runs_once(block))
        return last;
    while (block->parent)
        block = block->parent;
    return block->header.merge ? ph_first_after_phis(block->header.merge) : NULL;
}

static void enclose(ph_function *function, ph_value *first, ph_value *last)
{
    ph_value *begin = place_to_begin(first);
    ph_value *end = place_to_end(last);
    ph_insert_before(begin, ph_duplicate(function, first));
    if (end)
        ph_insert_before(end, ph_duplicate(function, last));
    for (uint32_t i = begin->block->index; i < (end ? end->block->index : function->blocks.count);
         i++)
        if (function->blocks.items[i]->last->op == PH_OP_RETURN)
            ph_insert_before(function->blocks.items[i]->last, ph_duplicate(function, last));
}

bool spv_place_interlocks(spv_legalizer *l, ph_function *function)
{
    ph_values marks = {0};
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (value, block)
            if (spv_opaque_opcode(value) == SpvOpBeginInvocationInterlockEXT ||
                spv_opaque_opcode(value) == SpvOpEndInvocationInterlockEXT)
                PH_PUSH(l->module->context, marks, value);
    if (marks.count == 0)
        return false;
    ph_value *first = marks.items[0];
    ph_value *last = PH_LAST(marks);
    if (!function->is_entry_point || spv_opaque_opcode(first) != SpvOpBeginInvocationInterlockEXT ||
        spv_opaque_opcode(last) != SpvOpEndInvocationInterlockEXT) {
        ph_remark(l->module->context, first->origin,
                  "this interlock is left as it is: it is in a function that is not inlined, or is "
                  "not paired");
        return false;
    }
    enclose(function, first, last);
    for (uint32_t i = 0; i < marks.count; i++)
        ph_unlink(marks.items[i]);
    PH_RELEASE(l->module->context, marks);
    return true;
}
