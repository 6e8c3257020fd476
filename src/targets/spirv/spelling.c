#include "targets/spirv/spelling.h"

#include "ir/float_bits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A name is cut short here, and a type or a constant that is longer keeps its number. */
enum { LONGEST_NAME = 80, LONGEST_DESCRIPTION = 48 };

#define APPEND(speller, ...) ph_append((speller)->binary->context, &(speller)->scratch, __VA_ARGS__)

void spv_spell(const spv_speller *speller, ph_text *text, uint32_t id)
{
    const char *spelling = ph_table_get(&speller->spellings, id);
    if (spelling)
        ph_append(speller->binary->context, text, "%s", spelling);
    else
        ph_append(speller->binary->context, text, "%%%u", id);
}

static char *keep_scratch(spv_speller *s, uint32_t id)
{
    char *kept = PH_COPY_ARRAY(&s->binary->arena, char, s->scratch.items, s->scratch.count + 1);
    ph_table_add(s->binary->context, &s->spellings, id, kept);
    return kept;
}

/* Compilers add a function's signature after a `(`, which is left out. */
static void name_id(spv_speller *s, uint32_t id, const uint32_t *instruction, uint32_t word)
{
    if (ph_table_get(&s->spellings, id))
        return;
    uint64_t hash = 0;
    s->scratch.count = 0;
    APPEND(s, "%%");
    for (uint32_t i = 0; i < LONGEST_NAME && word + i / 4 < spv_length(instruction); i++) {
        unsigned char byte = (unsigned char)(instruction[word + i / 4] >> (8 * (i % 4)));
        if (!byte || byte == '(')
            break;
        byte = byte <= ' ' ? '_' : byte;
        hash = ph_hash(hash, byte);
        APPEND(s, "%c", byte);
    }
    if (s->scratch.count == 1)
        return;

    /* A name that ends like `12` or `x#12` could be taken for another id's. */
    const char *last = strrchr(s->scratch.items, '#');
    last = (last ? last : s->scratch.items) + 1;
    bool is_taken = ph_table_get(&s->taken, hash);
    if (is_taken || !last[strspn(last, "0123456789")])
        APPEND(s, "#%u", id);
    char *kept = keep_scratch(s, id);
    if (!is_taken)
        ph_table_add(s->binary->context, &s->taken, hash, kept);
}

static void append_id(spv_speller *s, uint32_t id)
{
    spv_spell(s, &s->scratch, id);
}

static void describe_integer_type(spv_speller *s, uint32_t width, bool is_signed)
{
    APPEND(s, is_signed ? "int" : "uint");
    if (width != 32)
        APPEND(s, "%u", width);
}

static void describe_type(spv_speller *s, const uint32_t *type)
{
    switch (spv_opcode(type)) {
    case SpvOpTypeVoid: APPEND(s, "void"); break;
    case SpvOpTypeBool: APPEND(s, "bool"); break;
    case SpvOpTypeImage: APPEND(s, "image"); break;
    case SpvOpTypeSampler: APPEND(s, "sampler"); break;
    case SpvOpTypeSampledImage: APPEND(s, "sampled_image"); break;
    case SpvOpTypeInt: describe_integer_type(s, type[2], type[3]); break;
    case SpvOpTypeFloat:
        APPEND(s, "float");
        if (type[2] != 32)
            APPEND(s, "%u", type[2]);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        APPEND(s, spv_opcode(type) == SpvOpTypeVector ? "v%u" : "mat%u", type[3]);
        append_id(s, type[2]);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        append_id(s, type[2]);
        APPEND(s, "[");
        if (spv_opcode(type) == SpvOpTypeArray)
            append_id(s, type[3]);
        APPEND(s, "]");
        break;
    case SpvOpTypePointer:
        append_id(s, type[3]);
        APPEND(s, "*");
        break;
    default: break;
    }
}

/* With the fewest digits that give these bits back. Only a float has a point or an exponent. */
static void describe_float(spv_speller *s, uint64_t bits, unsigned width)
{
    double number = ph_float_from_bits(bits, width);
    if (!isfinite(number)) {
        APPEND(s, "%s", isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
        return;
    }
    char digits[32] = "";
    for (int precision = fabs(number) < 1e6 ? 6 : 1; precision <= 17; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (ph_float_to_bits(strtod(digits, NULL), width) == bits)
            break;
    }
    APPEND(s, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void describe_number(spv_speller *s, const uint32_t *constant)
{
    const spv_id *type_id = spv_find(s->binary, constant[1]);
    const uint32_t *type = type_id ? spv_definition(s->binary, type_id) : NULL;
    if (!type || spv_length(type) < 3 || type[2] == 0 || type[2] > 64 ||
        spv_length(constant) != (type[2] > 32 ? 5 : 4))
        return;
    unsigned width = type[2];
    uint64_t bits = constant[3] | (width > 32 ? (uint64_t)constant[4] << 32 : 0);
    uint64_t mask = UINT64_MAX >> (64 - width);
    bits &= mask;

    /* A further word of a float's type names an encoding that is not IEEE's. */
    if (spv_opcode(type) == SpvOpTypeFloat && spv_length(type) == 3 &&
        (width == 16 || width == 32 || width == 64))
        describe_float(s, bits, width);
    else if (spv_opcode(type) == SpvOpTypeInt && type[3] && bits >> (width - 1))
        APPEND(s, "-%" PRIu64, (0 - bits) & mask);
    else if (spv_opcode(type) == SpvOpTypeInt)
        APPEND(s, "%" PRIu64 "%s", bits, type[3] ? "" : "u");
}

static void describe_constant(spv_speller *s, const uint32_t *constant)
{
    switch (spv_opcode(constant)) {
    case SpvOpConstantTrue: APPEND(s, "true"); break;
    case SpvOpConstantFalse: APPEND(s, "false"); break;
    case SpvOpConstantNull: APPEND(s, "null"); break;
    case SpvOpUndef: APPEND(s, "undef"); break;
    case SpvOpConstant: describe_number(s, constant); break;
    case SpvOpConstantComposite:
        APPEND(s, "{");
        for (uint32_t word = 3; word < spv_length(constant); word++) {
            APPEND(s, "%s", word > 3 ? ", " : "");
            append_id(s, constant[word]);
        }
        APPEND(s, "}");
        break;
    default: break;
    }
}

static void describe(spv_speller *s, const uint32_t *instruction)
{
    const spv_id *defined = spv_defined_by(s->binary, instruction);
    if (!defined)
        return;
    uint32_t id = instruction[defined->has_type ? 2 : 1];
    if (ph_table_get(&s->spellings, id))
        return;
    s->scratch.count = 0;
    (defined->has_type ? describe_constant : describe_type)(s, instruction);
    if (s->scratch.count && s->scratch.count <= LONGEST_DESCRIPTION)
        keep_scratch(s, id);
}

spv_speller spv_new_speller(spv_binary *binary)
{
    spv_speller speller = {.binary = binary};
    SPV_EACH_IN_PREAMBLE (instruction, binary) {
        if (spv_opcode(instruction) == SpvOpEntryPoint)
            name_id(&speller, instruction[2], instruction, 3);
        else if (spv_opcode(instruction) == SpvOpName ||
                 spv_opcode(instruction) == SpvOpExtInstImport)
            name_id(&speller, instruction[1], instruction, 2);
    }
    SPV_EACH_GLOBAL (instruction, binary)
        describe(&speller, instruction);
    return speller;
}
