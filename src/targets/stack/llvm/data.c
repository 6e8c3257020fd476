/* The globals that the run-time support and the code refer to. */
#include "base/source.h"
#include "targets/stack/faults.h"
#include "targets/stack/llvm/emitter.h"
#include "targets/stack/runtime/value.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* These must agree with @fail in runtime/machine.ll. */
enum { NAME_BITS = 6, COLUMN_BITS = 29, TEXT_SIZE = 64 };

const char *sm_fault_global(sm_fault fault)
{
    static const char *const names[SM_FAULT_COUNT] = {
        [SM_FAULT_UNDERFLOW] = "@underflow",
        [SM_FAULT_ZERO_DIVISOR] = "@zero_divisor",
        [SM_FAULT_NO_CALL] = "@no_call",
        [SM_FAULT_NO_LINE] = "@no_line",
        [SM_FAULT_BAD_CHARACTER] = "@bad_character",
        [SM_FAULT_END_OF_INPUT] = "@end_of_input",
        [SM_FAULT_BAD_UTF8] = "@bad_utf8",
        [SM_FAULT_BAD_NUMBER] = "@bad_number",
        [SM_FAULT_NO_LABEL] = "@no_label",
        [SM_FAULT_NEGATIVE_INDEX] = "@negative_index",
        [SM_FAULT_EMPTY_NUMBER] = "@empty_number",
        [SM_FAULT_BAD_INSTRUCTION] = "@bad_instruction",
        [SM_FAULT_CUT_OFF] = "@cut_off",
        [SM_FAULT_NO_END] = "@no_end",
        [SM_FAULT_MEMORY_LIMIT] = "@memory_limit",
        [SM_FAULT_STEP_LIMIT] = "@step_limit",
        [SM_FAULT_CANNOT_READ] = "@cannot_read",
        [SM_FAULT_CANNOT_WRITE] = "@cannot_write",
    };
    return names[fault];
}

/* Zeros fill it up to `size`. */
static void emit_string(sm_emitter *emitter, const void *bytes, size_t count, size_t size)
{
    SM_EMIT(emitter, "c\"");
    for (size_t n = 0; n < size; n++) {
        uint8_t byte = n < count ? ((const uint8_t *)bytes)[n] : 0;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            SM_EMIT(emitter, "\\%02X", byte);
        else
            SM_EMIT(emitter, "%c", byte);
    }
    SM_EMIT(emitter, "\"");
}

static void emit_pointer_to_string(sm_emitter *emitter, const char *name, const void *bytes,
                                   size_t count)
{
    SM_EMIT(emitter, "@%s.bytes = private constant [%zu x i8] ", name, count + 1);
    emit_string(emitter, bytes, count, count + 1);
    SM_EMIT(emitter, "\n@%s = private constant i8* bitcast ([%zu x i8]* @%s.bytes to i8*)\n", name,
            count + 1, name);
}

static void emit_settings(sm_emitter *emitter)
{
    const sm_options *options = &emitter->program->options;
    SM_EMIT(emitter, "@floors = private constant i1 %d\n", options->division == SM_FLOOR);
    SM_EMIT(emitter, "@uses_utf8 = private constant i1 %d\n", options->encoding == SM_UTF8);
    SM_EMIT(emitter, "@eof_fails = private constant i1 %d\n", options->eof_fails);
    SM_EMIT(emitter, "@eof_value = private constant i64 %" PRId64 "\n",
            sm_small(options->eof_value));
    /* Half of the memory is for the heap's near cells, as when a program is run. An eighth is for
     * each stack, and a quarter for big numbers and the other cells. */
    uint64_t memory = emitter->options->max_memory;
    SM_EMIT(emitter, "@wanted_cells = private constant i64 %" PRIu64 "\n",
            memory / 2 / sizeof(sm_value));
    SM_EMIT(emitter, "@most_bytes = private constant i64 %" PRIu64 "\n", memory / 4);
    SM_EMIT(emitter, "@steps_left = internal global i64 %" PRId64 "\n",
            (int64_t)emitter->options->max_steps);
}

/* The names that the source's instructions have. The first is null. */
typedef struct {
    const char *items[1 << NAME_BITS];
    unsigned count;
} name_list;

static unsigned index_of_name(name_list *names, const char *name)
{
    unsigned n = 0;
    while (n < names->count && names->items[n] != name)
        n++;
    names->items[n] = name;
    names->count += n == names->count;
    return n;
}

static void find_sites(sm_emitter *emitter, name_list *names)
{
    const sm_program *program = emitter->program;
    emitter->sites = PH_RAW_ARRAY(&emitter->arena, uint64_t, program->code.count);
    for (uint32_t at = 0; at < program->code.count; at++) {
        ph_position position = program->code.items[at].position;
        ph_place place = ph_place_of(program->context, position);
        emitter->sites[at] = ((uint64_t)place.line << COLUMN_BITS | place.column) << NAME_BITS |
                             index_of_name(names, sm_source_name(program, position));
    }
}

static void emit_messages(sm_emitter *emitter)
{
    for (sm_fault fault = SM_FAULT_NONE + 1; fault < SM_FAULT_COUNT; fault++) {
        SM_EMIT(emitter, "%s = private constant %%text ", sm_fault_global(fault));
        emit_string(emitter, sm_fault_text(fault), strlen(sm_fault_text(fault)), TEXT_SIZE);
        SM_EMIT(emitter, "\n");
    }
    name_list names = {.count = 1};
    find_sites(emitter, &names);
    SM_EMIT(emitter, "@names = private constant [%zu x %%text] [", PH_COUNT_OF(names.items));
    for (unsigned n = 0; n < PH_COUNT_OF(names.items); n++) {
        SM_EMIT(emitter, "%s\n  %%text ", n ? "," : "");
        char text[TEXT_SIZE];
        if (names.items[n])
            emit_string(emitter, text, (size_t)snprintf(text, sizeof text, "%s: ", names.items[n]),
                        TEXT_SIZE);
        else
            SM_EMIT(emitter, "zeroinitializer");
    }
    SM_EMIT(emitter, "]\n");
}

static bool is_small(const sm_program *program, sm_constant constant, int64_t *number)
{
    return sm_constant_word(&program->constants, constant, number) && *number >= SM_MIN_SMALL &&
           *number <= SM_MAX_SMALL;
}

/* They are not constant, since the collector marks them. */
static void emit_big_constants(sm_emitter *emitter)
{
    const sm_constants *pool = &emitter->program->constants;
    for (uint32_t n = 0; n < pool->pooled.count; n++) {
        const sm_pooled *big = pool->pooled.items[n];
        int64_t number;
        if (is_small(emitter->program, big->name, &number))
            continue;
        int count = abs(big->size);
        SM_EMIT(emitter, "%%type.%d = type { %%big, [%d x i64] }\n", big->name, count);
        SM_EMIT(emitter,
                "@big.%d = internal global %%type.%d { %%big { %%big* null, i64 0, i64 %d, i1 %d, "
                "i1 0 }, [%d x i64] [",
                big->name, big->name, count, big->size < 0, count);
        for (int limb = 0; limb < count; limb++)
            SM_EMIT(emitter, "%si64 %" PRId64, limb ? ", " : "", (int64_t)big->limbs[limb]);
        SM_EMIT(emitter, "] }\n");
    }
}

sm_operand sm_emit_constant(sm_emitter *emitter, sm_constant constant)
{
    int64_t number;
    if (is_small(emitter->program, constant, &number))
        return sm_number(sm_small(number));
    sm_operand address =
        SM_DEFINE(emitter, "ptrtoint %%type.%d* @big.%d to i64\n", constant, constant);
    return SM_DEFINE(emitter, "add i64 %s, 1\n", address.text);
}

void sm_emit_data(sm_emitter *emitter)
{
    const sm_program *program = emitter->program;
    emit_settings(emitter);
    emit_pointer_to_string(emitter, "file", emitter->options->file, strlen(emitter->options->file));
    emit_pointer_to_string(emitter, "constant_output", program->text.items, program->text.count);
    emit_messages(emitter);
    emit_big_constants(emitter);
}
