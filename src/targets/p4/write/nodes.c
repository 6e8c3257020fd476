/* The text of new nodes, and the parentheses that any node needs in a new place. */
#include "targets/p4/write/printer.h"

static p4_binding binding_of(const p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_CONDITIONAL: return P4_BINDS_CONDITIONAL;
    case P4_NODE_BINARY: return p4_operator_binding(node->op);
    case P4_NODE_UNARY:
    case P4_NODE_CAST: return P4_BINDS_PREFIX;
    case P4_NODE_LITERAL:
    case P4_NODE_PARENS: return P4_BINDS_LITERAL;
    default: return P4_BINDS_POSTFIX;
    }
}

p4_binding p4_context_of_part(const p4_node *node, uint32_t n, p4_binding context)
{
    switch (node->kind) {
    case P4_NODE_CONVERSION: return context;
    case P4_NODE_UNARY:
    case P4_NODE_CAST: return P4_BINDS_PREFIX;
    case P4_NODE_BINARY:
        return p4_operator_binding(node->op) ? p4_operator_binding(node->op) + n
                                             : P4_BINDS_LOGICAL_OR;
    case P4_NODE_MEMBER:
    case P4_NODE_CALL:
    case P4_NODE_INDEX: return n == 0 ? P4_BINDS_POSTFIX : P4_BINDS_NOTHING;
    case P4_NODE_SLICE:
    case P4_NODE_SIZED_SLICE: return n == 0 ? P4_BINDS_POSTFIX : P4_BINDS_LOGICAL_OR;
    /* The specification takes only a literal or parentheses for a width and for a priority. */
    case P4_NODE_BASE_TYPE: return P4_BINDS_LITERAL;
    case P4_NODE_ENTRY: return n == 0 ? P4_BINDS_LITERAL : P4_BINDS_LOGICAL_OR;
    /* Compilers differ on how a `?:` inside another is grouped. */
    case P4_NODE_CONDITIONAL:
    case P4_NODE_KEY_ELEMENT:
    case P4_NODE_SWITCH_CASE:
    case P4_NODE_SELECT_CASE: return P4_BINDS_LOGICAL_OR;
    default: return P4_BINDS_NOTHING;
    }
}

/* Writes `before`, and then one of the node's parts. */
static void print_part(p4_printer *printer, const char *before, const p4_node *node,
                       p4_node *const *part)
{
    p4_put_text(printer, before);
    p4_print(printer, *part,
             p4_context_of_part(node, (uint32_t)(part - node->parts), P4_BINDS_NOTHING));
}

static void print_unary(p4_printer *printer, const p4_node *node)
{
    bool is_doubled =
        node->op == P4_MINUS && p4_is_operation(node->operand, P4_NODE_UNARY, P4_MINUS);
    p4_put_text(printer, p4_spelling(node->op));
    print_part(printer, is_doubled ? " " : "", node, &node->operand);
}

static void print_expression(p4_printer *printer, const p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_UNARY: print_unary(printer, node); break;
    case P4_NODE_DEFAULT: p4_put_text(printer, "..."); break;
    case P4_NODE_DONT_CARE: p4_put_text(printer, "default"); break;
    case P4_NODE_BINARY:
        print_part(printer, "", node, &node->left);
        p4_put_text(printer, " ");
        p4_put_text(printer, p4_spelling(node->op));
        print_part(printer, " ", node, &node->right);
        break;
    case P4_NODE_CONDITIONAL:
        print_part(printer, "", node, &node->condition);
        print_part(printer, " ? ", node, &node->then);
        print_part(printer, " : ", node, &node->otherwise);
        break;
    case P4_NODE_CAST:
        p4_put_text(printer, "(");
        p4_print(printer, node->type_ref, P4_BINDS_NOTHING);
        print_part(printer, ")", node, &node->value);
        break;
    case P4_NODE_SLICE:
        print_part(printer, "", node, &node->operand);
        print_part(printer, "[", node, &node->high);
        print_part(printer, ":", node, &node->low);
        p4_put_text(printer, "]");
        break;
    case P4_NODE_MEMBER:
        print_part(printer, "", node, &node->operand);
        p4_put_text(printer, ".");
        p4_put_text(printer, node->name->text);
        break;
    case P4_NODE_RECORD:
        for (uint32_t i = 0; i < node->count; i++) {
            p4_put_text(printer, i ? ", " : "{");
            p4_put_text(printer, node->items[i]->name->text);
            print_part(printer, " = ", node->items[i], &node->items[i]->value);
        }
        p4_put_text(printer, "}");
        break;
    case P4_NODE_CALL:
        print_part(printer, "", node, &node->callee);
        p4_put_text(printer, "()");
        break;
    default: p4_put_text(printer, node->name->text);
    }
}

/* One item a line, each with the comments that were written with it. */
static void print_lines(p4_printer *printer, const p4_node *list, p4_piece indentation)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const p4_node *item = list->items[i];
        bool is_own_statement = list->kind == P4_NODE_BLOCK && !(item->flags & P4_IS_NEW);
        if (i)
            p4_new_line(printer, indentation);
        if (is_own_statement)
            p4_rescue_comments(printer, item->first, item->first, P4_COMMENTS_BEFORE, indentation);
        p4_print_moved(printer, item);
        if (is_own_statement)
            p4_rescue_comments(printer, item->last + 1, item->last + 1, P4_COMMENT_TRAILING,
                               indentation);
    }
}

static void print_braced(p4_printer *printer, const p4_node *list)
{
    if (!list->count) {
        p4_put_text(printer, "{ }");
        return;
    }
    p4_piece outer = p4_output_indentation(printer), inner = p4_indented(printer, outer);
    p4_put_text(printer, "{");
    p4_new_line(printer, inner);
    print_lines(printer, list, inner);
    p4_new_line(printer, outer);
    p4_put_text(printer, "}");
}

static void print_declaration(p4_printer *printer, const p4_node *node)
{
    if (node->annotations) {
        p4_piece indentation = p4_output_indentation(printer);
        p4_print_moved(printer, node->annotations);
        p4_new_line(printer, indentation);
    }
    if (node->kind == P4_NODE_STATE) {
        p4_put_text(printer, "state ");
        p4_put_text(printer, node->name->text);
        print_part(printer, " ", node, &node->body);
        return;
    }
    print_part(printer, node->kind == P4_NODE_CONSTANT ? "const " : "", node, &node->type_ref);
    p4_put_text(printer, " ");
    p4_put_text(printer, node->name->text);
    if (node->extent) {
        print_part(printer, "[", node, &node->extent);
        p4_put_text(printer, "]");
    }
    if (node->value)
        print_part(printer, " = ", node, &node->value);
    p4_put_text(printer, ";");
}

static void print_statement(p4_printer *printer, const p4_node *node)
{
    bool has_semicolon = true;
    switch (node->kind) {
    case P4_NODE_CALL_ONLY: print_part(printer, "", node, &node->operand); break;
    case P4_NODE_ASSIGNMENT:
        print_part(printer, "", node, &node->left);
        print_part(printer, " = ", node, &node->right);
        break;
    case P4_NODE_TRANSITION:
        print_part(printer, "transition ", node, &node->operand);
        has_semicolon = node->operand->kind == P4_NODE_STATE_NAME;
        break;
    default:
        print_part(printer, "", node, &node->label);
        print_part(printer, ": ", node, node->body ? &node->body : &node->target);
        has_semicolon = !node->body;
    }
    p4_put_text(printer, has_semicolon ? ";" : "");
}

static void print_new(p4_printer *printer, const p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_LIST: print_lines(printer, node, p4_output_indentation(printer)); break;
    case P4_NODE_BLOCK: print_braced(printer, node); break;
    case P4_NODE_EMPTY: p4_put_text(printer, "{ }"); break;
    case P4_NODE_UNBRACED: p4_print_moved(printer, node->operand); break;
    case P4_NODE_STATE_NAME: p4_put_text(printer, node->name->text); break;
    case P4_NODE_NAMED_TYPE:
        p4_put_text(printer, node->flags & P4_IS_ABSOLUTE ? "." : "");
        p4_put_text(printer, node->name->text);
        break;
    case P4_NODE_BASE_TYPE:
        p4_put_text(printer, p4_spelling(node->op));
        if (node->width) {
            print_part(printer, "<", node, &node->width);
            p4_put_text(printer, ">");
        }
        break;
    case P4_NODE_SELECT:
        print_part(printer, "select(", node, &node->subject);
        p4_put_text(printer, ") ");
        print_braced(printer, node->cases);
        break;
    default:
        if (p4_is_expression(node))
            print_expression(printer, node);
        else if (p4_is_declaration(node))
            print_declaration(printer, node);
        else
            print_statement(printer, node);
    }
}

void p4_print(p4_printer *printer, const p4_node *node, p4_binding context)
{
    if (node->kind == P4_NODE_CONVERSION) {
        p4_print(printer, node->operand, context);
        return;
    }
    bool needs_parens = p4_is_expression(node) && binding_of(node) < context;
    p4_put_text(printer, needs_parens ? "(" : "");
    if (node->flags & P4_IS_NEW)
        print_new(printer, node);
    else
        p4_print_written(printer, node);
    p4_put_text(printer, needs_parens ? ")" : "");
}
