/* Writes the blocks as instructions, with labels and constant blocks. */
#include "base/text.h"
#include "targets/teal/optimize/cost/slack.h"
#include "targets/teal/optimize/emit/emit.h"
#include "targets/teal/optimize/emit/pools.h"
#include "targets/teal/optimize/graph/analyses.h"

#define NO_LABEL UINT32_MAX

typedef struct {
    teal_graph *graph;
    teal_code code;
    teal_label *labels; /* by a block's index */
    /* By a constant's index: 1 more than its place in its pool, or 0. */
    uint16_t *entries;
    /* An address template cannot be written in a block, so the assembler must make that. */
    bool leaves_bytes_to_assembler;
} lowerer;

static void emit(lowerer *l, teal_instruction instruction)
{
    TEAL_PUSH(&l->graph->arena, l->code, instruction);
}

static teal_instruction instruction_from(teal_op op, teal_origin source)
{
    return (teal_instruction){
        .op = op, .origin = teal_position_of(source), .comment = teal_comment_of(source)};
}

static void want_label(lowerer *l, const teal_block *block, bool *is_taken)
{
    if (l->labels[block->index] != NO_LABEL)
        return;
    bool keeps_name = block->label && !is_taken[block->label->label];
    if (keeps_name)
        is_taken[block->label->label] = true;
    l->labels[block->index] =
        keeps_name ? block->label->label : teal_new_label(l->graph->program, NULL);
}

static void choose_labels(lowerer *l)
{
    teal_graph *graph = l->graph;
    bool *is_taken = PH_NEW_ARRAY(&graph->scratch, bool, graph->program->labels.count);
    l->labels = PH_RAW_ARRAY(&graph->scratch, teal_label, graph->blocks.count);
    memset(l->labels, 0xff, graph->blocks.count * sizeof *l->labels);
    for (uint32_t i = 1; i < graph->routines.count; i++)
        want_label(l, graph->routines.items[i]->entry, is_taken);
    TEAL_EACH (teal_block, block, graph->layout)
        TEAL_EACH_EDGE (edge, block)
            if (edge->passage != TEAL_FALLS)
                want_label(l, edge->target, is_taken);
}

static bool is_pooled(const lowerer *l, const teal_block *block, uint32_t at)
{
    return l->entries[block->steps.items[at].constant->index] &&
           !teal_must_be_pushed(l->graph, block, at);
}

static void emit_reference(lowerer *l, const teal_step *step)
{
    teal_instruction instruction = teal_instruction_of(step);
    teal_type type = step->constant->type;
    unsigned entry = l->entries[step->constant->index] - 1U;
    if (type == TEAL_BYTES && l->leaves_bytes_to_assembler) {
        instruction.op = step->constant->is_address ? TEAL_ADDR : TEAL_BYTE;
    } else if (entry < TEAL_SHORT_REFERENCES) {
        instruction.op = teal_constant_ops_of[type].first_short_reference + entry;
    } else {
        instruction.op = teal_constant_ops_of[type].reference;
        instruction.immediates[0] = (uint8_t)entry;
    }
    emit(l, instruction);
}

static const char *name_of(const teal_step *push)
{
    teal_instruction instruction = teal_instruction_of(push);
    if (instruction.spelling)
        return instruction.spelling;
    return instruction.comment ? instruction.comment->beside : NULL;
}

/* If each constant has a name, such as its method's, the comment lists them. */
static const teal_comment *comment_for(teal_program *program, const teal_step *steps,
                                       uint32_t count)
{
    const teal_comment *first = teal_comment_of(steps->source);
    for (uint32_t i = 0; i < count; i++)
        if (!name_of(&steps[i]))
            return first;
    ph_text names = {0};
    PH_RESERVE(program->context, names, 1);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = name_of(&steps[i]);
        ph_append(program->context, &names, "%s %s", i ? "," : "", name + strspn(name, " "));
    }
    teal_comment *comment = PH_NEW(program->arena, teal_comment);
    comment->above = first ? first->above : NULL;
    comment->beside = PH_COPY_ARRAY(program->arena, char, names.items, names.count + 1);
    PH_RELEASE(program->context, names);
    return comment;
}

/* Returns how many steps the one instruction stands for. */
static uint32_t emit_pushes(lowerer *l, const teal_block *block, uint32_t at)
{
    teal_program *program = l->graph->program;
    const teal_step *steps = &block->steps.items[at];
    uint32_t count = 1;
    while (teal_has_op(program, TEAL_PUSHINTS) && at + count < block->steps.count &&
           steps[count].op == steps->op && !is_pooled(l, block, at + count) &&
           (steps[count].is_grouped || l->graph->is_on[TEAL_PASS_CONSTANTS]))
        count++;
    teal_instruction instruction = teal_instruction_of(steps);
    instruction.op = teal_constant_ops_of[steps->constant->type].push;
    if (count > 1) {
        const teal_constant **constants =
            PH_RAW_ARRAY(program->arena, const teal_constant *, count);
        for (uint32_t i = 0; i < count; i++)
            constants[i] = steps[i].constant;
        instruction =
            instruction_from(teal_constant_ops_of[steps->constant->type].push_many, steps->source);
        instruction.comment = comment_for(program, steps, count);
        instruction.constants = constants;
        instruction.count = count;
    }
    emit(l, instruction);
    return count;
}

static uint32_t emit_step(lowerer *l, const teal_block *block, uint32_t at)
{
    const teal_step *step = &block->steps.items[at];
    if (teal_is_push(step)) {
        if (!is_pooled(l, block, at))
            return emit_pushes(l, block, at);
        emit_reference(l, step);
        return 1;
    }
    teal_step fused;
    uint32_t count = teal_fuse_steps(l->graph, step, block->steps.count - at, &fused);
    if (teal_has_depth(&fused) && fused.depth > UINT8_MAX)
        teal_give_up(l->graph, step->source, "a value lies too deep in the stack");
    teal_instruction instruction = teal_instruction_of(&fused);
    if (step->op == TEAL_CALLSUB)
        instruction.label = l->labels[step->callee->entry->index];
    else if (step->op == TEAL_PUSHBYTES && step->constant->is_address)
        instruction.op = TEAL_ADDR;
    emit(l, instruction);
    return count;
}

static void emit_cases(lowerer *l, const teal_block *block)
{
    teal_instruction instruction = instruction_from(
        block->exit == TEAL_EXIT_SWITCH ? TEAL_SWITCH : TEAL_MATCH, block->exit_source);
    instruction.count = block->edge_count - 1;
    teal_label *labels = PH_RAW_ARRAY(l->graph->program->arena, teal_label, instruction.count);
    for (uint32_t i = 0; i < instruction.count; i++)
        labels[i] = l->labels[block->edges[i + 1].target->index];
    instruction.labels = labels;
    emit(l, instruction);
}

static void emit_branch(lowerer *l, teal_op op, const teal_edge *edge, teal_origin source)
{
    teal_instruction instruction = instruction_from(op, source);
    instruction.label = l->labels[edge->target->index];
    emit(l, instruction);
}

static void emit_exit(lowerer *l, const teal_block *block)
{
    teal_origin source = block->exit_source;
    switch (block->exit) {
    case TEAL_EXIT_BRANCH: {
        bool if_true = block->edges[1].passage == TEAL_TAKEN;
        emit_branch(l, if_true ? TEAL_BNZ : TEAL_BZ, &block->edges[if_true], source);
        break;
    }
    case TEAL_EXIT_SWITCH:
    case TEAL_EXIT_MATCH: emit_cases(l, block); break;
    case TEAL_EXIT_RETURN:
        if (!block->ends_open)
            emit(l, instruction_from(TEAL_RETURN, source));
        break;
    case TEAL_EXIT_RETSUB: emit(l, instruction_from(TEAL_RETSUB, source)); break;
    case TEAL_EXIT_FAIL: emit(l, instruction_from(TEAL_ERR, source)); break;
    default: break;
    }
}

/* Notes the block's exact cost. */
static void emit_block(lowerer *l, teal_block *block)
{
    if (l->labels[block->index] != NO_LABEL) {
        teal_origin source = {block->label, block->label != NULL};
        teal_instruction label = instruction_from(TEAL_LABEL, source);
        label.label = l->labels[block->index];
        emit(l, label);
    }
    uint32_t first = l->code.count;
    for (uint32_t at = 0; at < block->steps.count;)
        at += emit_step(l, block, at);
    emit_exit(l, block);
    teal_account_for(l->graph, block);
    block->cost = 0;
    for (uint32_t i = first; i < l->code.count; i++)
        block->cost += teal_least_cost(&l->code.items[i], l->graph->program->version);
    TEAL_EACH_EDGE (edge, block)
        if (edge->passage == TEAL_JUMPS)
            emit_branch(l, TEAL_B, edge, teal_derived(block->exit_source));
}

static void emit_pool(lowerer *l, teal_type type, const teal_pool *pool)
{
    for (uint32_t i = pool->count < TEAL_POOL_LIMIT ? pool->count : TEAL_POOL_LIMIT; i--;)
        l->entries[pool->entries[i]->index] = (uint16_t)(i + 1);
    if (pool->count == 0 || (type == TEAL_BYTES && l->leaves_bytes_to_assembler))
        return;
    const teal_instruction *input = l->graph->pools[type].block;
    teal_instruction block =
        instruction_from(teal_constant_ops_of[type].block, (teal_origin){input, input != NULL});
    block.constants =
        PH_COPY_ARRAY(l->graph->program->arena, const teal_constant *, pool->entries, pool->count);
    block.count = pool->count;
    emit(l, block);
}

/* `dropped` has a bit for each type that does without its pool. Returns the least slack. */
static int64_t emit_program(lowerer *l, const teal_pool *pools, unsigned dropped)
{
    teal_graph *graph = l->graph;
    l->code.count = 0;
    l->entries = PH_NEW_ARRAY(&graph->scratch, uint16_t, graph->program->constants.count);
    int32_t pool_cost = 0;
    for (teal_type type = TEAL_UINT; type <= TEAL_BYTES; type++) {
        if (!(dropped >> type & 1) || pools[type].is_required) {
            emit_pool(l, type, &pools[type]);
            pool_cost += pools[type].count > 0;
        }
    }
    TEAL_EACH (teal_block, block, graph->layout)
        emit_block(l, block);
    graph->main->entry->cost += pool_cost;
    return teal_least_slack(graph);
}

/* A run that goes off the end meets the block that holds the salt. */
static int64_t slack_with_salt(teal_graph *graph, int64_t slack)
{
    teal_block *last = PH_LAST(graph->layout);
    if (!last->ends_open)
        return slack;
    last->cost++;
    return teal_least_slack(graph);
}

teal_lowering teal_lower(teal_graph *graph)
{
    teal_order(graph);
    teal_lay_out_blocks(graph);
    teal_open_the_end(graph);
    lowerer l = {.graph = graph};
    choose_labels(&l);
    TEAL_EACH (const teal_constant, constant, graph->program->constants)
        l.leaves_bytes_to_assembler |= constant->is_address;

    teal_pool pools[2];
    for (teal_type type = TEAL_UINT; type <= TEAL_BYTES; type++)
        pools[type] = teal_choose_pool(graph, type, teal_count_constants(graph));
    teal_type lesser = pools[TEAL_UINT].gain < pools[TEAL_BYTES].gain ? TEAL_UINT : TEAL_BYTES;
    const unsigned choices[] = {0, 1U << lesser, 1U << TEAL_UINT | 1U << TEAL_BYTES};
    int64_t slack = -1;
    for (size_t i = 0; i < PH_COUNT_OF(choices) && slack < 0; i++) {
        if (i == 1)
            teal_missed(graph, TEAL_PASS_CONSTANTS, (teal_origin){0},
                        "a constant block would make a path dearer");
        slack = emit_program(&l, pools, choices[i]);
        if (teal_for_size(graph))
            break;
    }
    return (teal_lowering){l.code, slack, slack_with_salt(graph, slack)};
}
