#include "targets/p4/outline.h"

#include "targets/p4/syntax/tree.h"

typedef struct {
    uint64_t statements, operators;
} counts;

static bool is_included(const p4_program *program, const p4_node *node)
{
    return program->tokens.items[node->at].flags & P4_FROM_INCLUDE;
}

static void count(const p4_program *program, const p4_node *node, counts *totals)
{
    if (!is_included(program, node)) {
        totals->operators += (node->kind >= P4_NODE_UNARY && node->kind <= P4_NODE_CAST) ||
                             node->kind == P4_NODE_SLICE || node->kind == P4_NODE_SIZED_SLICE;
        totals->statements += node->kind >= P4_NODE_EMPTY && node->kind <= P4_NODE_TRANSITION &&
                              node->kind != P4_NODE_SWITCH_CASE;
    }
    for (uint32_t i = 0; i < p4_child_count(node); i++)
        if (p4_child(node, i))
            count(program, p4_child(node, i), totals);
}

void p4_measure(p4_program *program, ph_figures *figures)
{
    counts totals = {0};
    count(program, program->root, &totals);
    ph_set_figure(program->context, figures, "instructions", totals.statements + totals.operators);
    ph_set_figure(program->context, figures, "statements", totals.statements);
    ph_set_figure(program->context, figures, "operators", totals.operators);
}

static ph_outline_block block_for(p4_program *program, const char *label, const p4_node *body)
{
    ph_outline_block block = {.label = label};
    ph_append(program->context, &block.code, "%s", "");
    for (uint32_t i = body->at + 1; i < body->last; i++) {
        const p4_token *token = &program->tokens.items[i];
        const char *space = !block.code.count               ? ""
                            : token->flags & P4_STARTS_LINE ? "\n"
                            : token->flags & P4_AFTER_SPACE ? " "
                                                            : "";
        ph_append(program->context, &block.code, "%s%s", space, token->symbol->text);
    }
    if (block.code.count)
        ph_append(program->context, &block.code, "\n");
    return block;
}

static void add_successor(p4_program *program, ph_outline_block *block, const p4_node *target)
{
    if (target->declaration)
        PH_PUSH(program->context, block->successors, target->declaration->ordinal);
}

static ph_outline_block block_for_state(p4_program *program, const p4_node *state)
{
    const p4_node *body = state->body, *last = body->count ? body->items[body->count - 1] : body;
    ph_outline_block block = block_for(program, state->name->text, body);
    if (last->kind != P4_NODE_TRANSITION)
        return block;
    if (last->operand->kind == P4_NODE_STATE_NAME)
        add_successor(program, &block, last->operand);
    P4_EACH (item, last->operand->cases)
        add_successor(program, &block, item->target);
    return block;
}

static void add_states(p4_program *program, ph_outline_function *function, const p4_node *parser)
{
    uint32_t count = 1;
    P4_EACH (member, parser->members)
        if (member->kind == P4_NODE_STATE)
            member->ordinal = p4_symbol_is(member->name, "start") ? 0 : count++;
    PH_RESERVE(program->context, function->blocks, count);
    function->blocks.count = count;
    P4_EACH (member, parser->members)
        if (member->kind == P4_NODE_STATE)
            function->blocks.items[member->ordinal] = block_for_state(program, member);
}

static void add_function(p4_program *program, ph_outline *outline, const p4_node *node,
                         const p4_node *control)
{
    if (!p4_is_declaration(node) || is_included(program, node))
        return;
    if (node->kind == P4_NODE_CONTROL)
        P4_EACH (member, node->members)
            add_function(program, outline, member, node);
    if (node->kind == P4_NODE_PARSER ? !node->members : !node->body)
        return;
    ph_text name = {0};
    ph_append(program->context, &name, "%s%s%s", control ? control->name->text : "",
              control ? "." : "", node->name->text);
    ph_outline_function function = {.name = name.items};
    if (node->body) {
        ph_outline_block block = block_for(program, control ? "action" : "body", node->body);
        PH_PUSH(program->context, function.blocks, block);
    } else {
        add_states(program, &function, node);
    }
    PH_PUSH(program->context, *outline, function);
}

ph_outline p4_outline(p4_program *program)
{
    ph_outline outline = {0};
    P4_EACH (node, program->root)
        add_function(program, &outline, node, NULL);
    return outline;
}
