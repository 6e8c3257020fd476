/* The walk over declarations and statements, and blocks. */
#include "targets/p4/rewrite/rewriter.h"

const p4_value *p4_known_value(const p4_rewriter *rewriter, p4_node *node)
{
    return node->flags & P4_IS_FOLDABLE ? p4_evaluate(rewriter->program, node) : NULL;
}

bool p4_has_lasting_annotation(const p4_node *block)
{
    P4_EACH (annotation, block->annotations)
        if (!p4_symbol_is(annotation->name, "likely") &&
            !p4_symbol_is(annotation->name, "unlikely"))
            return true;
    return false;
}

/* Such a block was written for its comment, which needs the code around it. */
static bool holds_only_comments(const p4_rewriter *rewriter, const p4_node *block)
{
    if (block->count || block->flags & P4_IS_NEW || rewriter->is_flat)
        return false;
    const p4_token *close = &rewriter->program->tokens.items[block->last];
    return memchr(p4_text_at(rewriter->program, close[-1].end), '/', close->start - close[-1].end);
}

bool p4_is_nothing(const p4_rewriter *rewriter, const p4_node *statement)
{
    if (!statement)
        return true;
    if (statement->kind == P4_NODE_UNBRACED)
        return p4_is_nothing(rewriter, statement->operand);
    if (statement->kind == P4_NODE_EMPTY)
        return p4_is_editable(statement);
    if (statement->kind != P4_NODE_BLOCK || !p4_is_editable(statement) ||
        p4_has_lasting_annotation(statement) || holds_only_comments(rewriter, statement))
        return false;
    P4_EACH (item, statement)
        if (!p4_is_nothing(rewriter, item))
            return false;
    return true;
}

static bool is_mergeable(const p4_rewriter *rewriter, const p4_node *block)
{
    if (block->kind != P4_NODE_BLOCK || !p4_is_editable(block) || p4_has_lasting_annotation(block))
        return false;
    /* A macro among its statements may declare something in another configuration. */
    P4_EACH (item, block)
        if (p4_is_declaration(item) ||
            rewriter->program->tokens.items[item->first].flags & P4_CONFIGURABLE)
            return false;
    return true;
}

static void tidy_item(p4_rewriter *rewriter, p4_node *block, p4_node **slot)
{
    p4_node *item = *slot, *replacement = NULL;
    if (item->kind == P4_NODE_EMPTY && p4_is_editable(item) && !(item->flags & P4_IS_NEW)) {
        if (p4_permit(rewriter, P4_PASS_EMPTY_STATEMENTS, item))
            replacement = p4_new_node(rewriter, item, P4_NODE_EMPTY, NULL);
    } else if (is_mergeable(rewriter, item) && p4_permit(rewriter, P4_PASS_MERGE_BLOCKS, item)) {
        replacement = p4_new_node(rewriter, item, P4_NODE_UNBRACED, NULL);
        replacement->operand = item;
    }
    if (replacement)
        p4_set_child(rewriter->program, block, slot, replacement);
}

static void rewrite_children(p4_rewriter *rewriter, p4_node *node)
{
    for (uint32_t i = 0; i < p4_child_count(node); i++) {
        p4_node **slot = &p4_children(node)[i];
        if (*slot)
            p4_rewrite_code(rewriter, node, slot);
        if (node->kind == P4_NODE_BLOCK && !rewriter->only_folds)
            tidy_item(rewriter, node, slot);
    }
}

static void rewrite_assignment(p4_rewriter *rewriter, p4_node *node)
{
    p4_rewrite_part(rewriter, node, &node->left, (p4_place){.is_written = true});
    p4_rewrite_part(rewriter, node, &node->right, p4_place_of_right(node));
}

static p4_node *rewritten(p4_rewriter *rewriter, p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_ASSIGNMENT: rewrite_assignment(rewriter, node); return node;
    case P4_NODE_TRANSITION: p4_rewrite_select(rewriter, node); return node;
    case P4_NODE_TABLE: p4_rewrite_table(rewriter, node); return node;
    case P4_NODE_CALL_ONLY:
        /* No statement starts with a literal or a cast. */
        p4_rewrite_parts(rewriter, node->operand, (p4_place){.is_written = true});
        p4_set_child(rewriter->program, node, &node->operand, node->operand);
        return node;
    default: rewrite_children(rewriter, node);
    }
    p4_node *replacement = NULL;
    if (node->kind == P4_NODE_IF)
        replacement = p4_rewrite_if(rewriter, node);
    else if (node->kind == P4_NODE_SWITCH && !rewriter->only_folds)
        replacement = p4_rewrite_switch(rewriter, node);
    else if (node->kind == P4_NODE_PARSER && rewriter->is_on[P4_PASS_REMOVE_PARSER_IF])
        p4_remove_parser_ifs(rewriter, node);
    return replacement ? replacement : node;
}

static bool is_all_included(const p4_program *program, const p4_node *node)
{
    const p4_token *tokens = program->tokens.items;
    return p4_is_declaration(node) &&
           tokens[node->first].flags & tokens[node->last].flags & P4_FROM_INCLUDE;
}

void p4_rewrite_code(p4_rewriter *rewriter, p4_node *parent, p4_node **slot)
{
    p4_node *node = *slot;
    if (p4_is_expression(node) || p4_is_type_ref(node)) {
        /* A constant may be used anywhere, and labels must differ. */
        bool is_checked = parent->kind == P4_NODE_CONSTANT || parent->kind == P4_NODE_SWITCH_CASE;
        p4_rewrite_part(rewriter, parent, slot, (p4_place){.stays_unknown = is_checked});
        return;
    }
    if (is_all_included(rewriter->program, node))
        return;
    bool only_folded = rewriter->only_folds;
    rewriter->only_folds |= p4_find_annotation(node, "disable_optimization") != NULL;
    p4_set_child(rewriter->program, parent, slot, rewritten(rewriter, node));
    rewriter->only_folds = only_folded;
}
