/* ETA's addresses are line numbers, and any number may turn out to be one. If every literal is
 * known to be either an address or a number, lines are numbered afresh and the addresses follow
 * them. Otherwise every mark stays on the line that it had. */
#include "targets/stack/syntax/eta.h"
#include "targets/stack/optimize/addresses.h"
#include "targets/stack/write/cost.h"
#include "targets/stack/write/write.h"

/* The letters for an instruction, where # stands for the literal of its number. Address serves as a
 * true condition. A drop is a Transfer that is not taken. */
static const char *recipe_for(const sm_program *program, const sm_instruction *instruction)
{
    static const char *const recipes[SM_OP_COUNT] = {
        [SM_DROP] = "NeNteHT", [SM_MOVE] = "#H",
        [SM_HALIBUT] = "H",    [SM_ADD] = "NeNteHSS",
        [SM_SUB] = "S",        [SM_DIV] = "ENeNteHT",
        [SM_DIVMOD] = "E",     [SM_MOD] = "ENteHNeNteHT",
        [SM_WRITE_CHAR] = "O", [SM_READ] = "I",
        [SM_JUMP] = "A#T",     [SM_TRANSFER] = "T",
        [SM_END] = "ANeT",     [SM_JUMP_LINE] = "ANteHT"};
    if (sm_pushes_constant(instruction))
        return sm_constant_sign(&program->constants, instruction->operand[0]) < 0 ? "Ne#S" : "#";
    if (instruction->op == SM_PUSH && instruction->mode[0] == SM_COPIED)
        return instruction->operand[0] ? "Ne#SH" : "#H";
    if (instruction->op == SM_BRANCH)
        return sm_tests_popped_item(instruction) && instruction->condition == SM_NE ? "#T" : NULL;
    return instruction->mode[0] > SM_POPPED || instruction->mode[1] > SM_POPPED
               ? NULL
               : recipes[instruction->op];
}

/* Its sign is left to the recipe. */
static mpz_srcptr number_of(const sm_program *program, const sm_instruction *instruction,
                            sm_view *view)
{
    if (sm_pushes_constant(instruction))
        return sm_constant_view(&program->constants, instruction->operand[0], view);
    view->limb =
        instruction->op == SM_PUSH ? (uint32_t)instruction->operand[0] : instruction->count;
    return mpz_roinit_n(view->number, &view->limb, 1);
}

/* It may be one too many for a number beyond a word. */
static size_t digit_count(mpz_srcptr number)
{
    if (mpz_size(number) > 1)
        return mpz_sizeinbase(number, ETA_BASE);
    size_t count = 0;
    for (mp_limb_t rest = mpz_getlimbn(number, 0); rest; rest /= ETA_BASE)
        count++;
    return count;
}

sm_cost sm_eta_cost(const sm_program *program, const sm_instruction *instruction)
{
    const char *recipe = recipe_for(program, instruction);
    if (!recipe)
        return SM_UNWRITABLE;
    sm_cost cost = {0};
    sm_view view;
    for (; *recipe; recipe++) {
        cost.steps += *recipe < 'a';
        cost.bytes += *recipe == '#' ? 2 + digit_count(number_of(program, instruction, &view)) : 1;
    }
    return cost;
}

typedef struct {
    const sm_program *program;
    ph_text *text;
    sm_addresses addresses;
    bool renumbers;
    /* The line that each instruction is on. */
    uint32_t *lines;
    /* Where the final end and the marks before it start. Running off the last line does that. */
    uint32_t tail;
} eta_writer;

static bool can_renumber(const sm_program *program, const sm_addresses *addresses)
{
    if (addresses->obstacle || addresses->may_miss_line)
        return false;
    for (uint32_t at = 0; at < program->code.count; at++)
        if (addresses->uses[at] & SM_USED_AS_ADDRESS && addresses->uses[at] & SM_USED_AS_NUMBER)
            return false;
    return true;
}

static uint32_t find_tail(const sm_code *code)
{
    uint32_t start = code->count;
    if (code->items[start - 1].op == SM_END)
        for (start--; start > 0 && code->items[start - 1].op == SM_MARK;)
            start--;
    return start;
}

/* A Transfer to the next line drops its condition in half the steps. Some interpreters mishandle
 * one that leaves the last line. */
static bool drops_by_ending_line(const eta_writer *writer, uint32_t at)
{
    const sm_instruction *drop = &writer->program->code.items[at];
    if ((drop->op != SM_DROP && drop->op != SM_DIV && drop->op != SM_MOD) || at + 1 >= writer->tail)
        return false;
    return writer->renumbers || (drop[1].op == SM_MARK && drop[1].label == writer->lines[at] + 1);
}

static bool assign_lines(eta_writer *writer)
{
    const sm_program *program = writer->program;
    uint32_t line = 1;
    bool is_line_blank = true;
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        if (instruction->op != SM_MARK) {
            /* These two would cost steps that a literal over several lines does not. */
            bool is_free = instruction->position == PH_NO_POSITION;
            if (at < writer->tail &&
                (instruction->op == SM_JUMP ? is_free : instruction->op == SM_END && !is_free))
                return false;
            writer->lines[at] = line;
            is_line_blank = drops_by_ending_line(writer, at);
            line += is_line_blank;
            continue;
        }
        if (writer->renumbers)
            line += !is_line_blank;
        else if (instruction->label >= program->line_labels)
            return false;
        else if (instruction->label)
            line = instruction->label;
        writer->lines[at] = line;
        is_line_blank = true;
    }
    return true;
}

static void put(eta_writer *writer, char letter)
{
    PH_PUSH(writer->program->context, *writer->text, letter);
}

static void put_literal(eta_writer *writer, mpz_srcptr number, uint32_t line)
{
    if (mpz_cmpabs_ui(number, line + 1) == 0) {
        put(writer, 'A');
        return;
    }
    ph_text *text = writer->text;
    put(writer, 'N');
    if (mpz_sgn(number)) {
        mpz_t magnitude;
        mpz_roinit_n(magnitude, mpz_limbs_read(number), (mp_size_t)mpz_size(number));
        PH_RESERVE(writer->program->context, *text, mpz_sizeinbase(number, ETA_BASE) + 2);
        for (char *digit = mpz_get_str(text->items + text->count, ETA_BASE, magnitude); *digit;
             digit++)
            text->items[text->count++] = "htaoins"[*digit - '0'];
    }
    put(writer, 'e');
}

/* The number to write for the instruction at `at`, once lines have their new numbers. */
static mpz_srcptr written_number(const eta_writer *writer, uint32_t at, sm_view *view)
{
    const sm_program *program = writer->program;
    const sm_instruction *instruction = &program->code.items[at];
    unsigned uses = writer->addresses.obstacle ? 0 : writer->addresses.uses[at];
    sm_constant constant = instruction->operand[0];
    if (sm_has_target(instruction)) {
        uint32_t place = sm_target_of(program, instruction);
        view->limb = place >= writer->tail ? 0 : writer->lines[place];
    } else if (uses == SM_USED_AS_CONDITION && constant > 0 && sm_is_inline(constant)) {
        view->limb = writer->lines[at] + 1;
    } else if (uses & SM_USED_AS_ADDRESS && writer->renumbers && constant != 0) {
        view->limb = writer->lines[program->places.items[sm_inline_value(constant)]];
    } else {
        return number_of(program, instruction, view);
    }
    return mpz_roinit_n(view->number, &view->limb, 1);
}

static void put_instruction(eta_writer *writer, uint32_t at)
{
    static const char long_drop[] = "NeNteHT";
    const char *recipe = recipe_for(writer->program, &writer->program->code.items[at]);
    bool ends_line = drops_by_ending_line(writer, at);
    const char *end = recipe + strlen(recipe) - (ends_line ? strlen(long_drop) : 0);
    sm_view view;
    for (; recipe < end; recipe++) {
        if (*recipe == '#')
            put_literal(writer, written_number(writer, at, &view), writer->lines[at]);
        else
            put(writer, *recipe);
    }
    if (ends_line) {
        put(writer, 'A');
        put(writer, 'T');
    }
}

static void put_lines(eta_writer *writer)
{
    const sm_program *program = writer->program;
    uint32_t line = 1;
    for (uint32_t at = 0; at < writer->tail; at++) {
        for (; line < writer->lines[at]; line++)
            put(writer, '\n');
        if (program->code.items[at].op != SM_MARK)
            put_instruction(writer, at);
    }
    /* A jump to the line after the last stops the program, and one beyond that fails. */
    uint32_t line_count = writer->renumbers ? line : program->line_labels - 2;
    for (; line < line_count; line++)
        put(writer, '\n');
    const ph_text *text = writer->text;
    if (!writer->renumbers && line == line_count && (!text->count || PH_LAST(*text) == '\n'))
        put(writer, '\n');
}

bool sm_write_eta(const sm_program *program, ph_text *text)
{
    ph_arena arena = ph_arena_create(program->context);
    eta_writer writer = {.program = program,
                         .text = text,
                         .addresses = sm_find_addresses(program, &arena, sm_full_effort(program)),
                         .lines = PH_RAW_ARRAY(&arena, uint32_t, program->code.count),
                         .tail = find_tail(&program->code)};
    writer.renumbers = can_renumber(program, &writer.addresses);
    bool is_writable = assign_lines(&writer);
    if (is_writable)
        put_lines(&writer);
    ph_arena_release(&arena);
    return is_writable;
}
