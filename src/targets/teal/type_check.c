#include "targets/teal/type_check.h"

typedef struct {
    /* 'i', 'b' or 'a' for the values on top. */
    PH_VECTOR(char) types;
    /* Nothing lies below those. */
    bool is_whole;
} stack;

static char plain_type(char letter)
{
    return (char)(letter == 't' ? 'i' : letter == 'h' ? 'b' : letter);
}

static char type_at(const stack *s, uint32_t depth)
{
    return (char)(depth < s->types.count ? s->types.items[s->types.count - 1 - depth] : 'a');
}

static const char *find_problem(const stack *s, const teal_instruction *instruction,
                                unsigned version)
{
    if (s->is_whole && teal_stack_use_of(instruction).takes > s->types.count)
        return "the stack has too few values";
    unsigned count = teal_opcodes[instruction->op].argument_count;
    for (unsigned n = 0; n < count; n++) {
        char wanted = teal_argument_type(instruction, n, version),
             found = type_at(s, count - 1 - n);
        if (instruction->op == TEAL_EQ || instruction->op == TEAL_NE)
            wanted = type_at(s, 0);
        if (wanted != 'a' && found != 'a' && wanted != found)
            return found == 'b' ? "it gets bytes where it needs a number"
                                : "it gets a number where it needs bytes";
    }
    return NULL;
}

static void apply(ph_context *context, stack *s, const teal_instruction *instruction)
{
    teal_stack_use use = teal_stack_use_of(instruction);
    bool is_shaped = teal_has_trait(instruction->op, TEAL_TRAIT_SHAPED);
    s->types.count -= use.takes < s->types.count ? use.takes : s->types.count;
    for (uint32_t n = 0; n < use.gives; n++)
        PH_PUSH(context, s->types, is_shaped ? 'a' : plain_type(teal_result_type(instruction, n)));
}

void teal_check_types(const teal_program *program)
{
    stack s = {.is_whole = true};
    bool is_dead = false;
    for (uint32_t i = 0; program->tracks_types && i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        teal_op op = instruction->op;
        const char *problem = is_dead ? NULL : find_problem(&s, instruction, program->version);
        if (problem) {
            ph_warn(program->context, instruction->origin,
                    "'%s' always fails, since %s; other assemblers need '#pragma typetrack false'",
                    teal_opcodes[op].name, problem);
            break;
        }
        apply(program->context, &s, instruction);
        is_dead = op != TEAL_LABEL && (is_dead || teal_has_trait(op, TEAL_TRAIT_ENDS));
        if (op == TEAL_LABEL || op == TEAL_CALLSUB || op == TEAL_FRAME_BURY ||
            s.types.count > TEAL_STACK_LIMIT) {
            s.types.count = 0;
            s.is_whole = false;
        }
    }
    PH_RELEASE(program->context, s.types);
}
