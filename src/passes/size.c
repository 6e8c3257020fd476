#include "passes/size.h"

#include "ir/constant.h"

enum { LABEL_WORDS = 2, HEADER_WORDS = 3 };

uint64_t ph_words_in_value(const ph_value *value)
{
    if (ph_op_is(value->op, PH_TRAIT_ANNOTATION))
        return 0;
    if (ph_op_is(value->op, PH_TRAIT_TERMINATOR))
        return 1 + (uint64_t)value->count + value->block->successor_count;
    uint64_t words = value->op == PH_OP_STORE ? 1 : 3;
    words += value->op == PH_OP_PHI ? value->count : value->op == PH_OP_CALL;
    for (uint32_t i = 0; i < value->count; i++)
        words += value->operands[i]->op == PH_OP_PATH ? value->operands[i]->path->length : 1;
    return words;
}

uint64_t ph_words_in_blocks(ph_block *const *blocks, uint32_t count, uint64_t enough)
{
    uint64_t words = 0;
    for (uint32_t i = 0; i < count && words <= enough; i++) {
        words += LABEL_WORDS + (blocks[i]->header.kind == PH_PLAIN ? 0U : HEADER_WORDS);
        for (const ph_value *value = blocks[i]->first; value && words <= enough;
             value = value->next)
            words += ph_words_in_value(value);
    }
    return words;
}
