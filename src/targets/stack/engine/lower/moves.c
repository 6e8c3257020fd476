/* Puts moves in an order in which none overwrites the source of a later one. */
#include "targets/stack/engine/lower/lowerer.h"

typedef struct {
    sm_place target, source;
} move;

static void add_move(sm_lowerer *lowerer, sm_place target, sm_place source)
{
    sm_add_order(lowerer, (sm_order){.action.code = SM_DO_MOVE, .result = target, .a = source});
}

static bool is_source(const move *moves, uint32_t count, sm_place place)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].source == place)
            return true;
    return false;
}

/* When no move can go first, all that are left form cycles. */
static void break_cycle(sm_lowerer *lowerer, move *moves)
{
    add_move(lowerer, SM_SWAP_PLACE, moves[0].source);
    moves[0].source = SM_SWAP_PLACE;
}

void sm_add_moves(sm_lowerer *lowerer, const sm_place *targets, const sm_place *sources,
                  uint32_t count)
{
    move moves[SM_MOST_PARAMETERS];
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++)
        if (targets[i] != SM_NO_PLACE && targets[i] != sources[i])
            moves[left++] = (move){targets[i], sources[i]};
    while (left) {
        uint32_t before = left;
        for (uint32_t i = left; i--;) {
            if (!is_source(moves, left, moves[i].target)) {
                add_move(lowerer, moves[i].target, moves[i].source);
                moves[i] = moves[--left];
            }
        }
        if (left == before)
            break_cycle(lowerer, moves);
    }
}
