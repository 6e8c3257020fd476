/* Where each instruction goes, and whether its branches can be encoded. */
#include "targets/teal/assemble/assembler.h"

/* From version 13, a branch starts at this size and shrinks. */
enum { LONGEST_BRANCH = 4, FARTHEST_JUMP = 1 << 20, LARGEST_PROGRAM = 1 << 28 };

static bool is_elastic(const teal_assembler *a, const teal_instruction *instruction)
{
    return a->program->version >= TEAL_SHORT_BRANCH_VERSION && instruction->op != TEAL_LABEL &&
           teal_opcodes[instruction->op].immediates[0] == 'l';
}

int64_t teal_branch_offset(const teal_assembler *a, uint32_t index, teal_label label)
{
    int64_t target = a->pcs[a->places[label]];
    bool counts_from_start = is_elastic(a, &a->code[index]) && target < a->pcs[index];
    return target - a->pcs[counts_from_start ? index : index + 1];
}

static void add_up(teal_assembler *a, const uint32_t *sizes)
{
    a->pcs[0] = 1; /* after the version */
    for (uint32_t i = 0; i < a->count; i++) {
        a->pcs[i + 1] = a->pcs[i] + sizes[i];
        if (a->pcs[i + 1] > LARGEST_PROGRAM)
            teal_refuse(a, &a->code[i], "the program is too large");
    }
}

static bool shrink_branches(const teal_assembler *a, uint32_t *sizes)
{
    bool changed = false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!is_elastic(a, &a->code[i]))
            continue;
        uint32_t size =
            1 + teal_varint_size(teal_zigzag(teal_branch_offset(a, i, a->code[i].label)));
        if (size < sizes[i]) {
            sizes[i] = size;
            changed = true;
        }
    }
    return changed;
}

static const char *problem_with_branch(const teal_assembler *a, uint32_t index, teal_label label)
{
    unsigned version = a->program->version;
    int64_t offset = teal_branch_offset(a, index, label);
    uint32_t target = a->pcs[a->places[label]];
    bool is_varint = is_elastic(a, &a->code[index]);
    int64_t reach = is_varint ? FARTHEST_JUMP : INT16_MAX + 1;
    if (version == 1 && target == a->pcs[a->count])
        return "a branch to the very end needs version 2";
    if (version < TEAL_LOOPS_VERSION && offset < 0)
        return "a branch backwards needs version 4";
    if (is_varint && target == a->pcs[index])
        return "from version 13, a branch cannot go to itself";
    return offset < -reach || offset >= reach ? "the label is too far away" : NULL;
}

static void check_instruction(teal_assembler *a, uint32_t index)
{
    const teal_instruction *instruction = &a->code[index];
    teal_targets targets = teal_targets_of(instruction);
    for (uint32_t i = 0; i < targets.count; i++) {
        const char *problem = problem_with_branch(a, index, targets.items[i]);
        if (problem)
            teal_refuse(a, instruction, problem);
    }
    if (instruction->op == TEAL_SUBSTRING &&
        instruction->immediates[1] < instruction->immediates[0])
        teal_refuse(a, instruction, "the substring ends before it starts");
}

/* Only the optimizer could get these wrong, since the reader checks them. */
static void check_references(teal_assembler *a, const teal_instruction *instruction)
{
    teal_targets targets = teal_targets_of(instruction);
    for (uint32_t i = 0; i < targets.count; i++) {
        if (a->places[targets.items[i]] == UINT32_MAX)
            teal_refuse(a, instruction, "branch to an undefined label");
    }
    if (targets.count > TEAL_CASE_LIMIT || !teal_has_op(a->program, instruction->op))
        teal_refuse(a, instruction, "this version cannot encode the instruction");
}

void teal_lay_out(teal_assembler *a)
{
    uint32_t label_count = a->program->labels.count;
    uint32_t *sizes = PH_RAW_ARRAY(a->arena, uint32_t, a->count);
    a->pcs = PH_RAW_ARRAY(a->arena, uint32_t, a->count + 1);
    a->places = PH_RAW_ARRAY(a->arena, uint32_t, label_count);
    memset(a->places, 0xff, label_count * sizeof *a->places);
    for (uint32_t i = 0; i < a->count; i++) {
        const teal_instruction *instruction = &a->code[i];
        sizes[i] = is_elastic(a, instruction) ? LONGEST_BRANCH
                                              : teal_size_of(instruction, a->program->version);
        if (instruction->op == TEAL_LABEL)
            a->places[instruction->label] = i;
    }
    for (uint32_t i = 0; i < a->count; i++)
        check_references(a, &a->code[i]);
    do
        add_up(a, sizes);
    while (!a->problem && a->program->version >= TEAL_SHORT_BRANCH_VERSION &&
           shrink_branches(a, sizes));
    for (uint32_t i = 0; i < a->count && !a->problem; i++)
        check_instruction(a, i);
}
