/* Constant output, as runs of text. */
#include "targets/stack/encoding.h"
#include "targets/stack/optimize/local/peephole.h"

enum {
    /* Longer numbers stay numbers, so that copies of one cannot fill the memory. */
    MOST_LIMBS_AS_TEXT = 4,
    /* Runs are copied to join them until the text is this much more than a few times the source. */
    SPARE_TEXT_BYTES = 1 << 20,
};

static bool append_character(sm_program *program, sm_constant constant)
{
    if (!sm_is_inline(constant))
        return false;
    uint8_t bytes[SM_LONGEST_CHARACTER];
    unsigned count = sm_encode(program->options.encoding, sm_inline_value(constant), bytes);
    for (unsigned n = 0; n < count; n++)
        PH_PUSH(program->context, program->text, bytes[n]);
    return count > 0;
}

static bool append_number(sm_program *program, sm_constant constant)
{
    sm_view view;
    mpz_srcptr number = sm_constant_view(&program->constants, constant, &view);
    if (mpz_size(number) > MOST_LIMBS_AS_TEXT)
        return false;
    PH_RESERVE(program->context, program->text, mpz_sizeinbase(number, 10) + 2);
    char *end = (char *)program->text.items + program->text.count;
    program->text.count += (uint32_t)strlen(mpz_get_str(end, 10, number));
    return true;
}

static bool write_as_text(sm_peephole *peephole)
{
    sm_program *program = peephole->program;
    const sm_instruction *write = sm_back(peephole, 0), *push = sm_back(peephole, 1);
    uint32_t first = program->text.count;
    if (!sm_pushes_constant(push) ||
        !(write->op == SM_WRITE_CHAR ? append_character : append_number)(program, push->operand[0]))
        return false;
    sm_instruction text = {SM_WRITE_TEXT, .first = first, .count = program->text.count - first,
                           .position = write->position};
    if (sm_replace(peephole, SM_PASS_CONSTANT_OUTPUT, SM_REWRITE(2, text)))
        return true;
    program->text.count = first;
    return false;
}

static void append_copy(sm_program *program, const sm_instruction *text)
{
    PH_RESERVE(program->context, program->text, text->count);
    memcpy(program->text.items + program->text.count, program->text.items + text->first,
           text->count);
    program->text.count += text->count;
}

/* A run that grows at its end is copied once, to the end of the program's text. One that grows at
 * its start is copied each time. */
static bool merge_texts(sm_peephole *peephole)
{
    sm_program *program = peephole->program;
    sm_instruction merged = *sm_back(peephole, 1);
    const sm_instruction *second = sm_back(peephole, 0);
    if (merged.op != SM_WRITE_TEXT || !peephole->optimizer->is_on[SM_PASS_MERGE_OUTPUT])
        return false;
    if (merged.first + merged.count != second->first) {
        if (program->text.count > 4 * program->source.size + SPARE_TEXT_BYTES)
            return false;
        if (merged.first + merged.count != program->text.count) {
            append_copy(program, &merged);
            merged.first = program->text.count - merged.count;
        }
        append_copy(program, second);
    }
    merged.count += second->count;
    return sm_replace(peephole, SM_PASS_MERGE_OUTPUT, SM_REWRITE(2, merged));
}

/* Strings are pushed whole and then written, so each character must get past the text before it. */
static bool push_after_text(sm_peephole *peephole)
{
    const sm_instruction *user = sm_back(peephole, 0), *text = sm_back(peephole, 1);
    const sm_instruction *push = sm_back(peephole, 2);
    return text->op == SM_WRITE_TEXT && sm_pushes_constant(push) && sm_items_needed(user) > 0 &&
           sm_replace(peephole, SM_PASS_MERGE_OUTPUT, SM_REWRITE(3, *text, *push, *user));
}

bool sm_rewrite_output(sm_peephole *peephole)
{
    switch (sm_back(peephole, 0)->op) {
    case SM_WRITE_CHAR:
    case SM_WRITE_NUMBER: return write_as_text(peephole) || push_after_text(peephole);
    case SM_WRITE_TEXT: return merge_texts(peephole);
    default: return push_after_text(peephole);
    }
}
