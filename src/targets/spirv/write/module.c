/* Puts the sections together. */
#include "targets/spirv/write/write.h"

static bool has_trait(const spv_writer *w, uint32_t id, uint32_t traits)
{
    const spv_id *found = spv_find(w->binary, id);
    return found && (found->traits & traits);
}

static void copy_unchanged(spv_writer *w, uint32_t start, uint32_t end, bool with_lines)
{
    SPV_EACH_INSTRUCTION (instruction, w->binary, start, end) {
        uint32_t opcode = spv_opcode(instruction);
        if (!with_lines && (opcode == SpvOpLine || opcode == SpvOpNoLine))
            continue;
        spv_use_mentions(w, instruction);
        spv_id *result = spv_defined_by(w->binary, instruction);
        if (result && !(result->traits & SPV_IS_LIVE)) {
            result->traits |= SPV_IS_LIVE;
            PH_PUSH(w->context, w->unscanned, instruction[result->has_type ? 2 : 1]);
        }
        spv_copy(w, &w->code, instruction);
    }
}

static void write_functions(spv_writer *w)
{
    const spv_binary *binary = w->binary;
    for (uint32_t i = 0; i < binary->functions.count; i++) {
        const spv_function_span *span = &binary->functions.items[i];
        ph_function *function = w->module->functions.items[i];
        copy_unchanged(w, span->lead_in, span->start, !function->is_removed);
        if (function->entry)
            spv_write_function(w, function);
        else if (!function->is_removed)
            copy_unchanged(w, span->start, span->end, true);
    }
    copy_unchanged(w, binary->trailer, binary->word_count, true);
}

static void write_entry_point(spv_writer *w, ph_words *out, const uint32_t *instruction)
{
    uint32_t start = out->count;
    uint32_t first_variable = spv_skip_string(instruction, 3);
    ph_append_words(w->context, out, instruction, first_variable);
    for (uint32_t word = first_variable; word < spv_length(instruction); word++)
        if (has_trait(w, instruction[word], SPV_IS_LIVE))
            spv_put(w, out, instruction[word]);
    spv_end(w, out, start);
}

/* Values in functions have had the group's decorations written for them already. */
static void write_group(spv_writer *w, ph_words *out, const uint32_t *instruction)
{
    uint32_t step = spv_opcode(instruction) == SpvOpGroupMemberDecorate ? 2 : 1;
    uint32_t start = out->count;
    ph_append_words(w->context, out, instruction, 2);
    for (uint32_t word = 2; word + step <= spv_length(instruction); word += step)
        if (has_trait(w, instruction[word], SPV_IS_LIVE))
            ph_append_words(w->context, out, instruction + word, step);
    if (out->count == start + 2)
        out->count = start;
    else
        spv_end(w, out, start);
}

static void write_glsl_import(spv_writer *w, ph_words *out)
{
    static const char name[16] = "GLSL.std.450";
    uint32_t words[4] = {0};
    for (size_t i = 0; i < sizeof name; i++)
        words[i / 4] |= (uint32_t)name[i] << (8 * (i % 4));
    SPV_EMIT(w, out, SpvOpExtInstImport, w->new_glsl_set, words[0], words[1], words[2], words[3]);
}

static void write_preamble(spv_writer *w, ph_words *out)
{
    SPV_EACH_IN_PREAMBLE (instruction, w->binary) {
        switch (spv_opcode(instruction)) {
        case SpvOpMemoryModel:
            if (w->new_glsl_set)
                write_glsl_import(w, out);
            break;
        case SpvOpEntryPoint: write_entry_point(w, out, instruction); continue;
        case SpvOpGroupDecorate:
        case SpvOpGroupMemberDecorate: write_group(w, out, instruction); continue;
        default: break;
        }
        uint32_t needed =
            spv_opcode(instruction) == SpvOpName ? SPV_IS_LIVE | SPV_IS_CLAIMED : SPV_IS_LIVE;
        if (!spv_is_about_an_id(instruction) || has_trait(w, instruction[1], needed))
            spv_copy(w, out, instruction);
    }
    ph_append_words(w->context, out, w->new_decorations.items, w->new_decorations.count);
}

/* Debug information says DebugInfoNone of a variable or function that is gone. */
static void write_global(spv_writer *w, ph_words *out, const uint32_t *instruction, uint32_t *none)
{
    uint32_t weak = spv_weak_operand(w->binary, instruction);
    bool is_gone = weak && !has_trait(w, instruction[weak], SPV_IS_LIVE);
    if (is_gone && !*none) {
        *none = spv_fresh_id(w);
        SPV_EMIT(w, out, SpvOpExtInst, instruction[1], *none, instruction[SPV_EXT_SET],
                 SpvDebugInfoNone);
    }
    spv_copy(w, out, instruction);
    if (is_gone)
        out->items[out->count - spv_length(instruction) + weak] = *none;
}

static void write_globals(spv_writer *w, ph_words *out)
{
    const spv_binary *binary = w->binary;
    const uint32_t *line = NULL;
    uint32_t none = 0;
    SPV_EACH_GLOBAL (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        const spv_id *id = opcode == SpvOpTypeForwardPointer ? spv_find(binary, instruction[1])
                                                             : spv_defined_by(binary, instruction);
        if (opcode == SpvOpLine || opcode == SpvOpNoLine) {
            line = instruction;
        } else if (!id || (id->traits & SPV_IS_LIVE)) {
            if (line)
                spv_copy(w, out, line);
            line = NULL;
            write_global(w, out, instruction, &none);
        }
    }
    ph_append_words(w->context, out, w->new_globals.items, w->new_globals.count);
}

ph_bytes spv_write(spv_program *program)
{
    spv_binary *binary = program->binary;
    /* New ids fill the input's gaps, unless something unfamiliar may have defined one there. */
    spv_writer w = {.program = program,
                    .binary = binary,
                    .module = program->module,
                    .context = binary->context,
                    .next_id = binary->has_unfamiliar ? binary->bound : 1};
    write_functions(&w);
    spv_mark_live_globals(&w);

    ph_words out = {0};
    PH_RESERVE(w.context, out,
               (size_t)binary->globals_end + w.new_decorations.count + w.new_globals.count +
                   w.code.count);
    ph_append_words(w.context, &out, binary->words, SPV_HEADER_WORDS);
    write_preamble(&w, &out);
    write_globals(&w, &out);
    ph_append_words(w.context, &out, w.code.items, w.code.count);
    if (w.next_id > binary->bound)
        out.items[3] = w.next_id;
    for (uint32_t i = 0; binary->is_swapped && i < out.count; i++)
        out.items[i] = __builtin_bswap32(out.items[i]);
    return (ph_bytes){out.items, out.count * sizeof(uint32_t)};
}
