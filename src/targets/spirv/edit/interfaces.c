/* Makes each entry point list just the variables that its functions use. */
#include "targets/spirv/edit/edit.h"

typedef struct {
    spv_editor *e;
    const spv_binary *binary;
    /* By the slot of a function: the variables and functions that it mentions. */
    ph_words **mentions;
    /* By slot: the last instruction to have reached it, and the last to have listed it. */
    const uint32_t **reached_by, **listed_by;
} trimmer;

static void list_mentions(trimmer *t, const spv_function_span *span)
{
    const spv_binary *binary = t->binary;
    const uint32_t *function = binary->words + span->start;
    ph_words *mentions = t->mentions[span->start / 2] = PH_NEW(&t->e->arena, ph_words);
    SPV_EACH_INSTRUCTION (instruction, binary, span->start, span->end) {
        const uint8_t *roles = spv_roles_of(binary, instruction);
        for (uint32_t word = 1; word < spv_length(instruction); word++) {
            uint32_t id = instruction[word];
            if (roles[word] != SPV_ID || t->reached_by[spv_slot(binary, id)] == function ||
                !(spv_is_global_variable(binary, id) ||
                  spv_opcode(spv_definition_of(binary, id)) == SpvOpFunction))
                continue;
            t->reached_by[spv_slot(binary, id)] = function;
            PH_PUSH(t->e->context, *mentions, id);
        }
    }
}

static ph_words reach(trimmer *t, const uint32_t *entry_point)
{
    ph_words reached = {0};
    PH_PUSH(t->e->context, reached, entry_point[2]);
    for (uint32_t at = 0; at < reached.count; at++) {
        const ph_words *mentions = t->mentions[spv_slot(t->binary, reached.items[at])];
        for (uint32_t i = 0; mentions && i < mentions->count; i++) {
            const uint32_t **mark = &t->reached_by[spv_slot(t->binary, mentions->items[i])];
            if (*mark != entry_point)
                PH_PUSH(t->e->context, reached, mentions->items[i]);
            *mark = entry_point;
        }
    }
    return reached;
}

/* An initializer writes an output, and a payload may be found by its location. */
static bool matters_unused(const spv_binary *binary, uint32_t variable)
{
    if (!spv_is_global_variable(binary, variable))
        return true;
    const spv_id *id = spv_find(binary, variable);
    const uint32_t *definition = spv_definition(binary, id);
    uint32_t storage = definition[3];
    return (id->traits & (SPV_IS_ESSENTIAL | SPV_IS_PINNED)) ||
           (storage == SpvStorageClassOutput && spv_length(definition) > 4) ||
           ((storage == SpvStorageClassRayPayloadKHR ||
             storage == SpvStorageClassCallableDataKHR) &&
            spv_has_capability(binary, SpvCapabilityRayTracingNV));
}

static bool belongs_in_list(const spv_binary *binary, uint32_t id)
{
    if (!spv_is_global_variable(binary, id))
        return false;
    uint32_t storage = spv_definition_of(binary, id)[3];
    return binary->version >= SPV_VERSION_1_4 || storage == SpvStorageClassInput ||
           storage == SpvStorageClassOutput;
}

static void list(trimmer *t, const uint32_t *entry_point, ph_words *words, uint32_t id)
{
    const uint32_t **mark = &t->listed_by[spv_slot(t->binary, id)];
    if (*mark != entry_point)
        PH_PUSH(t->e->context, *words, id);
    *mark = entry_point;
}

static void write_entry_point(trimmer *t, const uint32_t *entry_point)
{
    const spv_binary *binary = t->binary;
    bool keeps_all = !(t->e->wishes & SPV_TRIM_INTERFACES);
    ph_words reached = reach(t, entry_point);
    ph_words words = {0};
    uint32_t first = spv_skip_string(entry_point, 3);
    ph_append_words(t->e->context, &words, entry_point, first);
    for (uint32_t word = first; word < spv_length(entry_point); word++)
        if (keeps_all || t->reached_by[spv_slot(binary, entry_point[word])] == entry_point ||
            matters_unused(binary, entry_point[word]))
            list(t, entry_point, &words, entry_point[word]);
    for (uint32_t i = 0; i < reached.count; i++)
        if (belongs_in_list(binary, reached.items[i]))
            list(t, entry_point, &words, reached.items[i]);
    spv_add_words(t->e, words.items, words.count);
    PH_RELEASE(t->e->context, words);
    PH_RELEASE(t->e->context, reached);
}

/* Without the wish to trim, this only adds what is missing. */
void spv_trim_interfaces(spv_editor *e)
{
    trimmer t = {e, e->binary, SPV_NEW_TABLE(e, ph_words *), SPV_NEW_TABLE(e, const uint32_t *),
                 SPV_NEW_TABLE(e, const uint32_t *)};
    for (uint32_t i = 0; i < e->binary->functions.count; i++)
        list_mentions(&t, &e->binary->functions.items[i]);
    SPV_EACH_IN_MODULE (instruction, e->binary) {
        if (spv_opcode(instruction) == SpvOpEntryPoint)
            write_entry_point(&t, instruction);
        else
            spv_keep(e, instruction);
    }
}
