/* One walk over the words: lengths, the order of sections, and where each id is defined. */
#include "base/text.h"
#include "targets/spirv/read/binary.h"

enum { LONGEST_NAME = 128, FIRST_EXTENSION_OPCODE = 4096 };

typedef struct {
    spv_binary *binary;
    ph_bytes input;
    const uint32_t *open_function;
    /* The first instruction that is known to belong after the preamble. */
    const uint32_t *first_global;
    bool has_memory_model;
    ph_words unfamiliar;
} reader;

static void read_header(spv_binary *binary, ph_bytes input)
{
    ph_context *context = binary->context;
    binary->word_count = (uint32_t)(input.size / sizeof(uint32_t));
    binary->words = input.data;
    if (input.size == 0)
        ph_fail(context, 0, "the file is empty");
    if (binary->word_count == 0 ||
        (binary->words[0] != SPV_MAGIC && __builtin_bswap32(binary->words[0]) != SPV_MAGIC))
        ph_fail(context, 0, "not a SPIR-V binary: %s", spv_explain_other_file(input));
    ph_position end = binary->word_count * (uint32_t)sizeof(uint32_t);
    if (input.size % sizeof(uint32_t))
        ph_fail(context, end, "the file ends in the middle of a word");
    if (binary->word_count < SPV_HEADER_WORDS)
        ph_fail(context, end, "the file ends in the middle of the header");

    binary->is_swapped = binary->words[0] != SPV_MAGIC;
    if (binary->is_swapped) {
        uint32_t *swapped = PH_RAW_ARRAY(&binary->arena, uint32_t, binary->word_count);
        for (uint32_t i = 0; i < binary->word_count; i++)
            swapped[i] = __builtin_bswap32(binary->words[i]);
        binary->words = swapped;
    }
    binary->version = binary->words[1];
    binary->bound = binary->words[3];
    if ((binary->version & 0xffff00ffU) != 0x10000 || binary->version > 0x10600)
        SPV_FAIL(binary, binary->words + 1, "version word 0x%08x is not one of SPIR-V 1.0 to 1.6",
                 binary->version);
}

spv_id *spv_define(spv_binary *binary, uint32_t id, const uint32_t *instruction)
{
    if (id == 0 || id >= binary->bound)
        SPV_FAIL(binary, instruction, "id %u is not between 1 and the header's bound of %u", id,
                 binary->bound);
    if (spv_find(binary, id))
        SPV_FAIL(binary, instruction, "id %u is defined twice", id);
    spv_id *entry = NULL;
    if (id < binary->dense_count) {
        entry = &binary->dense_ids[id];
    } else {
        entry = PH_NEW(&binary->arena, spv_id);
        ph_table_add(binary->context, &binary->sparse_ids, id, entry);
    }
    entry->offset = spv_offset(binary, instruction);
    return entry;
}

/* Strings are stored with their first byte lowest, whatever the host's byte order. */
static void read_name(const uint32_t *instruction, uint32_t word, char name[LONGEST_NAME])
{
    char bytes[LONGEST_NAME];
    size_t length = 0;
    for (; length < LONGEST_NAME && word + length / 4 < spv_length(instruction); length++) {
        bytes[length] = (char)(instruction[word + length / 4] >> (8 * (length % 4)));
        if (!bytes[length])
            break;
    }
    ph_printable(name, LONGEST_NAME, bytes, length);
}

static spv_set set_named(const char *name)
{
    static const struct {
        const char *prefix;
        spv_set set;
    } sets[] = {
        {"GLSL.std.450", SPV_SET_GLSL},
        {"OpenCL.std", SPV_SET_OPENCL},
        {"OpenCL.DebugInfo.100", SPV_SET_OPENCL_DEBUG_INFO},
        {"NonSemantic.Shader.DebugInfo.", SPV_SET_SHADER_DEBUG_INFO},
        {"NonSemantic.", SPV_SET_NON_SEMANTIC},
        {"SPV_AMD_", SPV_SET_AMD},
    };
    for (size_t i = 0; i < PH_COUNT_OF(sets); i++) {
        size_t length = strlen(sets[i].prefix);
        bool is_family = strchr("._", sets[i].prefix[length - 1]);
        if (strncmp(name, sets[i].prefix, length + !is_family) == 0)
            return sets[i].set;
    }
    return SPV_SET_UNFAMILIAR;
}

static bool shares_outputs(uint32_t model)
{
    return model != SpvModelVertex && model != SpvModelTessellationEvaluation &&
           model != SpvModelGeometry && model != SpvModelFragment;
}

/* Returns whether the instruction belongs before the types. */
static bool read_preamble(reader *r, const uint32_t *instruction)
{
    spv_binary *binary = r->binary;
    char name[LONGEST_NAME];
    switch (spv_opcode(instruction)) {
    case SpvOpCapability:
        if (spv_examine(binary, instruction) == SPV_FAMILIAR &&
            !spv_has_capability(binary, instruction[1]))
            PH_PUSH(binary->context, binary->capabilities, instruction[1]);
        break;
    case SpvOpExtension:
        read_name(instruction, 1, name);
        if (!spv_is_familiar_extension(name))
            SPV_REMARK(binary, instruction,
                       "unfamiliar extension '%s': its instructions and decorations, and what they "
                       "mention, are left as they are",
                       name);
        break;
    case SpvOpExtInstImport:
        read_name(instruction, 2, name);
        spv_need(binary, instruction[1], instruction)->set = (uint8_t)set_named(name);
        if (set_named(name) == SPV_SET_GLSL)
            binary->glsl_set = instruction[1];
        break;
    case SpvOpMemoryModel: r->has_memory_model = true; break;
    case SpvOpEntryPoint: binary->shares_outputs |= shares_outputs(instruction[1]); break;
    case SpvOpExecutionMode:
        binary->reconverges_maximally |= instruction[2] == SpvExecutionModeMaximallyReconvergesKHR;
        break;
    case SpvOpExecutionModeId:
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: break;
    default: return spv_is_about_an_id(instruction);
    }
    return true;
}

static void read_function_edge(reader *r, const uint32_t *instruction)
{
    spv_binary *binary = r->binary;
    uint32_t offset = spv_offset(binary, instruction);
    bool starts = spv_opcode(instruction) == SpvOpFunction;
    if (starts == (r->open_function != NULL))
        SPV_FAIL(binary, instruction,
                 starts ? "a function starts inside another" : "OpFunctionEnd outside a function");
    r->open_function = starts ? instruction : NULL;
    if (!starts) {
        binary->trailer = PH_LAST(binary->functions).end = offset + spv_length(instruction);
        return;
    }
    if (binary->functions.count == 0)
        binary->trailer = binary->globals_end;
    PH_PUSH(binary->context, binary->functions,
            (spv_function_span){.start = offset, .lead_in = binary->trailer});
}

/* Extensions add to the preamble, but nothing that defines an id. */
static bool ends_preamble(const spv_binary *binary, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    return opcode != SpvOpNop && spv_opcode_name(opcode) &&
           (opcode < FIRST_EXTENSION_OPCODE || spv_defined_by(binary, instruction));
}

/* A global in among the decorations would never be lifted, nor keep what it names. */
static void extend_preamble(reader *r, const uint32_t *instruction)
{
    spv_binary *binary = r->binary;
    if (binary->functions.count)
        SPV_FAIL(binary, instruction, "Op%s must come before the functions",
                 spv_opcode_name(spv_opcode(instruction)));
    if (r->first_global)
        SPV_FAIL(binary, r->first_global, "Op%s must come after the names and decorations",
                 spv_opcode_name(spv_opcode(r->first_global)));
    binary->globals_start = binary->globals_end =
        spv_offset(binary, instruction) + spv_length(instruction);
}

static bool may_follow_function(uint32_t opcode)
{
    return opcode == SpvOpLine || opcode == SpvOpNoLine || opcode == SpvOpExtInst ||
           opcode == SpvOpNop || opcode >= FIRST_EXTENSION_OPCODE || !spv_opcode_name(opcode);
}

static void read_instruction(reader *r, const uint32_t *instruction)
{
    spv_binary *binary = r->binary;
    uint32_t opcode = spv_opcode(instruction);
    uint32_t length = spv_length(instruction);
    uint32_t offset = spv_offset(binary, instruction);
    if (length == 0)
        SPV_FAIL(binary, instruction, "an instruction has a word count of 0");
    if (length > binary->word_count - offset)
        SPV_FAIL(binary, instruction, "an instruction of %u words runs past the end of the file",
                 length);

    spv_fit fit = spv_examine(binary, instruction);
    if (fit == SPV_MALFORMED)
        SPV_FAIL(binary, instruction, "Op%s is missing an operand", spv_opcode_name(opcode));
    if (fit == SPV_UNFAMILIAR)
        PH_PUSH(binary->context, r->unfamiliar, offset);
    for (uint32_t word = 1; word < length && word <= 2; word++)
        if (binary->roles[word] == SPV_RESULT)
            spv_define(binary, instruction[word], instruction)->has_type = word == 2;

    /* Most instructions give a value, and none of those belongs before the types. */
    bool has_type = length > 1 && binary->roles[1] == SPV_RESULT_TYPE;
    if (opcode == SpvOpFunction || opcode == SpvOpFunctionEnd) {
        read_function_edge(r, instruction);
    } else if (!has_type && read_preamble(r, instruction)) {
        extend_preamble(r, instruction);
    } else if (binary->functions.count == 0) {
        if (!r->first_global && ends_preamble(binary, instruction))
            r->first_global = instruction;
        if (opcode != SpvOpLine && opcode != SpvOpNoLine)
            binary->globals_end = offset + length;
    } else if (!r->open_function && !may_follow_function(opcode)) {
        SPV_FAIL(binary, instruction, "Op%s cannot stand between functions",
                 spv_opcode_name(opcode));
    }
}

static void read_module(void *argument)
{
    reader *r = argument;
    spv_binary *binary = r->binary;
    read_header(binary, r->input);

    /* An instruction with a result has two words or more. */
    binary->dense_count = binary->word_count / 2;
    if (binary->dense_count > binary->bound)
        binary->dense_count = binary->bound;
    binary->dense_ids = PH_NEW_ARRAY(&binary->arena, spv_id, binary->dense_count);
    binary->roles =
        PH_RAW_ARRAY(&binary->arena, uint8_t,
                     binary->word_count < SPV_MOST_WORDS ? binary->word_count : SPV_MOST_WORDS);
    binary->globals_start = binary->globals_end = SPV_HEADER_WORDS;

    SPV_EACH_IN_MODULE (instruction, binary)
        read_instruction(r, instruction);
    const uint32_t *end = binary->words + binary->word_count;
    if (r->open_function)
        SPV_FAIL(binary, end, "the file ends inside the function that starts at word %u",
                 spv_offset(binary, r->open_function));
    if (!r->has_memory_model)
        SPV_FAIL(binary, end, "the module has no OpMemoryModel");
    if (binary->functions.count == 0)
        binary->trailer = binary->globals_end;

    spv_pin_unfamiliar(binary, &r->unfamiliar);
    PH_RELEASE(binary->context, r->unfamiliar);
    spv_read_decorations(binary);
}

spv_binary *spv_read(ph_context *context, ph_bytes input)
{
    ph_arena arena = ph_arena_create(context);
    spv_binary *binary = PH_NEW(&arena, spv_binary);
    *binary = (spv_binary){.context = context, .arena = arena};
    if (!ph_try(context, read_module, &(reader){.binary = binary, .input = input})) {
        if (spv_seems_written_as_text(input))
            ph_note(context, PH_NO_POSITION,
                    "each byte 10 follows a 13, as if the binary was written in text mode");
        ph_unwind(context);
    }
    return binary;
}
