/* Loads of memory that only this program writes.
 *
 * The writers of each region form a chain. A load walks back past the stores that cannot touch it;
 * two loads of one pointer that stop at the same writer give the same value. */
#include "ir/analysis.h"
#include "ir/memory.h"
#include "passes/simplify/steps.h"

enum { LONGEST_WALK = 24, EVERY_REGION = (1 << PH_REGION_COUNT) - 1 };

static unsigned regions_written(const ph_value *value)
{
    if (value->op == PH_OP_CALL || (value->flags & PH_WRITES))
        return EVERY_REGION;
    if (value->op != PH_OP_STORE)
        return 0;
    switch (ph_memory_of(value->operands[0])) {
    case PH_MEMORY_PRIVATE: return 1 << PH_PRIVATE_REGION;
    case PH_MEMORY_BUFFER:
    case PH_MEMORY_COHERENT: return 1 << PH_BUFFER_REGION;
    case PH_MEMORY_SHARED: return 0;
    default: return EVERY_REGION;
    }
}

ph_memory_walk ph_start_memory_walk(ph_function *function)
{
    ph_arena *scratch = &function->module->scratch;
    return (ph_memory_walk){
        .function = function,
        .at_end = PH_RAW_ARRAY(scratch, ph_memory_state, function->blocks.count),
        .earlier_writer = PH_RAW_ARRAY(scratch, ph_value *, function->value_limit)};
}

void ph_end_memory_walk(ph_memory_walk *walk)
{
    ph_table_release(walk->function->module->context, &walk->loads);
}

static void count_writers(ph_memory_walk *walk)
{
    const ph_function *function = walk->function;
    walk->writers_before = ph_arena_zeroed(&function->module->scratch, function->blocks.count + 1,
                                           sizeof *walk->writers_before);
    PH_EACH_BLOCK (block, function) {
        unsigned written = 0;
        PH_EACH_VALUE (value, block)
            written |= regions_written(value);
        for (unsigned region = 0; region < PH_REGION_COUNT; region++)
            walk->writers_before[block->index + 1][region] =
                walk->writers_before[block->index][region] + (written >> region & 1);
    }
}

static bool loop_may_write(ph_memory_walk *walk, const ph_block *header, unsigned region)
{
    if (!walk->function->module->structured || !ph_repeats(header))
        return true;
    if (!walk->writers_before)
        count_writers(walk);
    const ph_block *merge = header->header.merge;
    uint32_t end = merge ? merge->index : walk->function->blocks.count;
    return walk->writers_before[end][region] != walk->writers_before[header->index][region];
}

static ph_value *writer_on_entry(ph_memory_walk *walk, ph_block *block, const bool *live,
                                 unsigned region)
{
    /* A terminator is no store, so it can stand for whatever the predecessors did. */
    ph_value *unknown = block->last;
    ph_value *writer = NULL;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const ph_block *from = block->predecessors[i];
        if (!live[i])
            continue;
        if (from->tree_start >= block->tree_start) {
            if (loop_may_write(walk, block, region))
                return unknown;
        } else if (writer && writer != walk->at_end[from->index].writers[region]) {
            return unknown;
        } else {
            writer = walk->at_end[from->index].writers[region];
        }
    }
    return writer ? writer : unknown;
}

void ph_memory_enter(ph_memory_walk *walk, ph_block *block, const bool *live)
{
    for (unsigned region = 0; region < PH_REGION_COUNT; region++)
        walk->now.writers[region] = writer_on_entry(walk, block, live, region);
}

void ph_memory_leave(ph_memory_walk *walk, const ph_block *block)
{
    walk->at_end[block->index] = walk->now;
}

static bool is_plain_store(const ph_value *writer)
{
    return ph_is_open(writer, PH_OP_STORE) && regions_written(writer) != EVERY_REGION;
}

static ph_value *earlier_load(ph_memory_walk *walk, ph_value *load, ph_value *writer)
{
    uint64_t hash = ph_hash_pointer(ph_hash_pointer(0, load->operands[0]), writer);
    walk->earlier_writer[load->index] = writer;
    PH_EACH_MATCH (slot, &walk->loads, hash) {
        ph_value *known = slot->item;
        if (known->operands[0] != load->operands[0] || known->flags != load->flags ||
            walk->earlier_writer[known->index] != writer)
            continue;
        if (!ph_dominates(known->block, load->block))
            slot->item = load;
        return slot->item;
    }
    ph_table_add(walk->function->module->context, &walk->loads, hash, load);
    return load;
}

static ph_value *known_contents(ph_memory_walk *walk, ph_value *load)
{
    ph_value *pointer = load->operands[0];
    ph_memory memory = ph_memory_of(pointer);
    if ((memory != PH_MEMORY_PRIVATE && memory != PH_MEMORY_BUFFER) ||
        (load->flags & (PH_SEALED | PH_BLOCK_BOUND)))
        return load;

    ph_value *writer =
        walk->now.writers[memory == PH_MEMORY_PRIVATE ? PH_PRIVATE_REGION : PH_BUFFER_REGION];
    for (unsigned steps = 0; steps < LONGEST_WALK && is_plain_store(writer); steps++) {
        /* Not for buffers: with robust access, a store out of bounds is lost. */
        if (writer->operands[0] == pointer && memory == PH_MEMORY_PRIVATE &&
            !(load->flags & PH_NONUNIFORM))
            return writer->operands[1];
        if (ph_may_overlap(writer->operands[0], pointer))
            break;
        writer = walk->earlier_writer[writer->index];
    }
    return earlier_load(walk, load, writer);
}

ph_value *ph_memory_step(ph_memory_walk *walk, ph_value *value)
{
    if (value->op == PH_OP_LOAD)
        return known_contents(walk, value);
    unsigned written = regions_written(value);
    for (unsigned region = 0; region < PH_REGION_COUNT; region++) {
        if (written >> region & 1) {
            walk->earlier_writer[value->index] = walk->now.writers[region];
            walk->now.writers[region] = value;
        }
    }
    return value;
}
