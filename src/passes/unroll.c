/* Unrolls a loop by peeling copies off its front. The original blocks are the last trip, the one
 * that leaves, so nothing after the loop needs to change. A loop that is left keeps its hint for
 * the driver. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/copy.h"
#include "passes/pass.h"
#include "passes/size.h"
#include "passes/trip_count.h"

#include <inttypes.h>

enum { MOST_TRIPS = 4096 };

typedef struct {
    ph_simple_loop loop;
    uint32_t trips;
} plan;

static bool find_simple_loop(ph_block *header, ph_simple_loop *loop)
{
    const ph_block *merge = header->header.merge;
    const ph_block *continue_target = header->header.continue_target;
    if (!merge || !continue_target || header->predecessor_count != 2 ||
        merge->predecessor_count != 1 || continue_target->predecessor_count != 1)
        return false;
    *loop = (ph_simple_loop){.header = header,
                             .entry = header->predecessors[0],
                             .latch = header->predecessors[1],
                             .test = merge->predecessors[0]};
    const ph_block *last = continue_target->predecessors[0];
    return loop->test->last->op == PH_OP_BRANCH && loop->latch->index > header->index &&
           loop->test->successors[0] != loop->test->successors[1] &&
           ph_is_at_top_level(loop->test, header) && ph_dominates(loop->test, loop->latch) &&
           ph_is_at_top_level(last, header) && (last == loop->test || last->last->op == PH_OP_JUMP);
}

static uint64_t size_of(const ph_function *function, const ph_block *header)
{
    uint64_t size = 0;
    for (uint32_t i = header->index; i < header->header.merge->index; i++)
        PH_EACH_VALUE (value, function->blocks.items[i])
            size += !ph_op_is(value->op, PH_TRAIT_ANNOTATION);
    return size;
}

static bool leaves_function(const ph_function *function, const ph_block *header)
{
    for (uint32_t i = header->index; i < header->header.merge->index; i++)
        if (function->blocks.items[i]->successor_count == 0)
            return true;
    return false;
}

static bool saves_bytes(const ph_function *function, const plan *found)
{
    /* The labels, branches, counter and test of a usual loop. */
    enum { LOOP_WORDS = 38 };
    const ph_block *header = found->loop.header;
    uint64_t words = ph_words_in_blocks(&function->blocks.items[header->index],
                                        header->header.merge->index - header->index, UINT64_MAX);
    uint64_t copies = found->trips + (found->loop.test == found->loop.latch);
    return words <= LOOP_WORDS || copies * (words - LOOP_WORDS) <= words;
}

static void report_limit(ph_optimizer *optimizer, ph_block *header, ph_trip_result result)
{
    /* The target still has the hint, and this pass need not try again. */
    header->header.hint = PH_HINT_OTHER;
    if (result == PH_TRIPS_TOO_MANY)
        ph_remark(optimizer->module->context, header->header.origin,
                  "this loop is not unrolled: it makes more than the limit of %d trips",
                  MOST_TRIPS);
    else if (!optimizer->reported_unrolling_limit)
        ph_remark(optimizer->module->context, header->header.origin,
                  "this loop is not unrolled: inlining and unrolling would pass their limit of "
                  "%" PRIu64 " new instructions",
                  optimizer->growth_limit);
    optimizer->reported_unrolling_limit |= result == PH_TRIPS_KNOWN;
}

typedef enum { UNROLL_NOW, UNROLL_LATER, LEAVE } decision;

static decision leave(ph_optimizer *optimizer, const ph_block *header, const char *reason)
{
    ph_missed(optimizer, PH_PASS_UNROLL, header->header.origin, "%s", reason);
    return LEAVE;
}

/* `obstacle` is the index of the first later loop that would be copied for nothing. */
static decision decide(ph_optimizer *optimizer, ph_function *function, ph_block *header,
                       uint32_t obstacle, plan *found)
{
    if (header->header.hint != PH_HINT_UNROLL)
        return LEAVE;
    if (header->header.merge && header->header.merge->index > obstacle)
        return leave(optimizer, header, "a loop inside it stays a loop");
    if (!find_simple_loop(header, &found->loop) || leaves_function(function, header))
        return leave(optimizer, header, "it has a break, a continue or a return");
    ph_trip_result result =
        ph_count_trips(optimizer->module, &found->loop, MOST_TRIPS, &found->trips);
    if (result == PH_TRIPS_UNKNOWN || result == PH_TRIPS_LATER) {
        leave(optimizer, header, "its trip count is not a constant");
        return result == PH_TRIPS_LATER && !optimizer->selection->for_size ? UNROLL_LATER : LEAVE;
    }
    if (optimizer->selection->for_size &&
        (result != PH_TRIPS_KNOWN || !saves_bytes(function, found)))
        return leave(optimizer, header, "it would take more bytes");

    uint64_t growth = found->trips * size_of(function, header);
    if (result != PH_TRIPS_KNOWN || growth > optimizer->growth_left) {
        report_limit(optimizer, header, result);
        return LEAVE;
    }
    optimizer->growth_left -= growth;
    return UNROLL_NOW;
}

static void forget_copies(ph_copier *copier, ph_block *const *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        copier->blocks[blocks[i]->index] = NULL;
        PH_EACH_VALUE (value, blocks[i])
            copier->values[value->index] = NULL;
    }
}

/* Whether the blocks are one line of code, which can be copied without making a block for each. */
static bool is_straight(ph_block *const *blocks, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (blocks[i]->last->op != PH_OP_JUMP || blocks[i]->header.kind != PH_PLAIN ||
            blocks[i]->successors[0] != blocks[(i + 1) % count] ||
            (i > 0 && blocks[i]->first->op == PH_OP_PHI))
            return false;
    return true;
}

static void copy_straight(ph_copier *copier, ph_block *const *blocks, uint32_t count,
                          ph_block *into)
{
    for (uint32_t i = 0; i < count; i++)
        for (const ph_value *value = ph_first_after_phis(blocks[i]); value->next;
             value = value->next)
            ph_insert_before(into->last, ph_copy_value(copier, value));
}

static void unroll(ph_copier *copier, const plan *chosen)
{
    ph_function *function = copier->into;
    ph_arena *scratch = &function->module->scratch;
    ph_block *header = chosen->loop.header;
    ph_block *test = chosen->loop.test;
    ph_block *merge = header->header.merge;
    ph_block *onward = test->successors[test->successors[0] == merge];
    uint32_t count = merge->index - header->index;
    ph_block **blocks =
        PH_COPY_ARRAY(scratch, ph_block *, &function->blocks.items[header->index], count);

    uint32_t phi_count = 0;
    PH_EACH_PHI (phi, header)
        phi_count++;
    ph_value **carried = PH_RAW_ARRAY(scratch, ph_value *, phi_count);
    uint32_t n = 0;
    PH_EACH_PHI (phi, header)
        carried[n++] = ph_resolve(phi->operands[0]);

    ph_drop_header(function, header);
    ph_end_with_jump(function, test, onward);
    ph_block *previous = chosen->loop.entry;
    ph_block *previous_target = header;
    ph_block *line = is_straight(blocks, count) ? ph_new_block(function) : NULL;
    if (line) {
        ph_end_with_jump(function, line, header);
        ph_retarget(function, previous, header, line);
        previous = line;
    }
    for (uint32_t trip = 0; trip < chosen->trips; trip++) {
        n = 0;
        PH_EACH_PHI (phi, header)
            copier->values[phi->index] = carried[n++];
        if (line) {
            copy_straight(copier, blocks, count, line);
        } else {
            ph_copy_blocks(copier, blocks, count);
            ph_retarget(function, previous, previous_target, copier->blocks[header->index]);
            previous = copier->blocks[chosen->loop.latch->index];
            previous_target = copier->blocks[header->index];
        }
        n = 0;
        PH_EACH_PHI (phi, header)
            carried[n++] = ph_copy_of(copier, phi->operands[1]);
        forget_copies(copier, blocks, count);
    }

    ph_retarget(function, previous, previous_target, header);
    ph_end_with_jump(function, test, merge);
    n = 0;
    PH_EACH_PHI (phi, header)
        ph_replace(function, phi, carried[n++]);
}

bool ph_unroll_loops(ph_optimizer *optimizer, ph_function *function)
{
    if (function->has_pins || !optimizer->module->structured)
        return false;

    /* Inner loops first. One around a loop that is unrolled now has its turn in the next round. */
    PH_VECTOR(plan) plans = {0};
    uint32_t obstacle = UINT32_MAX;
    for (uint32_t i = function->blocks.count; i--;) {
        ph_block *header = function->blocks.items[i];
        if (!ph_repeats(header))
            continue;
        plan found;
        decision chosen = decide(optimizer, function, header, obstacle, &found);
        if (chosen == UNROLL_NOW)
            PH_PUSH(optimizer->module->context, plans, found);
        if (chosen != UNROLL_LATER)
            obstacle = i;
    }
    if (plans.count == 0)
        return false;

    ph_copier copier = ph_start_copying(function, function);
    for (uint32_t i = 0; i < plans.count; i++)
        unroll(&copier, &plans.items[i]);
    PH_RELEASE(optimizer->module->context, plans);
    return true;
}
