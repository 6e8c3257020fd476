/* The whole program is one function. Calls and computed jumps go through a switch each. */
#include "targets/stack/effects.h"
#include "targets/stack/llvm/emitter.h"
#include "targets/stack/runtime/run.h"

#include <inttypes.h>

/* From sources.cmake. */
extern const char sm_llvm_runtime[];

enum {
    /* LLVM's time grows faster than the size of a function, so a larger program calls the run-time
     * support where a smaller one inlines it, and a much larger one is not optimized. */
    MOST_TO_INLINE = 4000,
    MOST_TO_OPTIMIZE = 10000,
    /* Big numbers are collected only between blocks. */
    LONGEST_BLOCK = 256,
};

static sm_operand emit_load(sm_emitter *emitter, sm_operand address)
{
    return SM_DEFINE(emitter, "call i64 @load(i64* %%heap, i64 %s)\n", address.text);
}

static void emit_store(sm_emitter *emitter, sm_operand address, sm_operand value)
{
    SM_EMIT(emitter, "  call void @store(i64* %%heap, i64 %s, i64 %s, i64 %s)\n", address.text,
            value.text, emitter->site.text);
}

static void fetch_operands(sm_emitter *emitter, const sm_instruction *instruction,
                           sm_operand operands[2])
{
    for (unsigned n = 0; n < 2; n++) {
        sm_mode mode = instruction->mode[n];
        if (mode == SM_COPIED)
            operands[n] = sm_emit_copy(emitter, (uint32_t)instruction->operand[n]);
        else if (mode == SM_IMMEDIATE)
            operands[n] = sm_emit_constant(emitter, instruction->operand[n]);
        else if (mode == SM_CELL)
            operands[n] = emit_load(emitter, sm_emit_constant(emitter, instruction->operand[n]));
    }
    for (unsigned n = 2; n-- > 0;)
        if (instruction->mode[n] == SM_POPPED)
            operands[n] = sm_emit_pop(emitter);
}

static sm_operand emit_operation(sm_emitter *emitter, const char *type_and_name, sm_operand a,
                                 sm_operand b)
{
    emitter->may_have_allocated = true;
    return SM_DEFINE(emitter, "call %s(i64 %s, i64 %s, i64 %s)\n", type_and_name, a.text, b.text,
                     emitter->site.text);
}

static void emit_arithmetic(sm_emitter *emitter, const sm_instruction *instruction, sm_operand a,
                            sm_operand b)
{
    static const char *const functions[SM_OP_COUNT] = {[SM_ADD] = "i64 @add",
                                                       [SM_SUB] = "i64 @sub",
                                                       [SM_MUL] = "i64 @mul",
                                                       [SM_ADD_MOD] = "i64 @add",
                                                       [SM_SUB_MOD] = "i64 @sub"};
    sm_op op = instruction->op;
    if (functions[op])
        a = emit_operation(emitter, functions[op], a, b);
    if (op <= SM_MUL) {
        sm_emit_push(emitter, a);
        return;
    }
    if (op >= SM_ADD_MOD)
        b = sm_emit_constant(emitter, instruction->modulus);
    sm_operand both = emit_operation(emitter, "{ i64, i64 } @divide", a, b);
    if (op == SM_DIV || op == SM_DIVMOD)
        sm_emit_push(emitter, SM_DEFINE(emitter, "extractvalue { i64, i64 } %s, 0\n", both.text));
    if (op != SM_DIV)
        sm_emit_push(emitter, SM_DEFINE(emitter, "extractvalue { i64, i64 } %s, 1\n", both.text));
}

static void emit_stack_operation(sm_emitter *emitter, const sm_instruction *instruction,
                                 sm_operand a)
{
    sm_operand depth;
    switch (instruction->op) {
    case SM_PUSH: sm_emit_push(emitter, a); break;
    case SM_MOVE: sm_emit_move(emitter, instruction->count); break;
    case SM_SLIDE:
        depth = sm_spill(emitter);
        sm_set_depth(emitter, SM_DEFINE(emitter, "call i64 @slide(i64* %%stack, i64 %s, i64 %u)\n",
                                        depth.text, instruction->count));
        break;
    case SM_HALIBUT:
        depth = sm_spill(emitter);
        sm_set_depth(emitter,
                     SM_DEFINE(emitter, "call i64 @halibut(i64* %%stack, i64 %s, i64 %s, i64 %s)\n",
                               depth.text, a.text, emitter->site.text));
        break;
    case SM_PUSH_MANY:
        for (uint32_t n = 0; n < instruction->count; n++)
            sm_emit_push(
                emitter,
                sm_emit_constant(emitter, emitter->program->runs.items[instruction->first + n]));
        break;
    default: break;
    }
}

static void emit_access(sm_emitter *emitter, const sm_instruction *instruction, sm_operand a,
                        sm_operand b)
{
    const char *site = emitter->site.text;
    sm_op op = instruction->op;
    emitter->may_have_allocated |= op == SM_WRITE_NUMBER || op == SM_READ_NUMBER;
    switch (op) {
    case SM_LOAD: sm_emit_push(emitter, emit_load(emitter, a)); break;
    case SM_STORE: emit_store(emitter, a, b); break;
    case SM_WRITE_CHAR:
    case SM_WRITE_NUMBER:
        SM_EMIT(emitter, "  call void @write_%s(i64 %s, i64 %s)\n",
                op == SM_WRITE_CHAR ? "char" : "number", a.text, site);
        break;
    case SM_WRITE_TEXT:
        SM_EMIT(emitter, "  call void @write_text(i64 %u, i64 %u)\n", instruction->first,
                instruction->first + instruction->count);
        break;
    default:
        b = SM_DEFINE(emitter, "call i64 @read_%s(i64 %s)\n",
                      op == SM_READ_NUMBER ? "number" : "char", site);
        if (op == SM_READ)
            sm_emit_push(emitter, b);
        else
            emit_store(emitter, a, b);
    }
}

/* Every big number is odd, so a small one is equal only to the same word. */
static sm_operand emit_test(sm_emitter *emitter, const sm_instruction *branch, sm_operand a,
                            sm_operand b)
{
    static const char *const predicates[] = {"eq", "ne", "slt", "sge", "sgt", "sle"};
    if (branch->condition > SM_NE || branch->mode[1] != SM_IMMEDIATE ||
        !sm_is_inline(branch->operand[1])) {
        a = SM_DEFINE(emitter, "call i64 @compare(i64 %s, i64 %s)\n", a.text, b.text);
        b = sm_number(0);
    }
    return SM_DEFINE(emitter, "icmp %s i64 %s, %s\n", predicates[branch->condition], a.text,
                     b.text);
}

static void emit_computed_jump(sm_emitter *emitter, uint32_t at, sm_operand condition,
                               sm_operand line)
{
    SM_EMIT(emitter, "  store i64 %s, i64* %%line\n  store i64 %s, i64* %%jumper\n", line.text,
            emitter->site.text);
    sm_operand is_taken = SM_DEFINE(emitter, "icmp ne i64 %s, 0\n", condition.text);
    sm_end_block(emitter);
    if (sm_falls_through(&emitter->program->code.items[at]))
        SM_EMIT(emitter, "  br i1 %s, label %%to_line, label %%at%u\n", is_taken.text, at + 1);
    else
        SM_EMIT(emitter, "  br label %%to_line\n");
}

static void emit_call(sm_emitter *emitter)
{
    sm_operand before = SM_DEFINE(emitter, "load i64, i64* %%call_depth\n");
    sm_operand after = SM_DEFINE(emitter, "add i64 %s, 1\n", before.text);
    sm_emit_need_room(emitter, after);
    sm_operand place = SM_DEFINE(emitter, "getelementptr i64, i64* %%calls, i64 %s\n", after.text);
    SM_EMIT(emitter, "  store i64 %u, i64* %s\n  store i64 %s, i64* %%call_depth\n",
            ++emitter->calls, place.text, after.text);
}

static void emit_control(sm_emitter *emitter, uint32_t at, sm_operand a, sm_operand b)
{
    const sm_instruction *instruction = &emitter->program->code.items[at];
    const char *site = emitter->site.text;
    uint32_t target = sm_has_target(instruction) ? sm_target_of(emitter->program, instruction) : 0;
    switch (instruction->op) {
    case SM_TRANSFER: emit_computed_jump(emitter, at, a, b); return;
    case SM_REVERSED: emit_computed_jump(emitter, at, b, a); return;
    case SM_JUMP_LINE: emit_computed_jump(emitter, at, sm_number(1), a); return;
    case SM_BRANCH:
        a = emit_test(emitter, instruction, a, b);
        sm_end_block(emitter);
        SM_EMIT(emitter, "  br i1 %s, label %%at%u, label %%at%u\n", a.text, target, at + 1);
        return;
    case SM_RETURN:
        sm_end_block(emitter);
        SM_EMIT(emitter, "  store i64 %s, i64* %%jumper\n  br label %%return\n", site);
        return;
    case SM_END: SM_EMIT(emitter, "  call void @flush()\n  ret i32 0\n"); return;
    case SM_FAIL:
        SM_EMIT(emitter, "  call void @fail(%%text* %s, i64 %s)\n  unreachable\n",
                sm_fault_global(instruction->fault), site);
        return;
    case SM_SOFT_CALL: sm_emit_push(emitter, a); break;
    case SM_CALL: emit_call(emitter); break;
    default: break;
    }
    sm_end_block(emitter);
    SM_EMIT(emitter, "  br label %%at%u\n", target);
}

static void emit_instruction(sm_emitter *emitter, uint32_t at)
{
    const sm_instruction *instruction = &emitter->program->code.items[at];
    emitter->site = sm_number((int64_t)emitter->sites[at]);
    if (emitter->options->max_steps != SM_NO_STEP_LIMIT && sm_is_step(instruction))
        SM_EMIT(emitter, "  call void @count_step(i64 %s)\n", emitter->site.text);
    sm_emit_need(emitter, sm_items_needed(instruction));
    emitter->checked = sm_depth_after(instruction, emitter->checked);

    sm_operand operands[2] = {0};
    fetch_operands(emitter, instruction, operands);
    if (instruction->op < SM_ADD)
        emit_stack_operation(emitter, instruction, operands[0]);
    else if (instruction->op < SM_LOAD)
        emit_arithmetic(emitter, instruction, operands[0], operands[1]);
    else if (!sm_is_control(instruction))
        emit_access(emitter, instruction, operands[0], operands[1]);
    else
        emit_control(emitter, at, operands[0], operands[1]);
}

static void emit_blocks(sm_emitter *emitter)
{
    const sm_code *code = &emitter->program->code;
    SM_EMIT(emitter, "  br label %%at0\n");
    for (uint32_t at = 0, start = 0; at < code->count; at++) {
        bool is_open = at > 0 && !sm_is_control(&code->items[at - 1]);
        if (!is_open || code->items[at].op == SM_MARK || at - start == LONGEST_BLOCK) {
            if (is_open) {
                sm_end_block(emitter);
                SM_EMIT(emitter, "  br label %%at%u\n", at);
            }
            SM_EMIT(emitter, "at%u:\n", at);
            sm_begin_block(emitter);
            start = at;
        }
        emit_instruction(emitter, at);
    }
}

static void emit_failure(sm_emitter *emitter, const char *block, sm_fault fault)
{
    SM_EMIT(emitter, "  ]\n%s:\n", block);
    sm_operand site = SM_DEFINE(emitter, "load i64, i64* %%jumper\n");
    SM_EMIT(emitter, "  call void @fail(%%text* %s, i64 %s)\n  unreachable\n",
            sm_fault_global(fault), site.text);
}

/* Calls are numbered from 1, and the 0 at the bottom of their stack is none. */
static void emit_return_switch(sm_emitter *emitter)
{
    SM_EMIT(emitter, "return:\n"
                     "  %%pending = load i64, i64* %%call_depth\n"
                     "  %%latest = getelementptr i64, i64* %%calls, i64 %%pending\n"
                     "  %%call = load i64, i64* %%latest\n"
                     "  %%fewer = sub i64 %%pending, 1\n"
                     "  store i64 %%fewer, i64* %%call_depth\n"
                     "  switch i64 %%call, label %%no_call [\n");
    const sm_code *code = &emitter->program->code;
    for (uint32_t at = 0, calls = 0; at < code->count; at++)
        if (code->items[at].op == SM_CALL)
            SM_EMIT(emitter, "    i64 %u, label %%at%u\n", ++calls, at + 1);
    emit_failure(emitter, "no_call", SM_FAULT_NO_CALL);
}

static void emit_line_switch(sm_emitter *emitter)
{
    SM_EMIT(emitter, "to_line:\n"
                     "  %%address = load i64, i64* %%line\n"
                     "  switch i64 %%address, label %%no_line [\n");
    const sm_program *program = emitter->program;
    for (sm_label line = 0; line < program->line_labels; line++)
        if (program->places.items[line] != SM_NOWHERE)
            SM_EMIT(emitter, "    i64 %u, label %%at%u\n", 2 * line, program->places.items[line]);
    emit_failure(emitter, "no_line", SM_FAULT_NO_LINE);
}

static void emit_main(sm_emitter *emitter)
{
    uint32_t size = emitter->program->code.count;
    SM_EMIT(emitter, "\nattributes #0 = { %s }\n",
            size <= MOST_TO_INLINE ? "alwaysinline" : "noinline");
    SM_EMIT(emitter, "\ndefine i32 @main() %s{\n",
            size <= MOST_TO_OPTIMIZE ? "" : "noinline optnone ");
    static const char *const variables[] = {"depth", "call_depth", "line", "jumper"};
    for (size_t n = 0; n < PH_COUNT_OF(variables); n++)
        SM_EMIT(emitter, "  %%%s = alloca i64\n  store i64 0, i64* %%%s\n", variables[n],
                variables[n]);
    SM_EMIT(emitter,
            "  store i64 %" PRIu64 ", i64* @site\n"
            "  call void @ignore_sigpipe()\n"
            "  %%wanted = load i64, i64* @wanted_cells\n"
            "  %%granted = call %%areas @allocate_areas(i64 %%wanted)\n"
            "  %%heap = extractvalue %%areas %%granted, 0\n"
            "  %%stack = extractvalue %%areas %%granted, 1\n"
            "  %%calls = extractvalue %%areas %%granted, 2\n"
            "  %%most_items = extractvalue %%areas %%granted, 3\n",
            emitter->sites[0]);
    emit_blocks(emitter);
    emit_return_switch(emitter);
    emit_line_switch(emitter);
    SM_EMIT(emitter, "}\n");
}

ph_text sm_compile_to_llvm(const sm_program *program, const sm_llvm_options *options)
{
    sm_emitter emitter = {
        .program = program, .options = options, .arena = ph_arena_create(program->context)};
    SM_EMIT(&emitter, "%s; The program.\n\n", sm_llvm_runtime);
    sm_emit_data(&emitter);
    emit_main(&emitter);
    ph_arena_release(&emitter.arena);
    PH_RELEASE(program->context, emitter.held);
    return emitter.text;
}
