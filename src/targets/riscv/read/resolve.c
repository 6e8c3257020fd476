/* Decides what each label and each jump is, once all their uses are known. */
#include "base/characters.h"
#include "targets/riscv/read/reader.h"

enum { LONGEST_ALIAS_CHAIN = 8 };

static bool returns_twice(const rv_symbol *callee)
{
    rv_span name = {callee->name, callee->name + callee->length};
    while (rv_starts_with(name, "_"))
        name.at++;
    return rv_is_among(name, "setjmp sigsetjmp savectx vfork getcontext swapcontext ");
}

static void resolve_call(rv_function *function, rv_instruction *call)
{
    for (unsigned n = 0; call->target->alias && n < LONGEST_ALIAS_CHAIN; n++)
        call->target = call->target->alias;
    rv_symbol *callee = call->target;
    if (!callee->is_call_target && returns_twice(callee)) {
        rv_leave_alone(function, call->start, "this call returns twice");
        return;
    }
    callee->is_call_target = true;
    if (!callee->function) {
        if (callee->is_defined && !callee->is_global)
            rv_leave_alone(function, call->start, "this calls a label that is no function");
        return;
    }
    call->flags |= RV_SPARES_REGISTERS;
    if (call->op == RV_HELPER)
        rv_leave_alone(callee->function, callee->function->start,
                       "it is called in a way of its own");
}

/* A name that this file does not define is another file's function, unless it is a local one. */
static bool is_function(const rv_symbol *symbol)
{
    if (symbol->function)
        return symbol == symbol->function->name;
    return !symbol->is_defined && *symbol->name != '.' && !ph_is_digit(*symbol->name);
}

static void resolve_jump(rv_function *function, rv_instruction *jump)
{
    rv_symbol *target = jump->target;
    if (target->function == function && !is_function(target)) {
        target->is_branch_target = true;
    } else if (jump->op == RV_JUMP && is_function(target)) {
        jump->op = RV_TAIL;
        jump->immediate = RV_CALL_READS | RV_EXIT_READS;
    } else {
        rv_leave_alone(function, jump->start, "this branch leaves it");
        if (target->function)
            rv_leave_alone(target->function, jump->start, "this branch enters it");
    }
}

static void resolve_transfers(rv_function *function)
{
    for (uint32_t i = 0; i < function->code.count; i++) {
        rv_instruction *instruction = &function->code.items[i];
        if (rv_goes_to_label(instruction))
            resolve_jump(function, instruction);
        if (instruction->target &&
            (instruction->op == RV_TAIL || rv_shape_of(instruction) == RV_SHAPE_CALL))
            resolve_call(function, instruction);
    }
}

static bool has_dispatch(const rv_function *function)
{
    for (uint32_t i = 0; i < function->code.count; i++)
        if (function->code.items[i].op == RV_DISPATCH)
            return true;
    return false;
}

/* Labels that nothing can go to are dropped, so that debug information cannot affect the code. */
static void sift_labels(rv_function *function)
{
    bool may_have_tables = has_dispatch(function);
    rv_instruction *code = function->code.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < function->code.count; i++) {
        rv_symbol *label = code[i].op == RV_LABEL ? code[i].target : NULL;
        if (label) {
            bool is_seen_outside = label->is_global || label->is_call_target || label->is_pinned ||
                                   (label->is_in_data && !may_have_tables);
            if (is_seen_outside && (!label->is_at_entry || label->is_branch_target))
                rv_leave_alone(function, code[i].start, "this label can be reached from outside");
        }
        if (!label || label->is_branch_target || (label->is_in_data && may_have_tables))
            code[kept++] = code[i];
        else if (kept)
            code[kept - 1].flags |= code[i].flags & RV_CHANGES_FRAME;
    }
    function->code.count = kept;
}

void rv_resolve(rv_program *program)
{
    for (uint32_t i = 0; i < program->functions.count; i++)
        resolve_transfers(program->functions.items[i]);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        rv_function *function = program->functions.items[i];
        sift_labels(function);
        if (program->has_short_branches && rv_most_bytes(&function->code) > RV_BRANCH_REACH)
            rv_leave_alone(function, function->start, RV_OUT_OF_REACH);
    }
}
