/* How go-algorand turns `int`, `byte`, `addr` and `method` into blocks, references and pushes. */
#include "targets/teal/assemble/assembler.h"

#include <stdlib.h>

enum { MOST_OWN_BLOCKS = 2 };

bool teal_is_pseudo_constant(const teal_instruction *instruction, teal_type type)
{
    teal_op op = instruction->op;
    return type == TEAL_UINT ? op == TEAL_INT
                             : op == TEAL_BYTE || op == TEAL_ADDR || op == TEAL_METHOD;
}

typedef struct {
    const teal_constant *constant;
    uint32_t uses, order;
} candidate;

typedef struct {
    teal_assembler *a;
    teal_type type;
    const teal_constant_ops *ops;
    /* The source's blocks so far, and the last of them. */
    uint32_t block_count;
    const teal_instruction *block;
    bool has_pooled;
    /* For the assembler's own block. */
    candidate candidates[TEAL_POOL_LIMIT];
    uint32_t candidate_count;
    /* By constant: 1 + its index in `candidates`, or 0. */
    uint16_t *entries;
} pooler;

static void refer(const pooler *p, teal_instruction *instruction, uint32_t entry)
{
    instruction->op = p->ops->reference;
    instruction->immediates[0] = (uint8_t)entry;
}

static void refer_to_written_block(pooler *p, teal_instruction *instruction)
{
    for (uint32_t i = 0; i < p->block->count && i < TEAL_POOL_LIMIT; i++) {
        if (p->block->constants[i] == instruction->constant) {
            refer(p, instruction, i);
            return;
        }
    }
    teal_refuse(p->a, instruction, "this constant is not in the block above it");
}

static void count_use(pooler *p, const teal_instruction *instruction)
{
    uint16_t *entry = &p->entries[instruction->constant->index];
    if (!*entry && p->candidate_count == TEAL_POOL_LIMIT) {
        teal_refuse(
            p->a, instruction,
            "the assembler pools 256 constants of a type at most: use pushint or pushbytes");
        return;
    }
    if (!*entry) {
        p->candidates[p->candidate_count] =
            (candidate){instruction->constant, 0, p->candidate_count};
        *entry = (uint16_t)++p->candidate_count;
    }
    p->candidates[*entry - 1].uses++;
}

static void visit_pseudo(pooler *p, teal_instruction *instruction)
{
    const teal_program *program = p->a->program;
    bool is_block_in_doubt = p->block_count > (program->version >= TEAL_LOOPS_VERSION ? 0 : 1);
    /* `addr` and `method` are never pushed. */
    if (is_block_in_doubt && instruction->op == p->ops->pseudo) {
        if (!teal_has_op(program, p->ops->push))
            teal_refuse(p->a, instruction, "after several blocks, use intc or bytec");
        instruction->op = p->ops->push;
        return;
    }
    p->has_pooled = true;
    if (p->block)
        refer_to_written_block(p, instruction);
    else
        count_use(p, instruction);
}

static void scan(pooler *p, teal_instruction *code, uint32_t count)
{
    bool is_dead = false;
    for (teal_instruction *instruction = code; instruction < code + count; instruction++) {
        if (teal_is_pseudo_constant(instruction, p->type)) {
            visit_pseudo(p, instruction);
        } else if (instruction->op == p->ops->block && !is_dead) {
            if (p->has_pooled)
                teal_refuse(p->a, instruction,
                            "a block cannot follow a constant that the assembler has pooled");
            p->block = instruction;
            p->block_count++;
        } else if (instruction->op == p->ops->reference &&
                   instruction->immediates[0] >=
                       (p->block ? p->block->count : p->candidate_count)) {
            teal_refuse(p->a, instruction, "the block above has no such constant");
        }
        if (instruction->op == TEAL_LABEL || instruction->op == TEAL_CALLSUB)
            is_dead = false;
        else if (teal_has_trait(instruction->op, TEAL_TRAIT_ENDS))
            is_dead = true;
    }
}

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->uses != b->uses)
        return a->uses > b->uses ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* The block may be empty. */
static teal_instruction make_own_block(pooler *p)
{
    uint32_t count = p->candidate_count;
    if (p->a->program->version >= TEAL_LOOPS_VERSION) {
        qsort(p->candidates, count, sizeof p->candidates[0], compare_candidates);
        while (count > 0 && p->candidates[count - 1].uses == 1)
            p->entries[p->candidates[--count].constant->index] = 0;
    }
    const teal_constant **constants = PH_RAW_ARRAY(p->a->arena, const teal_constant *, count);
    for (uint32_t i = 0; i < count; i++) {
        constants[i] = p->candidates[i].constant;
        p->entries[constants[i]->index] = (uint16_t)(i + 1);
    }
    return (teal_instruction){
        .op = p->ops->block, .count = count, .origin = PH_NO_POSITION, .constants = constants};
}

static void pool_type(teal_assembler *a, teal_type type, uint16_t *entries)
{
    teal_instruction *source = a->code + a->first;
    uint32_t count = a->program->code.count;
    pooler p = {.a = a, .type = type, .ops = &teal_constant_ops_of[type]};
    p.entries = entries;
    scan(&p, source, count);
    if (p.candidate_count == 0 || a->problem)
        return;
    teal_instruction block = make_own_block(&p);
    for (uint32_t i = 0; i < count; i++) {
        if (!teal_is_pseudo_constant(&source[i], type))
            continue;
        uint32_t entry = entries[source[i].constant->index];
        if (entry)
            refer(&p, &source[i], entry - 1);
        else
            source[i].op = p.ops->push;
    }
    if (block.count == 0)
        return;
    *--a->code = block;
    a->count++;
    a->first++;
    if (type == TEAL_UINT)
        a->own_integers = a->code;
}

void teal_pool_constants(teal_assembler *a)
{
    const teal_code *source = &a->program->code;
    a->count = source->count;
    a->code =
        PH_RAW_ARRAY(a->arena, teal_instruction, MOST_OWN_BLOCKS + a->count + 1) + MOST_OWN_BLOCKS;
    if (a->count)
        memcpy(a->code, source->items, a->count * sizeof *a->code);
    uint16_t *entries = PH_NEW_ARRAY(a->arena, uint16_t, a->program->constants.count);
    /* Each block goes in front, and that of integers must end up first. */
    pool_type(a, TEAL_BYTES, entries);
    pool_type(a, TEAL_UINT, entries);
}
