#include "targets/teal/program.h"

#include "base/bytes.h"
#include "targets/teal/bytes.h"

teal_program *teal_new_program(ph_context *context, unsigned version)
{
    ph_arena *arena = ph_resize(context, NULL, 1, sizeof *arena);
    *arena = ph_arena_create(context);
    teal_program *program = PH_NEW(arena, teal_program);
    *program = (teal_program){
        .context = context, .arena = arena, .version = version, .tracks_types = true};
    return program;
}

teal_label teal_new_label(teal_program *program, const char *name)
{
    PH_PUSH(program->context, program->labels, name);
    return program->labels.count - 1;
}

teal_slot teal_new_slot(teal_program *program, const char *name)
{
    PH_PUSH(program->context, program->slot_names, name);
    return TEAL_SLOT_COUNT + program->slot_names.count - 1;
}

static bool is_same(const teal_constant *known, teal_constant wanted, bool is_template)
{
    if (known->type != wanted.type || known->is_address != wanted.is_address ||
        (known->template_name != NULL) != is_template)
        return false;
    ph_bytes bytes = known->bytes;
    if (is_template)
        bytes = (ph_bytes){known->template_name, strlen(known->template_name)};
    return known->number == wanted.number && teal_same_bytes(bytes, wanted.bytes);
}

/* A template's name comes in `wanted.bytes`. */
static const teal_constant *intern(teal_program *program, teal_constant wanted, bool is_template)
{
    uint64_t key = ph_hash_bytes(wanted.number, wanted.bytes.data, wanted.bytes.size);
    PH_EACH_MATCH (slot, &program->constant_table, key) {
        if (is_same(slot->item, wanted, is_template))
            return slot->item;
    }
    char *copy = teal_copy_string(program->arena, wanted.bytes.data, wanted.bytes.size);
    teal_constant *constant = PH_COPY_ARRAY(program->arena, teal_constant, &wanted, 1);
    constant->index = program->constants.count;
    constant->bytes = (ph_bytes){copy, is_template ? 0 : wanted.bytes.size};
    constant->template_name = is_template ? copy : NULL;
    ph_table_add(program->context, &program->constant_table, key, constant);
    PH_PUSH(program->context, program->constants, constant);
    return constant;
}

const teal_constant *teal_uint(teal_program *program, uint64_t number)
{
    return intern(program, (teal_constant){.type = TEAL_UINT, .number = number}, false);
}

const teal_constant *teal_bytes(teal_program *program, const void *bytes, size_t size)
{
    return intern(program, (teal_constant){.type = TEAL_BYTES, .bytes = {bytes, size}}, false);
}

const teal_constant *teal_template(teal_program *program, teal_type type, const char *name,
                                   size_t length)
{
    return intern(program, (teal_constant){.type = type, .bytes = {name, length}}, true);
}

const teal_constant *teal_address_template(teal_program *program, const char *name, size_t length)
{
    teal_constant wanted = {.type = TEAL_BYTES, .is_address = true, .bytes = {name, length}};
    return intern(program, wanted, true);
}
