/* Turns runs of steps that come several times into routines. A routine without a frame shares its
 * caller's stack, so any run will do, whatever it takes and gives.
 *
 * The program is read as one text, whose sorted suffixes show its repeats. One run takes those that
 * save most. The next can then find repeats in and around the new routines. */
#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/passes.h"

#include <stdlib.h>

enum {
    LONGEST_REPEAT = 512,
    /* A run stops at repeats that save less than this share of what its best did. */
    LEAST_PERCENT = 70,
    BOUNDARY = UINT8_MAX, /* in place of an opcode */
};

typedef struct {
    uint64_t key;
    /* Of all that comes before it. */
    int32_t bytes;
    bool is_taken;
    teal_step *step;
    const teal_block *block;
} letter;

/* The suffixes from `first` to before `end` start with the same `length` letters. */
typedef struct {
    uint32_t first, end, length;
    int32_t gain;
} repeat;

typedef struct {
    teal_graph *graph;
    PH_VECTOR(letter) text;
    letter **suffixes;
    PH_VECTOR(repeat) heap;
    /* Where the repeat in hand can be replaced. */
    PH_VECTOR(letter *) places;
} outliner;

static bool can_move(const teal_step *step)
{
    return !teal_uses_frame(step) && !teal_is_checkpoint(step) &&
           !(teal_opcodes[step->op].writes & TEAL_STATE_POOLS);
}

/* A boundary is unlike any other letter. */
static void add_letter(outliner *o, const teal_block *block, teal_step *step, int32_t *bytes)
{
    bool is_boundary = !step || !can_move(step);
    uint64_t key = is_boundary ? (uint64_t)o->text.count << 8 | BOUNDARY : teal_step_key(step);
    TEAL_PUSH(&o->graph->scratch, o->text, (letter){key, *bytes, false, step, block});
    *bytes += is_boundary ? 0 : teal_price_of(o->graph, step, 1).bytes;
}

static uint32_t shared_length(const letter *a, const letter *b)
{
    uint32_t length = 0;
    while (length < LONGEST_REPEAT && a[length].key == b[length].key)
        length++;
    return length;
}

static int compare_places(const void *left, const void *right)
{
    const letter *a = *(letter *const *)left;
    const letter *b = *(letter *const *)right;
    return (a > b) - (a < b);
}

static int compare_suffixes(const void *left, const void *right)
{
    const letter *a = *(letter *const *)left;
    const letter *b = *(letter *const *)right;
    uint32_t length = a == b ? LONGEST_REPEAT : shared_length(a, b);
    if (length == LONGEST_REPEAT)
        return compare_places(left, right);
    return a[length].key < b[length].key ? -1 : 1;
}

static void read_text(outliner *o)
{
    int32_t bytes = 0;
    TEAL_EACH_BLOCK (block, o->graph) {
        TEAL_EACH_STEP (step, block)
            add_letter(o, block, step, &bytes);
        add_letter(o, block, NULL, &bytes);
    }
    o->suffixes = PH_RAW_ARRAY(&o->graph->scratch, letter *, o->text.count);
    for (uint32_t i = 0; i < o->text.count; i++)
        o->suffixes[i] = &o->text.items[i];
    qsort(o->suffixes, o->text.count, sizeof *o->suffixes, compare_suffixes);
}

static bool is_better(const repeat *a, const repeat *b)
{
    return a->gain != b->gain ? a->gain > b->gain : a->length > b->length;
}

static void push_repeat(outliner *o, repeat r)
{
    if (r.gain <= 0)
        return;
    TEAL_PUSH(&o->graph->scratch, o->heap, r);
    uint32_t at = o->heap.count - 1;
    for (; at && is_better(&r, &o->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
        o->heap.items[at] = o->heap.items[(at - 1) / 2];
    o->heap.items[at] = r;
}

static repeat pop_repeat(outliner *o)
{
    repeat *heap = o->heap.items;
    repeat best = heap[0];
    repeat last = PH_POP(o->heap);
    uint32_t at = 0;
    for (uint32_t child = 1; child < o->heap.count; child = 2 * at + 1) {
        child += child + 1 < o->heap.count && is_better(&heap[child + 1], &heap[child]);
        if (!is_better(&heap[child], &last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return best;
}

/* If a place ends a routine, that routine can fall into the new one, and share its retsub. */
static int32_t gain_of(const letter *start, uint32_t length, uint32_t count, bool ends_routine)
{
    int64_t bytes = start[length].bytes - start->bytes;
    int64_t gain =
        count * (bytes - TEAL_JUMP_BYTES) - (bytes + 1) + (ends_routine ? TEAL_JUMP_BYTES + 1 : 0);
    if (count < 2)
        return 0;
    return gain < INT32_MAX ? (int32_t)gain : INT32_MAX;
}

/* Each gets the most that it could gain. */
static void find_repeats(outliner *o)
{
    PH_VECTOR(repeat) open = {0};
    for (uint32_t i = 1; i <= o->text.count; i++) {
        uint32_t length = i < o->text.count ? shared_length(o->suffixes[i - 1], o->suffixes[i]) : 0;
        uint32_t first = i - 1;
        while (open.count && PH_LAST(open).length > length) {
            repeat r = PH_POP(open);
            r.end = i;
            uint32_t room = o->text.count / r.length;
            r.gain = gain_of(o->suffixes[r.first], r.length,
                             i - r.first < room ? i - r.first : room, true);
            push_repeat(o, r);
            first = r.first;
        }
        if (length > (open.count ? PH_LAST(open).length : 0))
            TEAL_PUSH(&o->graph->scratch, open, (repeat){.first = first, .length = length});
    }
}

static bool is_untaken(const letter *start, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        if (start[i].is_taken)
            return false;
    return true;
}

/* Finds the places that are still there and do not overlap. Returns what they gain. */
static int32_t find_places(outliner *o, const repeat *r)
{
    o->places.count = 0;
    for (uint32_t i = r->first; i < r->end; i++)
        if (is_untaken(o->suffixes[i], r->length))
            TEAL_PUSH(&o->graph->scratch, o->places, o->suffixes[i]);
    if (o->places.count < 2)
        return 0;
    qsort(o->places.items, o->places.count, sizeof *o->places.items, compare_places);
    uint32_t count = 0;
    bool ends_routine = false;
    TEAL_EACH (letter, place, o->places) {
        if (count && place < o->places.items[count - 1] + r->length)
            continue;
        o->places.items[count++] = place;
        ends_routine |= !place[r->length].step && place->block->exit == TEAL_EXIT_RETSUB;
    }
    o->places.count = count;
    return gain_of(o->places.items[0], r->length, count,
                   ends_routine && o->graph->is_on[TEAL_PASS_TAILS]);
}

static void replace_places(outliner *o, uint32_t length)
{
    teal_graph *graph = o->graph;
    const teal_step *model = o->places.items[0]->step;
    teal_routine *routine = teal_new_routine(graph);
    teal_block *body = routine->entry = teal_new_block(graph, NULL);
    body->exit = TEAL_EXIT_RETSUB;
    body->exit_source = teal_derived(model[length - 1].source);
    body->rank = UINT32_MAX;
    teal_splice(graph, body, 0, 0, model, length);
    TEAL_EACH (letter, place, o->places) {
        teal_join_steps(graph, body->steps.items, place->step, length);
        for (uint32_t i = 0; i < length; i++) {
            place[i].is_taken = true;
            *place[i].step = teal_make_step(i ? TEAL_NOTHING : TEAL_CALLSUB, place[i].step->source);
        }
        place->step->callee = routine;
    }
}

bool teal_outline(teal_graph *graph)
{
    outliner o = {.graph = graph};
    teal_price_constants(graph);
    read_text(&o);
    find_repeats(&o);
    int64_t best_gain = 0;
    while (o.heap.count && 100 * (int64_t)o.heap.items[0].gain >= LEAST_PERCENT * best_gain) {
        repeat r = pop_repeat(&o);
        if (!teal_do_work(graph, (r.end - r.first) * (1 + r.length / 8)))
            break;
        int32_t gain = find_places(&o, &r);
        if (gain < r.gain) {
            r.gain = gain;
            push_repeat(&o, r);
        } else if (teal_permit(graph, TEAL_PASS_OUTLINE, o.places.items[0]->step->source)) {
            replace_places(&o, r.length);
            best_gain = best_gain ? best_gain : gain;
        }
    }
    TEAL_EACH_BLOCK (block, graph)
        teal_sweep_steps(block);
    return best_gain > 0;
}
