/* Restates lines and scopes wherever they change, and describes promoted variables. */
#include "ir/constant.h"
#include "targets/spirv/write/write.h"

static uint32_t begin_debug(spv_writer *w, ph_words *out, uint32_t number)
{
    const uint32_t *pattern = w->program->debug_pattern;
    uint32_t start = spv_begin(w, out, SpvOpExtInst);
    spv_put(w, out, spv_use(w, pattern[1]));
    spv_put(w, out, spv_fresh_id(w));
    spv_put(w, out, spv_use(w, pattern[SPV_EXT_SET]));
    spv_put(w, out, number);
    return start;
}

static void put_ids(spv_writer *w, const uint32_t *instruction, uint32_t first, uint32_t end)
{
    for (uint32_t word = first; word < end; word++)
        spv_put(w, &w->code, spv_use(w, instruction[word]));
}

/* The line of a call as DebugInlinedAt has it: a constant in one set, a literal in the other. */
static uint32_t line_operand(spv_writer *w, spv_line line)
{
    const uint32_t *words = w->binary->words;
    bool takes_literal =
        spv_set_of(w->binary, w->program->debug_pattern) == SPV_SET_OPENCL_DEBUG_INFO;
    if (line.debug_line) {
        const uint32_t *source = words + line.debug_line;
        uint32_t operand = source[SPV_EXT_OPERANDS + (source[SPV_EXT_NUMBER] == SpvDebugLine)];
        return takes_literal ? operand : spv_use(w, operand);
    }
    uint32_t number = line.line ? words[line.line + 2] : 0;
    return takes_literal ? number : spv_uint_id(w, number);
}

static uint32_t call_site_id(spv_writer *w, const ph_location *site)
{
    const uint32_t *known = ph_table_get(&w->call_site_ids, (uintptr_t)site);
    if (known)
        return *known;
    uint32_t outer = site->inlined_at ? call_site_id(w, site->inlined_at) : 0;
    uint32_t line = line_operand(w, w->program->lines.items[site->line]);

    ph_words *out = &w->new_globals;
    uint32_t start = begin_debug(w, out, SpvDebugInlinedAt);
    spv_put(w, out, line);
    spv_put(w, out, spv_use(w, site->scope));
    if (outer)
        spv_put(w, out, outer);
    spv_end(w, out, start);
    uint32_t id = out->items[start + 2];
    ph_table_add(w->context, &w->call_site_ids, (uintptr_t)site,
                 PH_COPY_ARRAY(&w->module->arena, uint32_t, &id, 1));
    return id;
}

static void write_scope(spv_writer *w, ph_location place)
{
    if (place.scope == w->place.scope && place.inlined_at == w->place.inlined_at)
        return;
    uint32_t site = place.inlined_at ? call_site_id(w, place.inlined_at) : 0;
    uint32_t start = begin_debug(w, &w->code, place.scope ? SpvDebugScope : SpvDebugNoScope);
    if (place.scope)
        spv_put(w, &w->code, spv_use(w, place.scope));
    if (place.scope && site)
        spv_put(w, &w->code, site);
    spv_end(w, &w->code, start);
    w->place = place;
}

static bool say_the_same(const spv_writer *w, uint32_t a, uint32_t b, uint32_t first_word)
{
    if (!a || !b)
        return a == b;
    const uint32_t *left = w->binary->words + a;
    const uint32_t *right = w->binary->words + b;
    return left[0] == right[0] && memcmp(left + first_word, right + first_word,
                                         (spv_length(left) - first_word) * sizeof *left) == 0;
}

void spv_write_location(spv_writer *w, const ph_location *location)
{
    ph_location place = location ? *location : (ph_location){0};
    spv_line line = w->program->lines.items[place.line];
    write_scope(w, place);

    if (!say_the_same(w, line.debug_line, w->line.debug_line, SPV_EXT_NUMBER)) {
        uint32_t start = begin_debug(w, &w->code, line.debug_line ? SpvDebugLine : SpvDebugNoLine);
        if (line.debug_line)
            put_ids(w, w->binary->words + line.debug_line, SPV_EXT_OPERANDS, SPV_EXT_OPERANDS + 5);
        spv_end(w, &w->code, start);
    }
    if (!say_the_same(w, line.line, w->line.line, 1)) {
        if (line.line)
            spv_copy(w, &w->code, w->binary->words + line.line);
        else
            SPV_EMIT(w, &w->code, SpvOpNoLine);
    }
    w->line = line;
}

void spv_write_annotation(spv_writer *w, const ph_value *note)
{
    const ph_value *subject = note->operands[0];
    bool is_address = subject->op == PH_OP_VARIABLE || subject->op == PH_OP_PARAMETER;
    bool declares = note->op == PH_OP_DEBUG_DECLARE;
    /* Inlining can make a parameter a computed address, which cannot be declared; and an image
     * handle exists only in its own block. */
    if ((declares && !is_address && subject->type->kind == PH_TYPE_POINTER) ||
        (subject->flags & PH_BLOCK_BOUND && subject->type->unmergeable))
        return;

    const uint32_t *original = note->detail;
    uint32_t start =
        begin_debug(w, &w->code, declares && is_address ? SpvDebugDeclare : SpvDebugValue);
    put_ids(w, original, SPV_EXT_OPERANDS, SPV_EXT_OPERANDS + 1);
    spv_put(w, &w->code, spv_operand_id(w, note, 0));
    put_ids(w, original, SPV_EXT_OPERANDS + 2, spv_length(original));
    for (uint32_t i = 0; !declares && i < note->operands[1]->path->length; i++)
        spv_put(w, &w->code, spv_uint_id(w, note->operands[1]->path->indices[i]));
    spv_end(w, &w->code, start);
}
