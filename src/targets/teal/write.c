#include "targets/teal/write.h"

#include "base/bytes.h"
#include "targets/teal/encodings.h"
#include "targets/teal/names.h"

#include <inttypes.h>

typedef struct {
    const teal_program *program;
    ph_context *context;
    ph_text text;
    uint32_t line;
    const char **labels, **slots;
} writer;

static void put(writer *w, const char *text)
{
    ph_append_bytes(w->context, &w->text, text, strlen(text));
}

static void end_line(writer *w)
{
    put(w, "\n");
    w->line++;
}

/* The first to have a name keeps it. The others get that name, or `stem`, and a number. */
static const char **make_unique(writer *w, const char *const *names, uint32_t count,
                                const char *stem)
{
    ph_arena *arena = w->program->arena;
    const char **unique = PH_NEW_ARRAY(arena, const char *, count);
    teal_names taken = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (names[i] && teal_find_name(&taken, teal_text_bytes(names[i])) == TEAL_NO_NAME) {
            teal_set_name(arena, &taken, teal_text_bytes(names[i]), i);
            unique[i] = names[i];
        }
    }
    ph_text name = {0};
    uint32_t serial = 0;
    for (uint32_t i = 0; i < count; i++) {
        while (!unique[i]) {
            name.count = 0;
            ph_append(w->context, &name, "%s_%" PRIu32, names[i] ? names[i] : stem, ++serial);
            if (teal_find_name(&taken, (ph_bytes){name.items, name.count}) == TEAL_NO_NAME)
                unique[i] = teal_copy_string(arena, name.items, name.count);
        }
    }
    PH_RELEASE(w->context, name);
    ph_table_release(w->context, &taken.table);
    return unique;
}

/* Some names read differently at the start of a line, or before a comment. Those give null. */
static const char *usable_name(const char *name)
{
    if (!name || !*name || *name == '#' || *name == '"')
        return NULL;
    return teal_names_base64((ph_bytes){name, strcspn(name, "(")}) ? NULL : name;
}

/* Labels that are gone neither hold on to a name nor use up a number. */
static void name_labels(writer *w)
{
    const teal_program *program = w->program;
    const char **names = PH_NEW_ARRAY(program->arena, const char *, program->labels.count);
    uint32_t count = 0;
    bool *is_defined = PH_NEW_ARRAY(program->arena, bool, program->labels.count);
    for (uint32_t i = 0; i < program->code.count; i++) {
        if (program->code.items[i].op == TEAL_LABEL)
            is_defined[program->code.items[i].label] = true;
    }
    for (teal_label label = 0; label < program->labels.count; label++) {
        if (is_defined[label])
            names[count++] = usable_name(program->labels.items[label]);
    }
    const char **unique = make_unique(w, names, count, "label");
    w->labels = PH_NEW_ARRAY(program->arena, const char *, program->labels.count);
    for (teal_label label = 0; label < program->labels.count; label++)
        w->labels[label] = is_defined[label] ? *unique++ : "undefined";
}

/* A template's name, or a literal. */
static void append_constant(ph_context *context, ph_text *text, const teal_constant *constant)
{
    if (constant->template_name)
        ph_append(context, text, "%s", constant->template_name);
    else if (constant->type == TEAL_UINT)
        ph_append(context, text, "%" PRIu64, constant->number);
    else
        teal_append_literal(context, text, constant->bytes);
}

static void write_constant(writer *w, const teal_constant *constant)
{
    put(w, " ");
    append_constant(w->context, &w->text, constant);
}

static void write_comment_lines(writer *w, const char *lines)
{
    while (lines) {
        size_t length = strcspn(lines, "\n");
        ph_append(w->context, &w->text, "//%.*s", (int)length, lines);
        end_line(w);
        lines = lines[length] ? lines + length + 1 : NULL;
    }
}

static void write_immediate(writer *w, const teal_instruction *instruction, unsigned n)
{
    char letter = teal_opcodes[instruction->op].immediates[n];
    uint8_t value = instruction->immediates[n];
    teal_targets targets = teal_targets_of(instruction);
    if (letter == 'l' || letter == 'z') {
        for (uint32_t i = 0; i < targets.count; i++)
            ph_append(w->context, &w->text, " %s", w->labels[targets.items[i]]);
    } else if (letter == 'x' || letter == 'y') {
        for (uint32_t i = 0; i < instruction->count; i++)
            write_constant(w, instruction->constants[i]);
    } else if (letter == 'i' || letter == 'b') {
        write_constant(w, instruction->constant);
    } else if (letter == 's' && instruction->slot >= TEAL_SLOT_COUNT) {
        ph_append(w->context, &w->text, " @%s", w->slots[instruction->slot - TEAL_SLOT_COUNT]);
    } else if (letter == 's') {
        ph_append(w->context, &w->text, " %" PRIu32, instruction->slot);
    } else if (letter == 'u' || letter == 'd') {
        ph_append(w->context, &w->text, " %d",
                  letter == 'd' ? teal_signed_immediate(value) : value);
    } else {
        ph_append(w->context, &w->text, " %s", teal_fields[teal_field_of(instruction)].name);
    }
}

/* Returns whether the instruction's spelling has been used. */
static bool write_operation(writer *w, const teal_instruction *instruction)
{
    teal_op op = instruction->op;
    if (instruction->spelling && (op == TEAL_METHOD || op == TEAL_INT)) {
        ph_append(w->context, &w->text, "%s%s", op == TEAL_INT ? "int " : "",
                  instruction->spelling);
        return true;
    }
    if (op == TEAL_ADDR && !instruction->constant->template_name) {
        char address[TEAL_ADDRESS_LENGTH + 1];
        teal_encode_address(instruction->constant->bytes.data, address);
        ph_append(w->context, &w->text, "addr %s", address);
        return true;
    }
    if (op == TEAL_BYTE && instruction->constant->is_address)
        op = TEAL_ADDR;
    put(w, teal_opcodes[op].name);
    for (unsigned n = 0; teal_opcodes[op].immediates[n]; n++)
        write_immediate(w, instruction, n);
    return false;
}

/* The source's comment, or else what the instruction's constant is. */
static void write_comment_beside(writer *w, const teal_instruction *instruction, bool is_spelt)
{
    enum { LONGEST_SHOWN = 48 };
    bool is_reference = teal_reads(instruction) & TEAL_STATE_POOLS;
    if (instruction->comment && instruction->comment->beside) {
        ph_append(w->context, &w->text, " //%s", instruction->comment->beside);
    } else if (instruction->spelling && !is_spelt) {
        ph_append(w->context, &w->text, " // %s", instruction->spelling);
    } else if (is_reference && instruction->constant &&
               instruction->constant->bytes.size <= LONGEST_SHOWN) {
        put(w, " //");
        write_constant(w, instruction->constant);
    }
}

static void write_kept_slots(writer *w)
{
    const teal_slot_set *kept = &w->program->kept_slots;
    put(w, "// pinhole: keep-slots");
    if (teal_slot_set_is_full(kept)) {
        put(w, " all");
        end_line(w);
        return;
    }
    const char *separator = " ";
    for (teal_slot first = 0; first < TEAL_SLOT_COUNT; first++) {
        if (!teal_slot_set_has(kept, first))
            continue;
        teal_slot last = first;
        while (teal_slot_set_has(kept, last + 1))
            last++;
        ph_append(w->context, &w->text, "%s%" PRIu32, separator, first);
        if (last > first)
            ph_append(w->context, &w->text, "-%" PRIu32, last);
        separator = ",";
        first = last;
    }
    if (*separator == ' ')
        put(w, " none");
    end_line(w);
}

static void write_line(writer *w, const char *line)
{
    put(w, line);
    end_line(w);
}

static void write_opening(writer *w)
{
    const teal_program *program = w->program;
    write_comment_lines(w, program->opening_comment);
    ph_append(w->context, &w->text, "#pragma version %u", program->version);
    end_line(w);
    if (!program->tracks_types)
        write_line(w, "#pragma typetrack false");
    if (program->salt != TEAL_SALT_UNSAID)
        write_line(w, program->salt == TEAL_SALT_ON ? "#pragma autosalt true"
                                                    : "#pragma autosalt false");
    if (program->states_kept_slots)
        write_kept_slots(w);
}

void teal_append_instruction(const teal_program *program, ph_text *text,
                             const teal_instruction *instruction)
{
    writer w = {.program = program,
                .context = program->context,
                .text = *text,
                .labels = program->labels.items,
                .slots = program->slot_names.items};
    write_operation(&w, instruction);
    *text = w.text;
}

teal_source teal_write(const teal_program *program)
{
    writer w = {.program = program, .context = program->context, .line = 1};
    name_labels(&w);
    w.slots = make_unique(&w, program->slot_names.items, program->slot_names.count, "slot");
    uint32_t *lines = PH_RAW_ARRAY(program->arena, uint32_t, program->code.count);
    write_opening(&w);
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        bool is_spelt = false;
        if (instruction->op == TEAL_LABEL && (i == 0 || instruction[-1].op != TEAL_LABEL))
            end_line(&w);
        if (instruction->comment)
            write_comment_lines(&w, instruction->comment->above);
        lines[i] = w.line;
        if (instruction->op == TEAL_LABEL)
            ph_append(w.context, &w.text, "%s:", w.labels[instruction->label]);
        else
            is_spelt = write_operation(&w, instruction);
        write_comment_beside(&w, instruction, is_spelt);
        end_line(&w);
    }
    write_comment_lines(&w, program->closing_comment);
    return (teal_source){w.text, lines};
}
