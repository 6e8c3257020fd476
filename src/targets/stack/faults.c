#include "targets/stack/faults.h"

#include "targets/stack/syntax/eta.h"
#include "targets/stack/syntax/whitespace.h"

const char *sm_fault_text(sm_fault fault)
{
    static const char *const texts[SM_FAULT_COUNT] = {
        [SM_FAULT_NONE] = "no fault",
        [SM_FAULT_UNDERFLOW] = "stack underflow",
        [SM_FAULT_ZERO_DIVISOR] = "division by zero",
        [SM_FAULT_NO_CALL] = "no call to return from",
        [SM_FAULT_NO_LINE] = "there is no such line",
        [SM_FAULT_BAD_CHARACTER] = "the value is not a character",
        [SM_FAULT_END_OF_INPUT] = "end of input",
        [SM_FAULT_BAD_UTF8] = "the input is not UTF-8",
        [SM_FAULT_BAD_NUMBER] = "the input is not a number",
        [SM_FAULT_NO_LABEL] = "undefined label",
        [SM_FAULT_NEGATIVE_INDEX] = "negative index",
        [SM_FAULT_EMPTY_NUMBER] = "the number has no sign",
        [SM_FAULT_BAD_INSTRUCTION] = "invalid instruction",
        [SM_FAULT_CUT_OFF] = "the source ends inside an instruction",
        [SM_FAULT_NO_END] = "ran past the last instruction",
        [SM_FAULT_MEMORY_LIMIT] = "out of memory (--max-memory sets the limit)",
        [SM_FAULT_STEP_LIMIT] = "too many steps (--max-steps sets the limit)",
        [SM_FAULT_CANNOT_READ] = "cannot read the input",
        [SM_FAULT_CANNOT_WRITE] = "cannot write the output",
    };
    return texts[fault];
}

const char *sm_source_name(const sm_program *program, ph_position position)
{
    const uint8_t *source = program->source.data;
    if (position >= program->source.size)
        return NULL;
    if (program->language == SM_ETA)
        return eta_names[eta_letter_of[source[position]]];
    ws_scanner scanner = {ws_alphabet_of(program->language), source + position,
                          source + program->source.size};
    ws_token first = ws_next_token(&scanner);
    return ws_spellings[ws_next_command(&scanner, first)].name;
}
