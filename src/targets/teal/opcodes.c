#include "targets/teal/opcodes.h"

enum {
    FAILS = TEAL_TRAIT_FAILS,
    ENDS = TEAL_TRAIT_ENDS,
    SHAPED = TEAL_TRAIT_SHAPED,
    PRICED = TEAL_TRAIT_PRICED,
    APP = TEAL_TRAIT_APP,
    SIG = TEAL_TRAIT_SIG,
    PSEUDO = TEAL_TRAIT_PSEUDO,

    SCRATCH = TEAL_STATE_SCRATCH,
    GLOBALS = TEAL_STATE_GLOBALS,
    LOCALS = TEAL_STATE_LOCALS,
    BOXES = TEAL_STATE_BOXES,
    LEDGER = TEAL_STATE_LEDGER,
    LOGS = TEAL_STATE_LOGS,
    DRAFT = TEAL_STATE_DRAFT,
    INNER = TEAL_STATE_INNER,
    POOLS = TEAL_STATE_POOLS,
    WORLD = TEAL_STATE_WORLD,
};

const teal_opcode teal_opcodes[TEAL_OP_COUNT] = {
#define TEAL_OPCODE(id, name, code, immediates, arguments, results, version, cost, traits, reads,  \
                    writes)                                                                        \
    {name,                                                                                         \
     immediates,                                                                                   \
     arguments,                                                                                    \
     results,                                                                                      \
     code,                                                                                         \
     cost,                                                                                         \
     reads,                                                                                        \
     writes,                                                                                       \
     sizeof(arguments) - 1,                                                                        \
     sizeof(results) - 1,                                                                          \
     version,                                                                                      \
     traits},
#include "targets/teal/opcodes.def"
#undef TEAL_OPCODE
};

enum { MOST_VARIANTS = 4 };

/* By field. An opcode whose field makes no difference has one entry. */
static const teal_cost prices[TEAL_OP_COUNT][MOST_VARIANTS] = {
    [TEAL_ECDSA_VERIFY] = {{.base = 1700}, {.base = 2500}},
    [TEAL_ECDSA_PK_DECOMPRESS] = {{.base = 650}, {.base = 2400}},
    [TEAL_BASE64_DECODE] = {{1, 1, 16, 0}},
    [TEAL_JSON_REF] = {{25, 2, 7, 1}},
    [TEAL_SHA512] = {{15, 2, 32, 0}},
    [TEAL_EC_ADD] = {{.base = 125}, {.base = 170}, {.base = 205}, {.base = 290}},
    [TEAL_EC_SCALAR_MUL] = {{.base = 1810}, {.base = 3430}, {.base = 2950}, {.base = 6530}},
    [TEAL_EC_PAIRING_CHECK] = {{8000, 7400, 64, 0},
                               {8000, 7400, 128, 0},
                               {13000, 10000, 96, 0},
                               {13000, 10000, 192, 0}},
    [TEAL_EC_MULTI_SCALAR_MUL] = {{3600, 90, 32, 0},
                                  {7200, 270, 32, 0},
                                  {6500, 95, 32, 0},
                                  {14850, 485, 32, 0}},
    [TEAL_EC_SUBGROUP_CHECK] = {{.base = 20}, {.base = 3100}, {.base = 1850}, {.base = 2340}},
    [TEAL_EC_MAP_TO] = {{.base = 630}, {.base = 3300}, {.base = 1950}, {.base = 8150}},
    [TEAL_MIMC] = {{10, 550, 32, 0}},
    [TEAL_POSEIDON2] = {{7, 350, 32, 0}},
};

static uint16_t cost_in_version_1(teal_op op)
{
    switch (op) {
    case TEAL_SHA256: return 7;
    case TEAL_KECCAK256: return 26;
    case TEAL_SHA512_256: return 9;
    default: return teal_opcodes[op].cost;
    }
}

teal_cost teal_cost_of(teal_op op, uint8_t field, unsigned version)
{
    if (teal_has_trait(op, TEAL_TRAIT_PRICED))
        return prices[op][field < MOST_VARIANTS && prices[op][field].base ? field : 0];
    return (teal_cost){.base = version == 1 ? cost_in_version_1(op) : teal_opcodes[op].cost};
}
