/* Which loops are worth a draft. */
#include "targets/riscv/addresses/draft.h"

static bool has_unsigned_index(const ph_value *value, unsigned depth)
{
    switch (value->op) {
    case PH_OP_ZEXT:
        return value->operands[0]->type->width == 32 && value->operands[0]->op != PH_OP_OPAQUE;
    case PH_OP_AND:
        return value->operands[1]->op == PH_OP_CONSTANT &&
               value->operands[1]->lanes[0] == UINT32_MAX;
    case PH_OP_LSHR:
        return value->operands[0]->op == PH_OP_SHL &&
               value->operands[0]->operands[1]->op == PH_OP_CONSTANT &&
               value->operands[0]->operands[1]->lanes[0] == 32;
    case PH_OP_SHL:
    case PH_OP_MUL:
    case PH_OP_ADD:
        return depth && (has_unsigned_index(value->operands[0], depth - 1) ||
                         has_unsigned_index(value->operands[1], depth - 1));
    default: return false;
    }
}

bool rv_is_unsigned_address(const ph_value *value)
{
    enum { DEEPEST_INDEX = 4 };
    return value && value->op == PH_OP_ADD && has_unsigned_index(value, DEEPEST_INDEX);
}

bool rv_has_unsigned_address(const rv_site *site, const ph_loop *loop)
{
    for (uint32_t place = loop->first; place < loop->end; place++) {
        const rv_block *block = &site->flow.blocks[site->lifted.forest.order[place]->origin];
        for (uint32_t i = block->first; i < block->end; i++)
            if (rv_is_unsigned_address(site->lifted.results[i]))
                return true;
    }
    return false;
}

bool rv_is_fallback(const rv_site *site, const ph_loop *loop)
{
    const rv_block *header = &site->flow.blocks[loop->header->origin];
    for (uint32_t i = header->first; i < header->end && site->flow.code[i].op == RV_LABEL; i++)
        if (site->flow.code[i].target->is_fallback)
            return true;
    return false;
}
