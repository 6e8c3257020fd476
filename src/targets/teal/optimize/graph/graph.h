/* A program as routines of blocks of steps, while it is optimized.
 *
 * The stack stays explicit, and each pass edits it in place. Three things hold throughout:
 *
 *   - No step can find too few values on the stack. If one might, every routine is frozen.
 *   - A routine takes and gives fixed numbers of values. Heights may differ where paths join, but
 *     only beneath all that the code from there on reaches: see `need`.
 *   - The budgets along a path to a `return` or a checkpoint add up to no more than the input spent
 *     on it. Whoever joins, splits or skips blocks keeps that so, and cost/slack.h compares them
 *     with the costs.
 */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_GRAPH_GRAPH_H
#define PH_TARGETS_TEAL_OPTIMIZE_GRAPH_GRAPH_H

#include "passes/own_pass.h"
#include "targets/teal/optimize/graph/step.h"

typedef enum {
#define TEAL_PASS(id, ...) TEAL_PASS_##id,
#include "targets/teal/optimize/passes.def"
#undef TEAL_PASS
    TEAL_PASS_COUNT
} teal_pass;

typedef struct teal_block teal_block;
typedef PH_VECTOR(teal_block *) teal_blocks;
typedef PH_VECTOR(teal_routine *) teal_routines;

typedef enum {
    TEAL_EXIT_GOTO,
    TEAL_EXIT_BRANCH, /* edge 0 for zero, and edge 1 for the rest */
    TEAL_EXIT_SWITCH, /* edge 0 if no case is chosen, and then the cases */
    TEAL_EXIT_MATCH,
    TEAL_EXIT_RETURN,
    TEAL_EXIT_RETSUB,
    TEAL_EXIT_FAIL,
    TEAL_EXIT_NEVER, /* the last step is a call that does not come back */
} teal_exit;

/* How the last layout followed an edge. Only a jump costs anything beyond the exit itself. */
typedef enum { TEAL_TAKEN, TEAL_FALLS, TEAL_JUMPS } teal_passage;

typedef struct {
    teal_block *target;
    int32_t budget;
    teal_passage passage;
} teal_edge;

struct teal_block {
    /* A checkpoint comes last and before a plain goto, so that the block's budget and cost are
     * all spent by then. */
    teal_steps steps;
    teal_exit exit;
    teal_origin exit_source;
    teal_edge *edges;
    uint32_t edge_count;
    int32_t budget;
    const teal_instruction *label; /* may be null */
    /* Its place in the input, which the layout follows where it has no reason not to. */
    uint32_t rank;
    /* A `return` with nothing else on the stack, which the end of the program can stand in for. */
    bool can_end_open, ends_open;

    /* From teal_order(). */
    teal_routine *routine;
    uint32_t index;           /* in the graph's `blocks` */
    teal_blocks predecessors; /* one for each edge */
    bool in_loop;             /* or perhaps only near one */
    uint32_t stamp;

    /* From teal_survey(). */
    uint32_t need;   /* how many of the values on entry the code from here on can reach */
    bool can_return; /* by retsub; if not, values may be left beneath those that are needed */

    /* From teal_find_dominators(): it dominates those from `tree_start` to before `tree_end`. */
    uint32_t tree_start, tree_end;

    /* From teal_open_accounts(). */
    int32_t cost;
    teal_routines callees;
    int64_t slack_to_retsub, slack_to_approval;
    /* From teal_spend(): some approving path through it has no more slack than this. */
    int64_t slack_bound;
};

struct teal_routine {
    /* No edge leads here, until tails are shared among routines. */
    teal_block *entry;
    uint32_t number; /* unique, and below the graph's `routine_limit` */
    uint32_t takes, gives;
    /* Its use of the stack is not understood well enough to change. Only these have frames. */
    bool is_frozen;
    /* How high the stack may be is not known, so no change may raise it at any point. */
    bool is_tight;
    /* It pops even what nothing would see, so that it can still run off the program's end. */
    bool is_tidy;

    /* From teal_order(). */
    teal_blocks blocks; /* in reverse postorder */
    uint32_t call_count;
    bool is_recursive; /* or perhaps only called by one that is */
    uint32_t stamp;

    /* From teal_survey(), with all that it calls. Slots are taken modulo 256. */
    unsigned reads, writes;
    teal_slot_set read_slots, written_slots;
    bool may_approve, may_top_up;
    bool has_fixed_signature;
};

/* Choices that help some programs and harm others, so the driver tries several. */
typedef struct {
    /* Frames go only where that is cheap on every path, and the main routine is tidy. */
    bool is_cautious;
    bool reuses_values;
    bool carries_slots;
    /* Every routine is frozen, so the stack need not be understood. */
    bool leaves_stack_alone;
} teal_strategy;

typedef struct {
    const teal_instruction *block; /* as the input ran it; may be null */
    bool is_explicit;
    /* Which block is in force is not known, so blocks and references stay as steps. */
    bool is_opaque;
} teal_input_pool;

typedef struct {
    teal_program *program;
    const ph_selection *selection;
    teal_strategy strategy;
    bool is_on[TEAL_PASS_COUNT];
    /* The first lasts as long as the graph, and the second for one pass. */
    ph_arena arena, scratch;

    teal_routine *main;
    uint32_t routine_limit;
    teal_input_pool pools[2]; /* by teal_type */
    bool reads_budget;

    /* From teal_order(): what can be reached, callers first, and their blocks in turn. */
    teal_routines routines;
    teal_blocks blocks;
    bool has_cycles;
    uint32_t stamp;
    /* From teal_simplify(): above every step's `value`. */
    uint32_t value_limit;
    /* From teal_lay_out_blocks(). */
    teal_blocks layout;

    /* From teal_price_constants(): the bytes of one push, by a constant's index. */
    uint16_t *constant_prices;
    uint32_t priced_constants;
    /* From teal_open_accounts(). */
    int64_t slack, reserve;
    /* Each block's `slack_bound` holds, until something is saved. */
    bool has_slack_bounds;
    /* Hashes of runs of steps in which the scheduler has found nothing to do. */
    uint64_t *settled_runs;
    /* Steps that searches may still look at, which keeps them from going quadratic. */
    int64_t work_left;
    /* In all the strings that folding has read and made. */
    size_t folded_bytes;

    jmp_buf escape;
    const char *obstacle;
    ph_position obstacle_position;
} teal_graph;

/* An analysis that has not settled after this many sweeps gives up. */
enum { TEAL_MOST_SWEEPS = 100 };

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* The vector may grow meanwhile. */
#define TEAL_EACH(T, item, vector)                                                                 \
    for (uint32_t item##_at = 0, item##_stop = 0; !item##_stop; item##_stop = 1)                   \
        for (T * item; item##_at < (vector).count && (item = (vector).items[item##_at], true);     \
             item##_at++)
#define TEAL_EACH_BLOCK(block, owner) TEAL_EACH (teal_block, block, (owner)->blocks)
#define TEAL_EACH_ROUTINE(routine, graph) TEAL_EACH (teal_routine, routine, (graph)->routines)
#define TEAL_EACH_STEP(step, block)                                                                \
    for (teal_step *step = (block)->steps.items;                                                   \
         step && step != (block)->steps.items + (block)->steps.count; step++)
#define TEAL_EACH_EDGE(edge, block)                                                                \
    for (teal_edge *edge = (block)->edges; edge && edge != (block)->edges + (block)->edge_count;   \
         edge++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Vectors here live in an arena, so that an abandoned attempt leaves nothing behind. */
void *teal_grow(ph_arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                size_t needed, size_t item_size) __attribute__((returns_nonnull));
#define TEAL_RESERVE(arena, vector, extra)                                                         \
    ((size_t)(vector).count + (extra) > (vector).capacity                                          \
         ? (void)((vector).items =                                                                 \
                      teal_grow(arena, (vector).items, (vector).count, &(vector).capacity,         \
                                (size_t)(vector).count + (extra), sizeof(vector).items[0]))        \
         : (void)0)
#define TEAL_PUSH(arena, vector, ...)                                                              \
    (TEAL_RESERVE(arena, vector, 1), (vector).items[(vector).count] = (__VA_ARGS__),               \
     (void)(vector).count++)

/* Abandons the graph, so that the program is left as it was. The reason must outlive it. */
_Noreturn void teal_give_up(teal_graph *graph, teal_origin source, const char *reason);
/* Asked just before each rewrite: whether the pass is on and has fuel. */
bool teal_permit(teal_graph *graph, teal_pass pass, teal_origin source);
void teal_missed(teal_graph *graph, teal_pass pass, teal_origin source, const char *reason);

static inline bool teal_do_work(teal_graph *graph, uint32_t steps)
{
    graph->work_left -= steps;
    return graph->work_left > 0;
}

static inline bool teal_for_size(const teal_graph *graph)
{
    return graph->selection->for_size;
}

/* As if it popped all that it reaches, like teal_stack_use_of(). */
static inline teal_stack_use teal_step_use(const teal_step *step)
{
    switch (step->op) {
    case TEAL_DIG: return (teal_stack_use){step->depth + 1, step->depth + 2};
    case TEAL_BURY: return (teal_stack_use){step->depth + 1, step->depth};
    case TEAL_COVER:
    case TEAL_UNCOVER: return (teal_stack_use){step->depth + 1, step->depth + 1};
    case TEAL_CALLSUB: return (teal_stack_use){step->callee->takes, step->callee->gives};
    case TEAL_FRAME_DIG: return (teal_stack_use){0, 1};
    case TEAL_FRAME_BURY: return (teal_stack_use){1, 0};
    default:
        return (teal_stack_use){teal_opcodes[step->op].argument_count,
                                teal_opcodes[step->op].result_count};
    }
}

/* The same, but `dig` only pushes. */
static inline teal_stack_use teal_step_effect(const teal_step *step)
{
    return step->op == TEAL_DIG ? (teal_stack_use){0, 1} : teal_step_use(step);
}

static inline uint32_t teal_need_before(const teal_step *step, uint32_t need_after)
{
    teal_stack_use use = teal_step_use(step);
    return use.takes + (need_after > use.gives ? need_after - use.gives : 0);
}

/* How many values the exit pops. A retsub pops none. */
uint32_t teal_exit_takes(const teal_block *block);
/* How many values the exit and all after it can reach. */
uint32_t teal_exit_need(const teal_block *block);

/* Whether values that nothing needs may stay on the stack instead of being popped. */
static inline bool teal_may_leave_values(const teal_block *block)
{
    return !block->can_return && !block->in_loop && !block->routine->is_tight &&
           !block->routine->is_tidy;
}

static inline teal_step *teal_last_step(const teal_block *block)
{
    return block->steps.count ? &PH_LAST(block->steps) : NULL;
}

static inline bool teal_is_approving_call(const teal_step *step)
{
    return step && step->op == TEAL_CALLSUB && step->callee->may_approve;
}

/* A step at which the cost so far counts: the run may approve there, or get more budget. */
static inline bool teal_is_checkpoint(const teal_step *step)
{
    return step && (step->tops_up || teal_is_approving_call(step) ||
                    (step->op == TEAL_CALLSUB && step->callee->may_top_up));
}

static inline bool teal_ends_at_checkpoint(const teal_block *block)
{
    return teal_is_checkpoint(teal_last_step(block));
}

static inline bool teal_only_fails(const teal_block *block)
{
    return block->exit == TEAL_EXIT_FAIL && block->steps.count == 0;
}

static inline bool teal_dominates(const teal_block *a, const teal_block *b)
{
    return a->tree_start <= b->tree_start && b->tree_start < a->tree_end;
}

/* Where the steps start that compute the value on top before `end`, if they take nothing from the
 * stack, dig for nothing and write nothing. Otherwise `end`. */
uint32_t teal_expression_start(const teal_block *block, uint32_t end);
bool teal_same_steps(const teal_step *a, const teal_step *b, uint32_t count);

/* Edits. None of them keeps the analyses up to date. */

teal_routine *teal_new_routine(teal_graph *graph);
/* It fails, until it is given another exit. */
teal_block *teal_new_block(teal_graph *graph, const teal_block *near);
/* Its edges lead where the original's do. */
teal_block *teal_copy_block(teal_graph *graph, const teal_block *block);
/* The edges are copied. */
void teal_set_exit(teal_graph *graph, teal_block *block, teal_exit exit, const teal_edge *edges,
                   uint32_t edge_count);
void teal_set_goto(teal_graph *graph, teal_block *block, teal_edge edge);
/* Keeps one of the block's edges, as a goto. */
void teal_keep_edge(teal_graph *graph, teal_block *block, uint32_t edge);
/* Replaces `removed` steps from `at` on. */
void teal_splice(teal_graph *graph, teal_block *block, uint32_t at, uint32_t removed,
                 const teal_step *steps, uint32_t count);
void teal_append_step(teal_graph *graph, teal_block *block, teal_step step);
void teal_sweep_steps(teal_block *block);
/* Moves the steps from `at` on, and the exit, to a new block that this one falls into. */
teal_block *teal_split_block(teal_graph *graph, teal_block *block, uint32_t at);
/* Puts an empty block on the edge. */
teal_block *teal_split_edge(teal_graph *graph, teal_block *block, teal_edge *edge);
/* Replaces the block's goto with the steps and the exit of its target. */
void teal_absorb_target(teal_graph *graph, teal_block *block);

/* For code that now stands for other code too: it keeps both comments of a check. */
void teal_join_comments(teal_graph *graph, teal_origin *kept, teal_origin other);
void teal_join_steps(teal_graph *graph, teal_step *kept, const teal_step *others, uint32_t count);

#endif
