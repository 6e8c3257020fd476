/* Rewrites the end of the code that has been seen so far, as each instruction joins it. What a
 * rewrite gives is seen again, so one walk finds rewrites that lead to others. */
#ifndef PH_TARGETS_STACK_OPTIMIZE_LOCAL_PEEPHOLE_H
#define PH_TARGETS_STACK_OPTIMIZE_LOCAL_PEEPHOLE_H

#include "targets/stack/optimize/optimizer.h"

enum { SM_WIDEST_WINDOW = 24 };

typedef struct {
    sm_optimizer *optimizer;
    sm_program *program;
    /* The code is rewritten in place: `seen` instructions, a gap, and the rest from `next` on. */
    sm_instruction *code;
    uint32_t seen, next;
    /* The least depth before each instruction that has been seen, and after the last. */
    uint8_t *depths;
} sm_peephole;

/* Tries to rewrite a window that ends with the latest instruction, and returns whether it did. */
typedef bool sm_rewriter(sm_peephole *peephole);

void sm_run_peephole(sm_optimizer *optimizer, sm_rewriter *rewrite);

/* The latest instruction is 0 back. Before the first there are marks. */
static inline const sm_instruction *sm_back(const sm_peephole *peephole, uint32_t distance)
{
    static const sm_instruction start = {.op = SM_MARK};
    return distance < peephole->seen ? &peephole->code[peephole->seen - 1 - distance] : &start;
}

/* The least depth before the last `width` instructions. */
static inline uint32_t sm_depth_before(const sm_peephole *peephole, uint32_t width)
{
    return peephole->depths[peephole->seen - width];
}

/* What is proposed for the last `width` instructions. */
typedef struct {
    uint32_t width, count;
    sm_instruction code[SM_WIDEST_WINDOW + 1];
} sm_rewrite;

#define SM_REWRITE(window_width, ...)                                                              \
    (&(sm_rewrite){(window_width),                                                                 \
                   sizeof((sm_instruction[]){__VA_ARGS__}) / sizeof(sm_instruction),               \
                   {__VA_ARGS__}})
#define SM_DELETION(window_width) (&(sm_rewrite){.width = (window_width)})

/* Makes the new code lack items just when the window would, and at the same position, adding a
 * check if need be. Returns false if no one check can. Neither side may have an effect or a fault
 * before it lacks one. */
bool sm_keep_underflow(const sm_peephole *peephole, sm_rewrite *rewrite);
sm_verdict sm_judge_rewrite(const sm_peephole *peephole, const sm_rewrite *rewrite);
void sm_apply(sm_peephole *peephole, const sm_rewrite *rewrite);

/* Applies a rewrite that keeps every failure by itself, if it is no worse and is permitted. */
bool sm_replace(sm_peephole *peephole, sm_pass pass, const sm_rewrite *rewrite);
/* The same, after sm_keep_underflow(). */
bool sm_replace_checked(sm_peephole *peephole, sm_pass pass, sm_rewrite *rewrite);

sm_rewriter sm_rewrite_arithmetic, sm_rewrite_control, sm_rewrite_output, sm_apply_window_rules,
    sm_simplify_expression, sm_merge_depth_check;

#endif
