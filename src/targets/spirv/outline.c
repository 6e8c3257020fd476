#include "targets/spirv/outline.h"

#include "targets/spirv/spelling.h"

typedef struct {
    spv_binary *binary;
    ph_context *context;
    spv_speller speller;
    /* Each label to its block's index, which is kept in the arena. */
    ph_table blocks;
} outliner;

/* Null for an unfamiliar number. */
static const char *glsl_name(uint32_t number)
{
    static const char *const names[SpvGlslLast + 1] = {
        NULL,
        "Round",
        "RoundEven",
        "Trunc",
        "FAbs",
        "SAbs",
        "FSign",
        "SSign",
        "Floor",
        "Ceil",
        "Fract",
        "Radians",
        "Degrees",
        "Sin",
        "Cos",
        "Tan",
        "Asin",
        "Acos",
        "Atan",
        "Sinh",
        "Cosh",
        "Tanh",
        "Asinh",
        "Acosh",
        "Atanh",
        "Atan2",
        "Pow",
        "Exp",
        "Log",
        "Exp2",
        "Log2",
        "Sqrt",
        "InverseSqrt",
        "Determinant",
        "MatrixInverse",
        "Modf",
        "ModfStruct",
        "FMin",
        "UMin",
        "SMin",
        "FMax",
        "UMax",
        "SMax",
        "FClamp",
        "UClamp",
        "SClamp",
        "FMix",
        "IMix",
        "Step",
        "SmoothStep",
        "Fma",
        "Frexp",
        "FrexpStruct",
        "Ldexp",
        "PackSnorm4x8",
        "PackUnorm4x8",
        "PackSnorm2x16",
        "PackUnorm2x16",
        "PackHalf2x16",
        "PackDouble2x32",
        "UnpackSnorm2x16",
        "UnpackUnorm2x16",
        "UnpackHalf2x16",
        "UnpackSnorm4x8",
        "UnpackUnorm4x8",
        "UnpackDouble2x32",
        "Length",
        "Distance",
        "Cross",
        "Normalize",
        "FaceForward",
        "Reflect",
        "Refract",
        "FindILsb",
        "FindSMsb",
        "FindUMsb",
        "InterpolateAtCentroid",
        "InterpolateAtSample",
        "InterpolateAtOffset",
        "NMin",
        "NMax",
        "NClamp",
    };
    return number <= SpvGlslLast ? names[number] : NULL;
}

static bool is_listed(const spv_binary *binary, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    return opcode != SpvOpLine && opcode != SpvOpNoLine && opcode != SpvOpLabel &&
           opcode != SpvOpFunctionEnd && !spv_is_debug_set(spv_set_of(binary, instruction));
}

/* Null if the word has no name. */
static const char *literal_name(const spv_binary *binary, const uint32_t *instruction,
                                uint32_t word)
{
    if (spv_opcode(instruction) == SpvOpVariable && word == 3 &&
        instruction[word] == SpvStorageClassFunction)
        return "Function";
    if (word == SPV_EXT_NUMBER && spv_set_of(binary, instruction) == SPV_SET_GLSL)
        return glsl_name(instruction[word]);
    return NULL;
}

static void append_operand(outliner *o, ph_text *code, const uint32_t *instruction, uint32_t word)
{
    spv_role role = o->binary->roles[word];
    bool is_glsl = spv_set_of(o->binary, instruction) == SPV_SET_GLSL;
    if (role == SPV_RESULT || (is_glsl && word == SPV_EXT_SET))
        return;
    const char *name = literal_name(o->binary, instruction, word);
    ph_append(o->context, code, " %s", name ? name : "");
    if (role == SPV_ID || role == SPV_RESULT_TYPE)
        spv_spell(&o->speller, code, instruction[word]);
    else if (!name)
        ph_append(o->context, code, "%u", instruction[word]);
}

static void append_line(outliner *o, ph_outline_block *block, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction), length = spv_length(instruction);
    for (uint32_t word = 1; word < length && word <= 2; word++) {
        if (o->binary->roles[word] == SPV_RESULT) {
            spv_spell(&o->speller, &block->code, instruction[word]);
            ph_append(o->context, &block->code, " = ");
        }
    }
    if (spv_opcode_name(opcode))
        ph_append(o->context, &block->code, "Op%s", spv_opcode_name(opcode));
    else
        ph_append(o->context, &block->code, "Op%u", opcode);
    for (uint32_t word = 1; word < length; word++)
        append_operand(o, &block->code, instruction, word);
    ph_append(o->context, &block->code, "\n");
    PH_PUSH(o->context, block->positions, spv_position(o->binary, instruction));
}

static void add_successors(outliner *o, ph_outline_block *block, const uint32_t *instruction,
                           spv_function_span span)
{
    uint32_t opcode = spv_opcode(instruction);
    if (opcode != SpvOpBranch && opcode != SpvOpBranchConditional && opcode != SpvOpSwitch)
        return;
    for (uint32_t word = 1; word < spv_length(instruction); word++) {
        const uint32_t *index =
            o->binary->roles[word] == SPV_ID ? ph_table_get(&o->blocks, instruction[word]) : NULL;
        uint32_t offset = index ? spv_need(o->binary, instruction[word], instruction)->offset : 0;
        if (index && offset > span.start && offset < span.end)
            PH_PUSH(o->context, block->successors, *index);
    }
}

static const char *spelling_of(outliner *o, uint32_t id)
{
    ph_text text = {0};
    spv_spell(&o->speller, &text, id);
    return text.items;
}

static ph_outline_function outline_function(outliner *o, spv_function_span span)
{
    const char *name = spelling_of(o, o->binary->words[span.start + 2]);
    ph_outline_function function = {.name = name};
    SPV_EACH_INSTRUCTION (instruction, o->binary, span.start, span.end) {
        if (spv_opcode(instruction) != SpvOpLabel)
            continue;
        ph_table_add(o->context, &o->blocks, instruction[1],
                     PH_COPY_ARRAY(&o->binary->arena, uint32_t, &function.blocks.count, 1));
        ph_outline_block block = {.label = spelling_of(o, instruction[1])};
        PH_PUSH(o->context, function.blocks, block);
    }
    if (!function.blocks.items)
        return function;

    /* OpFunction and the parameters are listed with the entry block. */
    uint32_t labels = 0;
    SPV_EACH_INSTRUCTION (instruction, o->binary, span.start, span.end) {
        labels += spv_opcode(instruction) == SpvOpLabel;
        if (!is_listed(o->binary, instruction))
            continue;
        ph_outline_block *block = &function.blocks.items[labels ? labels - 1 : 0];
        spv_roles_of(o->binary, instruction);
        append_line(o, block, instruction);
        add_successors(o, block, instruction, span);
    }
    return function;
}

ph_outline spv_outline(spv_binary *binary)
{
    outliner o = {.binary = binary, .context = binary->context, .speller = spv_new_speller(binary)};
    ph_outline outline = {0};
    for (uint32_t i = 0; i < binary->functions.count; i++) {
        ph_outline_function function = outline_function(&o, binary->functions.items[i]);
        PH_PUSH(o.context, outline, function);
    }
    return outline;
}
