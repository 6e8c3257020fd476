/* Lifts every expression without folding it, so that `stats` can count operators and shapes. */
#include "targets/p4/rewrite/algebra.h"

static void summarize_all(const p4_rewriter *rewriter, p4_node *node)
{
    for (uint32_t i = 0; i < p4_child_count(node); i++)
        if (p4_child(node, i))
            summarize_all(rewriter, p4_child(node, i));
    if (p4_is_expression(node) || p4_is_type_ref(node) || node->kind == P4_NODE_LIST)
        p4_summarize(rewriter, node);
}

static void lift_all(p4_algebra *algebra, p4_node *node)
{
    if (!p4_is_expression(node) || !node->type || !p4_is_liftable(algebra->rewriter, node)) {
        for (uint32_t i = 0; i < p4_child_count(node); i++)
            if (p4_child(node, i))
                lift_all(algebra, p4_child(node, i));
        return;
    }
    algebra->root = node;
    ph_value *value = p4_lift(algebra);
    ph_value *use =
        ph_new_value(algebra->function, PH_OP_OPAQUE, algebra->module->void_type, &value, 1);
    use->flags = PH_EFFECT;
    ph_append_value(algebra->block, use);
    uint32_t count = algebra->parts.count;
    const p4_lifted *parts =
        PH_COPY_ARRAY(&algebra->module->arena, p4_lifted, algebra->parts.items, count);
    for (uint32_t i = 0; i < count; i++)
        if (parts[i].is_leaf)
            lift_all(algebra, parts[i].node);
}

ph_module *p4_lift_program(p4_program *program)
{
    p4_rewriter rewriter = {.program = program};
    p4_algebra *algebra = p4_start_algebra(&rewriter);
    algebra->function->is_exported = true;
    p4_find_origins(program);
    summarize_all(&rewriter, program->root);
    lift_all(algebra, program->root);
    ph_append_value(algebra->block, ph_new_value(algebra->function, PH_OP_RETURN,
                                                 algebra->module->void_type, NULL, 0));
    return algebra->module;
}
