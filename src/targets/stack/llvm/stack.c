/* Keeps the top of the stack in registers for the length of a block. */
#include "targets/stack/llvm/emitter.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEEPEST_MOVE_IN_REGISTERS = 16 };

sm_operand sm_number(int64_t number)
{
    sm_operand operand;
    (void)snprintf(operand.text, sizeof operand.text, "%" PRId64, number);
    return operand;
}

sm_operand sm_latest(const sm_emitter *emitter)
{
    sm_operand operand;
    (void)snprintf(operand.text, sizeof operand.text, "%%v%u", emitter->registers);
    return operand;
}

void sm_define(sm_emitter *emitter)
{
    SM_EMIT(emitter, "  %%v%u = ", ++emitter->registers);
}

static sm_operand stored_plus(sm_emitter *emitter, int64_t offset)
{
    if (offset == 0)
        return emitter->stored;
    return SM_DEFINE(emitter, "add i64 %s, %" PRId64 "\n", emitter->stored.text, offset);
}

/* Of an item in memory, where the first that is not there is 0. */
static sm_operand place_of(sm_emitter *emitter, int64_t offset)
{
    sm_operand index = stored_plus(emitter, emitter->shift + offset);
    return SM_DEFINE(emitter, "getelementptr i64, i64* %%stack, i64 %s\n", index.text);
}

void sm_begin_block(sm_emitter *emitter)
{
    emitter->stored = SM_DEFINE(emitter, "load i64, i64* %%depth\n");
    emitter->shift = 0;
    emitter->held.count = emitter->checked = 0;
}

void sm_emit_need_room(sm_emitter *emitter, sm_operand depth)
{
    SM_EMIT(emitter, "  call void @need_room(i64 %s, i64 %%most_items, i64 %s)\n", depth.text,
            emitter->site.text);
}

sm_operand sm_spill(sm_emitter *emitter)
{
    int64_t growth = emitter->shift + emitter->held.count;
    sm_operand depth = stored_plus(emitter, growth);
    if (growth > 0)
        sm_emit_need_room(emitter, depth);
    for (uint32_t n = 0; n < emitter->held.count; n++) {
        sm_operand place = place_of(emitter, n);
        SM_EMIT(emitter, "  store i64 %s, i64* %s\n", emitter->held.items[n].text, place.text);
    }
    emitter->stored = depth;
    emitter->shift = 0;
    emitter->held.count = 0;
    return depth;
}

void sm_set_depth(sm_emitter *emitter, sm_operand depth)
{
    emitter->stored = depth;
    sm_emit_need_room(emitter, depth);
}

void sm_end_block(sm_emitter *emitter)
{
    sm_operand depth = sm_spill(emitter);
    SM_EMIT(emitter, "  store i64 %s, i64* %%depth\n", depth.text);
    if (emitter->may_have_allocated)
        SM_EMIT(emitter, "  call void @collect_if_due(i64* %%stack, i64 %s)\n", depth.text);
    emitter->may_have_allocated = false;
}

void sm_emit_need(sm_emitter *emitter, uint32_t count)
{
    if (count > emitter->checked && !emitter->program->never_underflows)
        SM_EMIT(emitter, "  call void @need(i64 %s, i64 %" PRId64 ", i64 %s)\n",
                emitter->stored.text, (int64_t)count - emitter->held.count - emitter->shift,
                emitter->site.text);
}

sm_operand sm_emit_copy(sm_emitter *emitter, uint32_t depth)
{
    if (depth < emitter->held.count)
        return emitter->held.items[emitter->held.count - 1 - depth];
    sm_operand place = place_of(emitter, (int64_t)emitter->held.count - 1 - depth);
    return SM_DEFINE(emitter, "load i64, i64* %s\n", place.text);
}

sm_operand sm_emit_pop(sm_emitter *emitter)
{
    sm_operand top = sm_emit_copy(emitter, 0);
    if (emitter->held.count)
        emitter->held.count--;
    else
        emitter->shift--;
    return top;
}

void sm_emit_push(sm_emitter *emitter, sm_operand value)
{
    PH_PUSH(emitter->program->context, emitter->held, value);
}

void sm_emit_move(sm_emitter *emitter, uint32_t depth)
{
    if (depth > DEEPEST_MOVE_IN_REGISTERS) {
        sm_operand count = sm_spill(emitter);
        (void)SM_DEFINE(emitter,
                        "call i64 @halibut(i64* %%stack, i64 %s, i64 %" PRIu64 ", i64 %s)\n",
                        count.text, 2 * (uint64_t)depth, emitter->site.text);
        return;
    }
    sm_operand items[DEEPEST_MOVE_IN_REGISTERS + 1];
    for (uint32_t n = 0; n <= depth; n++)
        items[n] = sm_emit_pop(emitter);
    for (uint32_t n = depth; n-- > 0;)
        sm_emit_push(emitter, items[n]);
    sm_emit_push(emitter, items[depth]);
}
