/* `if` and `switch`. */
#include "targets/p4/rewrite/rewriter.h"

static p4_node *nothing(p4_rewriter *rewriter, const p4_node *origin)
{
    return p4_new_node(rewriter, origin, P4_NODE_EMPTY, NULL);
}

/* What is left of a branch on a constant, of which `taken` runs. That may be null. */
static p4_node *take_branch(p4_rewriter *rewriter, const p4_node *node, p4_node *taken)
{
    if (!rewriter->is_on[P4_PASS_DEAD_BRANCHES])
        return NULL;
    if (!p4_is_editable(node))
        p4_missed(rewriter, P4_PASS_DEAD_BRANCHES, node, "a directive or a macro is in the way");
    else if (!p4_release_uses(rewriter->program, node, taken))
        p4_missed(rewriter, P4_PASS_DEAD_BRANCHES, node,
                  "the last use of a table or instance would go");
    else if (p4_permit(rewriter, P4_PASS_DEAD_BRANCHES, node))
        return taken ? taken : nothing(rewriter, node);
    return NULL;
}

/* Whether an `else` after the statement would belong to an `if` inside it. */
static bool ends_open(const p4_node *statement)
{
    for (;;) {
        if (statement->kind == P4_NODE_FOR || statement->kind == P4_NODE_FOR_IN)
            statement = statement->body;
        else if (statement->kind == P4_NODE_IF && statement->otherwise)
            statement = statement->otherwise;
        else
            return statement->kind == P4_NODE_IF;
    }
}

static void swap_negated(p4_rewriter *rewriter, p4_node *node)
{
    const p4_node *negation = p4_opened_as(node->condition, P4_NODE_UNARY);
    if (!negation || !node->otherwise || !p4_permit(rewriter, P4_PASS_SWAP_NEGATED_IF, node))
        return;
    p4_node *then = node->then;
    p4_set_child(rewriter->program, node, &node->condition, p4_opened(negation->operand));
    p4_set_child(rewriter->program, node, &node->then, node->otherwise);
    p4_set_child(rewriter->program, node, &node->otherwise, then);
}

static void drop_empty_else(p4_rewriter *rewriter, p4_node *node)
{
    const p4_node *otherwise = node->otherwise;
    if (!otherwise || !p4_is_nothing(rewriter, otherwise))
        return;
    bool is_gone = otherwise->kind == P4_NODE_EMPTY && otherwise->flags & P4_IS_NEW;
    if (is_gone || p4_permit(rewriter, P4_PASS_EMPTY_STATEMENTS, otherwise))
        p4_set_child(rewriter->program, node, &node->otherwise, NULL);
}

p4_node *p4_rewrite_if(p4_rewriter *rewriter, p4_node *node)
{
    const p4_value *condition = p4_known_value(rewriter, node->condition);
    p4_node *result = condition ? take_branch(rewriter, node,
                                              p4_is_zero(condition) ? node->otherwise : node->then)
                                : NULL;
    if (result)
        return result;
    if (p4_is_editable(node) && !rewriter->only_folds) {
        if (p4_is_nothing(rewriter, node->then) && p4_is_nothing(rewriter, node->otherwise) &&
            p4_is_pure(node->condition) && p4_permit(rewriter, P4_PASS_EMPTY_STATEMENTS, node))
            return nothing(rewriter, node);
        drop_empty_else(rewriter, node);
        swap_negated(rewriter, node);
        drop_empty_else(rewriter, node);
    }
    if (node->otherwise && ends_open(node->then))
        p4_set_child(rewriter->program, node, &node->then,
                     p4_new_list(rewriter, node->then, P4_NODE_BLOCK, &node->then, 1));
    return NULL;
}

/* Returns false unless the labels up to the one that matches are all known. */
static bool find_taken_case(p4_rewriter *rewriter, const p4_node *node, p4_node **body)
{
    const p4_value *subject = p4_known_value(rewriter, node->subject);
    if (!subject)
        return false;
    bool has_matched = false;
    *body = NULL;
    P4_EACH (item, node->cases) {
        if (!has_matched && item->label->kind != P4_NODE_DONT_CARE) {
            const p4_value *label = p4_known_value(rewriter, item->label);
            if (!label)
                return false;
            has_matched = label == subject;
        }
        has_matched |= item->label->kind == P4_NODE_DONT_CARE;
        if (has_matched && (*body = item->body))
            break;
    }
    /* A function may end with a switch that names all of an enum's members, and return in each. */
    if (!has_matched && node->subject->type->kind == P4_TYPE_ENUM &&
        node->cases->count >= node->subject->type->declaration->members->count)
        return false;
    return !*body || (*body)->flags & P4_HAS_SPAN;
}

static p4_node *without_empty_switch(p4_rewriter *rewriter, const p4_node *node)
{
    P4_EACH (item, node->cases)
        if (!p4_is_nothing(rewriter, item->body))
            return NULL;
    if (p4_is_pure(node->subject))
        return p4_permit(rewriter, P4_PASS_EMPTY_STATEMENTS, node) ? nothing(rewriter, node) : NULL;
    const p4_node *run = p4_opened_as(node->subject, P4_NODE_MEMBER);
    p4_node *call = run ? p4_opened_as(run->operand, P4_NODE_CALL) : NULL;
    if (!call || run->type->kind != P4_TYPE_ACTION_RUN ||
        !p4_permit(rewriter, P4_PASS_EMPTY_STATEMENTS, node))
        return NULL;
    p4_node *statement = p4_new_node(rewriter, node, P4_NODE_CALL_ONLY, NULL);
    statement->operand = call;
    return statement;
}

static bool misses_an_action(p4_program *program, const p4_node *node)
{
    if (node->subject->type->kind != P4_TYPE_ACTION_RUN)
        return false;
    const p4_node *table = node->subject->type->declaration;
    uint32_t actions =
        p4_find_member(program, table, program->fixed_symbols[P4_ACTIONS])->members->count;
    return node->cases->count < actions;
}

static p4_node *new_case(p4_rewriter *rewriter, const p4_node *origin, p4_node *label)
{
    p4_node *item = p4_new_node(rewriter, origin, P4_NODE_SWITCH_CASE, NULL);
    item->label = label;
    item->body = p4_new_list(rewriter, origin, P4_NODE_BLOCK, NULL, 0);
    return item;
}

static void complete_switch(p4_rewriter *rewriter, p4_node *node)
{
    p4_node *cases = node->cases, **slot = &cases->items[cases->count - 1], *last = *slot;
    bool needs_default =
        last->label->kind != P4_NODE_DONT_CARE && misses_an_action(rewriter->program, node);
    if ((last->body && !needs_default) || !p4_is_editable(last) ||
        !p4_permit(rewriter, P4_PASS_COMPLETE_SWITCH, last))
        return;
    p4_node *items[] = {
        last->body ? last : new_case(rewriter, last, last->label),
        new_case(rewriter, last, p4_new_node(rewriter, last, P4_NODE_DONT_CARE, NULL))};
    p4_set_child(rewriter->program, cases, slot,
                 p4_new_list(rewriter, last, P4_NODE_LIST, items, 1 + needs_default));
    p4_set_child(rewriter->program, node, &node->cases, cases);
}

p4_node *p4_rewrite_switch(p4_rewriter *rewriter, p4_node *node)
{
    p4_node *body, *result = NULL;
    if (!p4_is_editable(node->cases))
        return NULL;
    if (find_taken_case(rewriter, node, &body))
        result = take_branch(rewriter, node, body);
    if (!result && p4_is_editable(node))
        result = without_empty_switch(rewriter, node);
    if (!result && node->cases->count)
        complete_switch(rewriter, node);
    return result;
}
