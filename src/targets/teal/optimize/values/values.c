#include "targets/teal/optimize/values/values.h"

/* How far back a read looks past writes of other keys, and an assumption into its causes. */
enum { MOST_SKIPPED_WRITES = 32, MOST_CONSEQUENCES = 24 };

enum { GLOBALS_ERA = 1 };
_Static_assert(TEAL_STATE_GLOBALS == 1 << GLOBALS_ERA, "eras are in the order of the bits");
_Static_assert(TEAL_STATE_BUDGET == 1 << (TEAL_STATE_KINDS - 1), "each bit has an era");

teal_number *teal_new_numbers(teal_numbering *n, uint32_t count)
{
    teal_number *values = PH_NEW_ARRAY(&n->graph->scratch, teal_number, count ? count : 1);
    for (uint32_t i = 0; i < count; i++)
        values[i].id = ++n->count;
    return values;
}

static teal_number *value_in_slot(const teal_memory *memory, teal_slot slot)
{
    for (uint32_t i = memory->slot_count; i--;)
        if (memory->slots[i].slot == slot)
            return memory->slots[i].value;
    return NULL;
}

static void remember_slot(teal_memory *memory, teal_slot slot, teal_number *value)
{
    for (uint32_t i = memory->slot_count; i--;) {
        if (memory->slots[i].slot == slot) {
            memory->slots[i].value = value;
            return;
        }
    }
    if (memory->slot_count == TEAL_REMEMBERED_SLOTS)
        memmove(memory->slots, memory->slots + 1, --memory->slot_count * sizeof *memory->slots);
    memory->slots[memory->slot_count++] = (teal_slot_content){slot, value};
}

/* The newest of the eras tells any two states apart, since a change makes a newer one still. */
static uint32_t era_of(const teal_memory *memory, unsigned state)
{
    uint32_t era = 0;
    for (unsigned i = 0; state >> i; i++)
        if (state >> i & 1 && memory->eras[i] > era)
            era = memory->eras[i];
    return era;
}

static uint32_t era_of_global(const teal_numbering *n, const teal_constant *key)
{
    uint32_t era = n->memory.eras[GLOBALS_ERA];
    for (unsigned i = 0; key && i < MOST_SKIPPED_WRITES; i++) {
        const teal_era *write = &n->eras.items[era];
        if (!write->key || write->key == key)
            break;
        era = write->previous;
    }
    return era;
}

static teal_number *intern(teal_numbering *n, const teal_number *wanted, uint32_t result_count)
{
    uint64_t hash = ph_hash(wanted->key, wanted->era);
    for (unsigned i = 0; i < TEAL_MOST_OPERANDS && wanted->operands[i]; i++)
        hash = ph_hash(hash, wanted->operands[i]->id);
    PH_EACH_MATCH (slot, &n->table, hash) {
        teal_number *value = slot->item;
        if (value->key == wanted->key && value->era == wanted->era &&
            memcmp(value->operands, wanted->operands, sizeof value->operands) == 0)
            return value;
    }
    teal_number *value = teal_new_numbers(n, result_count);
    uint32_t id = value->id;
    *value = *wanted;
    value->id = id;
    ph_table_add(n->graph->program->context, &n->table, hash, value);
    return value;
}

teal_number *teal_number_step(teal_numbering *n, const teal_step *step,
                              teal_number *const *operands)
{
    teal_stack_use use = teal_step_use(step);
    if (step->op == TEAL_LOAD) {
        teal_number *value = value_in_slot(&n->memory, step->slot);
        if (!value)
            remember_slot(&n->memory, step->slot, value = teal_new_numbers(n, 1));
        return value;
    }
    if (use.takes > TEAL_MOST_OPERANDS || teal_step_writes(step))
        return teal_new_numbers(n, use.gives);
    teal_number wanted = {.op = step->op, .key = teal_step_key(step)};
    for (uint32_t i = 0; i < use.takes; i++)
        wanted.operands[i] = operands[i];
    wanted.era = era_of(&n->memory, teal_step_reads(step));
    if (step->op == TEAL_APP_GLOBAL_GET) {
        const teal_constant *key = operands[0]->facts.string;
        wanted.era = era_of_global(n, key);
        const teal_era *write = &n->eras.items[wanted.era];
        if (key && write->key == key && write->value)
            return write->value;
    }
    return intern(n, &wanted, use.gives);
}

static void note_lesson(teal_numbering *n, teal_number *value)
{
    TEAL_PUSH(&n->graph->scratch, n->lessons,
              (teal_lesson){value, value->facts, value->is_computed});
}

void teal_learn_facts(teal_numbering *n, teal_number *value, teal_facts facts)
{
    const teal_facts *old = &value->facts;
    facts = teal_both_facts(old, &facts);
    if (facts.kind == old->kind && facts.low == old->low && facts.high == old->high &&
        facts.string == old->string)
        return;
    note_lesson(n, value);
    value->facts = facts;
}

void teal_learn_computed(teal_numbering *n, teal_number *value)
{
    if (!value->is_computed) {
        note_lesson(n, value);
        value->is_computed = true;
    }
}

void teal_forget_since(teal_numbering *n, uint32_t lesson_count)
{
    while (n->lessons.count > lesson_count) {
        const teal_lesson *lesson = &PH_POP(n->lessons);
        lesson->value->facts = lesson->facts;
        lesson->value->is_computed = lesson->is_computed;
    }
}

static void learn_about_operand(teal_numbering *n, teal_number *value, teal_facts facts)
{
    teal_learn_facts(n, value, facts);
    if (value->op == TEAL_LEN && facts.kind == TEAL_IS_NUMBER)
        teal_learn_facts(n, value->operands[0],
                         (teal_facts){TEAL_IS_STRING, value->facts.low, value->facts.high, NULL});
}

/* a + gap <= b */
static void assume_order(teal_numbering *n, teal_number *a, teal_number *b, unsigned gap)
{
    if (a->facts.kind != TEAL_IS_NUMBER || b->facts.kind != TEAL_IS_NUMBER || b->facts.high < gap ||
        a->facts.low > UINT64_MAX - gap)
        return;
    learn_about_operand(n, a, teal_number_in(0, b->facts.high - gap));
    learn_about_operand(n, b, teal_number_in(a->facts.low + gap, UINT64_MAX));
}

static void assume_comparison(teal_numbering *n, teal_op op, teal_number *a, teal_number *b)
{
    switch (op) {
    case TEAL_EQ:
        learn_about_operand(n, a, b->facts);
        learn_about_operand(n, b, a->facts);
        break;
    case TEAL_NE:
        if (teal_is_false(&b->facts))
            learn_about_operand(n, a, teal_number_in(1, UINT64_MAX));
        break;
    case TEAL_LT:
    case TEAL_LE: assume_order(n, a, b, op == TEAL_LT); break;
    case TEAL_GT:
    case TEAL_GE: assume_order(n, b, a, op == TEAL_GT); break;
    default: break;
    }
}

static void assume(teal_numbering *n, teal_number *value, bool is_true, unsigned *steps_left)
{
    learn_about_operand(n, value, teal_number_in(is_true, is_true ? UINT64_MAX : 0));
    if (*steps_left == 0)
        return;
    --*steps_left;
    if (value->op == TEAL_NOT) {
        assume(n, value->operands[0], !is_true, steps_left);
    } else if (value->op == (is_true ? TEAL_AND : TEAL_OR)) {
        assume(n, value->operands[1], is_true, steps_left);
        assume(n, value->operands[0], is_true, steps_left);
    } else {
        assume_comparison(n, is_true ? value->op : teal_negation_of(value->op), value->operands[0],
                          value->operands[1]);
    }
}

void teal_assume(teal_numbering *n, teal_number *value, bool is_true)
{
    unsigned steps_left = MOST_CONSEQUENCES;
    assume(n, value, is_true, &steps_left);
}

void teal_change_state(teal_numbering *n, unsigned state)
{
    for (unsigned i = 0; state >> i; i++)
        if (state >> i & 1)
            n->memory.eras[i] = n->eras.count;
    TEAL_PUSH(&n->graph->scratch, n->eras, (teal_era){0});
}

static void forget_slots(teal_memory *memory, const teal_slot_set *written)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->slot_count; i++)
        if (!teal_slot_set_has(written, memory->slots[i].slot % TEAL_SLOT_COUNT))
            memory->slots[kept++] = memory->slots[i];
    memory->slot_count = kept;
}

void teal_change_memory(teal_numbering *n, const teal_step *step, teal_number *const *operands)
{
    unsigned writes = teal_step_writes(step);
    if (!writes)
        return;
    uint32_t previous = n->memory.eras[GLOBALS_ERA];
    teal_change_state(n, writes);
    switch (step->op) {
    case TEAL_STORE: remember_slot(&n->memory, step->slot, operands[0]); break;
    case TEAL_STORES: n->memory.slot_count = 0; break;
    case TEAL_CALLSUB: forget_slots(&n->memory, &step->callee->written_slots); break;
    case TEAL_APP_GLOBAL_PUT:
    case TEAL_APP_GLOBAL_DEL:
        PH_LAST(n->eras) = (teal_era){previous, operands[0]->facts.string,
                                      step->op == TEAL_APP_GLOBAL_PUT ? operands[1] : NULL};
        break;
    default: break;
    }
}
