#include "targets/teal/eval/pure.h"

#include "targets/teal/hashes.h"

static const char *compute_hash(teal_computation *c)
{
    teal_op op = c->instruction->op;
    ph_bytes data = teal_bytes_of(c->arguments[0]);
    uint8_t *hash = teal_new_bytes(c->arena, c->results,
                                   op == TEAL_SHA512 ? TEAL_LONG_HASH_SIZE : TEAL_HASH_SIZE);
    switch (op) {
    case TEAL_SHA256: teal_sha256(data, hash); break;
    case TEAL_KECCAK256: teal_keccak256(data, hash); break;
    case TEAL_SHA3_256: teal_sha3_256(data, hash); break;
    case TEAL_SHA512: teal_sha512(data, hash); break;
    default: teal_sha512_256("", data, hash);
    }
    return NULL;
}

static const char *compute_signature(teal_computation *c)
{
    teal_value signature = c->arguments[1], key = c->arguments[2];
    if (signature.number != TEAL_SIGNATURE_SIZE || key.number != TEAL_HASH_SIZE)
        return "a signature has 64 bytes, and a key 32";
    c->results[0] = teal_number_value(
        teal_verify_ed25519(teal_bytes_of(c->arguments[0]), signature.bytes, key.bytes));
    return NULL;
}

static const char *compute_equality(teal_computation *c)
{
    bool is_same = teal_same_value(c->arguments[0], c->arguments[1]);
    c->results[0] = teal_number_value(is_same == (c->instruction->op == TEAL_EQ));
    return teal_same_type(c->arguments[0], c->arguments[1]) ? NULL : "the two types differ";
}

static const char *compute_choice(teal_computation *c)
{
    c->results[0] = c->arguments[c->arguments[2].number != 0];
    return NULL;
}

teal_computer *teal_computer_of(teal_op op)
{
    switch (op) {
    case TEAL_ADD:
    case TEAL_SUB:
    case TEAL_DIV:
    case TEAL_MUL:
    case TEAL_MOD:
    case TEAL_LT:
    case TEAL_GT:
    case TEAL_LE:
    case TEAL_GE:
    case TEAL_AND:
    case TEAL_OR:
    case TEAL_NOT:
    case TEAL_BIT_OR:
    case TEAL_BIT_AND:
    case TEAL_BIT_XOR:
    case TEAL_BIT_NOT:
    case TEAL_SHL:
    case TEAL_SHR:
    case TEAL_SQRT: return teal_compute_arithmetic;
    case TEAL_MULW:
    case TEAL_ADDW:
    case TEAL_DIVMODW:
    case TEAL_DIVW:
    case TEAL_EXP:
    case TEAL_EXPW: return teal_compute_wide_arithmetic;
    case TEAL_LEN:
    case TEAL_ITOB:
    case TEAL_BTOI:
    case TEAL_BITLEN:
    case TEAL_BZERO:
    case TEAL_B_BIT_OR:
    case TEAL_B_BIT_AND:
    case TEAL_B_BIT_XOR:
    case TEAL_B_BIT_NOT: return teal_compute_string;
    case TEAL_SHA256:
    case TEAL_KECCAK256:
    case TEAL_SHA512_256:
    case TEAL_SHA3_256:
    case TEAL_SHA512: return compute_hash;
    case TEAL_EQ:
    case TEAL_NE: return compute_equality;
    case TEAL_SELECT: return compute_choice;
    case TEAL_ED25519VERIFY_BARE: return compute_signature;
    case TEAL_JSON_REF: return teal_compute_json;
    default:
        if (op >= TEAL_CONCAT && op <= TEAL_BASE64_DECODE)
            return teal_compute_string;
        return op == TEAL_BSQRT || (op >= TEAL_B_ADD && op <= TEAL_B_MOD) ? teal_compute_big_number
                                                                          : NULL;
    }
}

/* On odd inputs, other implementations of these may disagree with ours. */
static bool is_unsafe_to_fold(teal_op op)
{
    return op == TEAL_JSON_REF || op == TEAL_ED25519VERIFY_BARE || op == TEAL_BASE64_DECODE;
}

teal_folding teal_fold(teal_program *program, const teal_instruction *instruction,
                       const teal_constant *const *arguments, const teal_constant **results)
{
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    teal_computer *compute = teal_computer_of(instruction->op);
    if (!compute || is_unsafe_to_fold(instruction->op))
        return TEAL_NOT_FOLDED;
    teal_value values[TEAL_MOST_ARGUMENTS] = {0};
    bool has_right_types = true;
    for (unsigned i = 0; i < opcode->argument_count; i++) {
        if (!arguments[i] || arguments[i]->template_name)
            return TEAL_NOT_FOLDED;
        values[i] = teal_constant_value(arguments[i]);
        has_right_types &= teal_has_type(values[i], opcode->arguments[i]);
    }
    teal_computation c = {.instruction = instruction, .arena = program->arena, .arguments = values};
    if (!has_right_types || compute(&c))
        return TEAL_FOLD_FAILS;
    for (unsigned i = 0; i < opcode->result_count; i++) {
        teal_value result = c.results[i];
        results[i] = result.bytes ? teal_bytes(program, result.bytes, result.number)
                                  : teal_uint(program, result.number);
    }
    return TEAL_FOLDED;
}
