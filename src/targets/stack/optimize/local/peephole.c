#include "targets/stack/optimize/local/peephole.h"

static uint8_t least_depth(const sm_program *program, uint32_t depth)
{
    return program->never_underflows || depth > UINT8_MAX ? UINT8_MAX : (uint8_t)depth;
}

void sm_run_peephole(sm_optimizer *optimizer, sm_rewriter *rewrite)
{
    sm_program *program = optimizer->program;
    uint32_t count = program->code.count;
    sm_peephole peephole = {optimizer, program, program->code.items,
                            .depths = PH_RAW_ARRAY(&optimizer->scratch, uint8_t, count + 1)};
    peephole.depths[0] = least_depth(program, 0);
    while (peephole.next < count) {
        sm_instruction *latest = &peephole.code[peephole.seen];
        *latest = peephole.code[peephole.next++];
        bool is_mark = latest->op == SM_MARK;
        uint32_t depth = is_mark ? 0 : sm_depth_after(latest, peephole.depths[peephole.seen]);
        peephole.depths[++peephole.seen] = least_depth(program, depth);
        if (!is_mark)
            rewrite(&peephole);
    }
    if (peephole.seen < count) {
        program->code.count = peephole.seen;
        sm_place_labels(program);
    }
}

/* The instructions of a run that may find too few items. */
typedef struct {
    /* The depth before the run at which none does. */
    uint32_t depth;
    uint32_t count;
    uint32_t at[SM_WIDEST_WINDOW + 1];
} underflows;

static underflows find_underflows(const sm_instruction *code, uint32_t count, uint32_t depth)
{
    underflows found;
    found.depth = depth;
    found.count = 0;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t needed = sm_items_needed(&code[at]);
        if (needed > depth) {
            found.depth += needed - depth;
            found.at[found.count++] = at;
        }
        depth = sm_depth_after(&code[at], depth);
    }
    return found;
}

static bool can_move_position(const sm_instruction *code, uint32_t at, ph_position position)
{
    bool divides_safely = sm_is_division(&code[at]) && code[at].mode[1] == SM_POPPED && at > 0 &&
                          sm_pushes_constant(&code[at - 1]) && code[at - 1].operand[0] != 0;
    return code[at].position == position || divides_safely || !sm_has_own_fault(&code[at]);
}

bool sm_keep_underflow(const sm_peephole *peephole, sm_rewrite *rewrite)
{
    const sm_instruction *window = sm_back(peephole, rewrite->width - 1);
    uint32_t depth = sm_depth_before(peephole, rewrite->width);
    underflows before = find_underflows(window, rewrite->width, depth);
    underflows after = find_underflows(rewrite->code, rewrite->count, depth);
    if (after.depth > before.depth)
        return false;
    if (!before.count)
        return true;
    ph_position position = window[before.at[0]].position;
    for (uint32_t n = 1; n < before.count; n++)
        if (window[before.at[n]].position != position)
            return false;

    bool checks_itself = after.depth == before.depth;
    for (uint32_t n = 0; n < after.count; n++)
        checks_itself &= can_move_position(rewrite->code, after.at[n], position);
    if (checks_itself) {
        for (uint32_t n = 0; n < after.count; n++)
            rewrite->code[after.at[n]].position = position;
    } else {
        memmove(rewrite->code + 1, rewrite->code, rewrite->count++ * sizeof *rewrite->code);
        rewrite->code[0] = sm_counted(SM_NEED, before.depth, position);
    }
    return true;
}

sm_verdict sm_judge_rewrite(const sm_peephole *peephole, const sm_rewrite *rewrite)
{
    if (rewrite->count > rewrite->width)
        return SM_WORSE;
    return sm_judge(peephole->optimizer, rewrite->code, rewrite->count,
                    sm_back(peephole, rewrite->width - 1), rewrite->width);
}

void sm_apply(sm_peephole *peephole, const sm_rewrite *rewrite)
{
    peephole->seen -= rewrite->width;
    peephole->next -= rewrite->count;
    memcpy(peephole->code + peephole->next, rewrite->code, rewrite->count * sizeof *rewrite->code);
}

bool sm_replace(sm_peephole *peephole, sm_pass pass, const sm_rewrite *rewrite)
{
    if (sm_judge_rewrite(peephole, rewrite) == SM_WORSE ||
        !sm_permit(peephole->optimizer, pass, sm_back(peephole, 0)->position))
        return false;
    sm_apply(peephole, rewrite);
    return true;
}

bool sm_replace_checked(sm_peephole *peephole, sm_pass pass, sm_rewrite *rewrite)
{
    return sm_keep_underflow(peephole, rewrite) && sm_replace(peephole, pass, rewrite);
}

bool sm_merge_depth_check(sm_peephole *peephole)
{
    const sm_instruction *latest = sm_back(peephole, 0), *check = sm_back(peephole, 1);
    if (latest->op == SM_NEED && sm_depth_before(peephole, 1) >= latest->count)
        return sm_replace(peephole, SM_PASS_DEPTH_CHECKS, SM_DELETION(1));
    if (latest->op == SM_SLIDE && latest->count == 0)
        return sm_replace_checked(peephole, SM_PASS_DEPTH_CHECKS, SM_DELETION(1));
    if (check->op != SM_NEED || sm_items_needed(latest) != check->count || sm_has_own_fault(latest))
        return false;
    sm_instruction merged = *latest;
    merged.position = check->position;
    return sm_replace(peephole, SM_PASS_DEPTH_CHECKS, SM_REWRITE(2, merged));
}

static bool simplify(sm_peephole *peephole)
{
    if (sm_pushes_constant(sm_back(peephole, 0)))
        return false;
    return sm_rewrite_control(peephole) || sm_rewrite_output(peephole) ||
           sm_rewrite_arithmetic(peephole) || sm_merge_depth_check(peephole) ||
           sm_apply_window_rules(peephole) || sm_simplify_expression(peephole);
}

void sm_simplify_locally(sm_optimizer *optimizer)
{
    sm_run_peephole(optimizer, simplify);
}
