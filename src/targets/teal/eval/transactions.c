/* Reading the group, inner transactions, `global` and blocks. */
#include "targets/teal/eval/machine.h"
#include "targets/teal/hashes.h"

enum { INNER_IDS_VERSION = 6, OUTER_EFFECTS_VERSION = 6 };

/* One of the group, by its offset from the running one, or an inner one. */
typedef struct {
    uint64_t offset;
    const teal_inner *inner;
} transaction;

teal_value teal_txn_fact(teal_machine *m, uint64_t offset, teal_field_id field, uint64_t index)
{
    bool is_own_call = offset == 0 && m->program->mode == TEAL_MODE_APPLICATION;
    if (is_own_call && field == TEAL_FIELD_TXN_TYPE_ENUM)
        return teal_number_value(TEAL_TYPE_CALL);
    teal_value value = teal_get(
        m, (teal_key){.kind = TEAL_FACT_TXN, .field = field, .id = offset, .index = index});
    /* Unless it creates the application, it calls the one that is running. */
    if (is_own_call && field == TEAL_FIELD_TXN_APPLICATION_ID && value.number)
        value.number = teal_global(m, TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID).number;
    return value;
}

teal_value teal_global(teal_machine *m, teal_field_id field)
{
    return teal_get(m, (teal_key){.kind = TEAL_FACT_GLOBAL, .field = field});
}

static teal_value own_index(teal_machine *m)
{
    return teal_txn_fact(m, 0, TEAL_FIELD_TXN_GROUP_INDEX, 0);
}

static teal_value group_size(teal_machine *m)
{
    teal_value size = teal_global(m, TEAL_FIELD_GLOBAL_GROUP_SIZE);
    uint64_t least = own_index(m).number + 1;
    size.number = size.number < least ? least : size.number;
    return size;
}

teal_group teal_group_of(teal_machine *m)
{
    uint64_t first = 0 - own_index(m).number;
    return (teal_group){first, group_size(m).number};
}

teal_value teal_address_of(teal_machine *m, uint64_t application)
{
    teal_value address;
    teal_application_address(application, teal_new_bytes(&m->arena, &address, TEAL_ADDRESS_SIZE));
    return address;
}

teal_value teal_own_address(teal_machine *m)
{
    uint64_t id = teal_global(m, TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID).number;
    if (m->address_of != id)
        teal_application_address(id, m->address);
    m->address_of = id;
    teal_value address;
    teal_resize_bytes(&m->arena, &address, teal_bytes_value(m->address, TEAL_ADDRESS_SIZE),
                      TEAL_ADDRESS_SIZE);
    return address;
}

static teal_value stored_field(teal_machine *m, transaction t, teal_field_id field, uint64_t index)
{
    if (!t.inner)
        return teal_txn_fact(m, t.offset, field, index);
    bool is_log = field == TEAL_FIELD_TXN_LOGS || field == TEAL_FIELD_TXN_NUM_LOGS;
    if (is_log && t.inner->fields[TEAL_FIELD_TXN_TYPE_ENUM].number == TEAL_TYPE_CALL)
        return teal_get(
            m, (teal_key){
                   .kind = TEAL_FACT_INNER, .field = field, .id = t.inner->number, .index = index});
    return t.inner->elements[field] ? t.inner->elements[field][index] : t.inner->fields[field];
}

static teal_value read_element(teal_machine *m, transaction t, teal_field_id field,
                               teal_value index)
{
    static const char reason[] = "the array has no such element";
    teal_field_id first = field == TEAL_FIELD_TXN_ACCOUNTS       ? TEAL_FIELD_TXN_SENDER
                          : field == TEAL_FIELD_TXN_APPLICATIONS ? TEAL_FIELD_TXN_APPLICATION_ID
                                                                 : TEAL_NO_FIELD;
    if (first != TEAL_NO_FIELD) {
        if (index.number == 0)
            return stored_field(m, t, first, 0);
        teal_trace_step step = {
            .kind = TEAL_STEP_COMPUTED, .op = TEAL_SUB, .arguments = {index, teal_number_value(1)}};
        index = teal_derive(m, step, teal_number_value(index.number - 1));
    }
    if (!teal_require_below(m, index, stored_field(m, t, teal_count_field(field), 0), reason))
        return teal_blank_value(teal_shape_of_field(field));
    return stored_field(m, t, field, index.number);
}

static teal_value read_pages(teal_machine *m, transaction t, teal_field_id field, teal_value index)
{
    bool is_approval = field <= TEAL_FIELD_TXN_NUM_APPROVAL_PROGRAM_PAGES;
    teal_value code = stored_field(
        m, t, is_approval ? TEAL_FIELD_TXN_APPROVAL_PROGRAM : TEAL_FIELD_TXN_CLEAR_STATE_PROGRAM,
        0);
    uint64_t count = (code.number + TEAL_STRING_LIMIT - 1) / TEAL_STRING_LIMIT;
    if (!(teal_fields[field].traits & TEAL_FIELD_IS_ARRAY))
        return teal_number_value(count);
    uint64_t start = index.number * TEAL_STRING_LIMIT;
    teal_hint hint = {TEAL_HINT_LENGTH, code, teal_number_value(start + 1)};
    if (!teal_require(m, index.number < count, "the program has no such page", hint))
        return code;
    uint64_t rest = code.number - start;
    return teal_bytes_value(code.bytes + start,
                            rest < TEAL_STRING_LIMIT ? rest : TEAL_STRING_LIMIT);
}

static teal_value block_field(teal_machine *m, teal_value round, teal_field_id field)
{
    uint64_t first = teal_txn_fact(m, 0, TEAL_FIELD_TXN_FIRST_VALID, 0).number;
    uint64_t last = teal_txn_fact(m, 0, TEAL_FIELD_TXN_LAST_VALID, 0).number;
    uint64_t life = teal_global(m, TEAL_FIELD_GLOBAL_MAX_TXN_LIFE).number;
    bool is_recent = round.number > 0 && round.number < first &&
                     (last <= life || round.number >= last - life - 1);
    teal_require(m, is_recent, "the round is not available", teal_hint_number(round, first - 1));
    return teal_get(m, (teal_key){.kind = TEAL_FACT_BLOCK, .field = field, .id = round.number});
}

void teal_read_block(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    results[0] = block_field(m, arguments[0], teal_field_of(m->instruction));
}

/* Transactions are never encoded here, so this is no real id: it only tells them apart. */
static teal_value inner_id(teal_machine *m, const teal_inner *inner)
{
    teal_value id;
    uint8_t number[4];
    teal_store_number(number, sizeof number, inner->number);
    teal_sha512_256("inner", (ph_bytes){number, sizeof number},
                    teal_new_bytes(&m->arena, &id, TEAL_HASH_SIZE));
    return id;
}

static teal_value read_field(teal_machine *m, transaction t, teal_field_id field, teal_value index)
{
    teal_value value;
    switch (field) {
    case TEAL_FIELD_TXN_TYPE: {
        value = stored_field(m, t, TEAL_FIELD_TXN_TYPE_ENUM, 0);
        const char *name = value.number ? teal_type_names[value.number].brief : "";
        return teal_derive(m, (teal_trace_step){.kind = TEAL_STEP_TYPE_NAME, .arguments = {value}},
                           teal_bytes_value(name, strlen(name)));
    }
    case TEAL_FIELD_TXN_GROUP_INDEX:
        value = t.inner ? teal_number_value(0) : own_index(m);
        value.number += t.offset;
        return value;
    case TEAL_FIELD_TXN_TX_ID: return t.inner ? inner_id(m, t.inner) : stored_field(m, t, field, 0);
    case TEAL_FIELD_TXN_FIRST_VALID_TIME:
        value = teal_number_value(stored_field(m, t, TEAL_FIELD_TXN_FIRST_VALID, 0).number - 1);
        return block_field(m, value, TEAL_FIELD_BLOCK_TIMESTAMP);
    case TEAL_FIELD_TXN_LAST_LOG:
        value = stored_field(m, t, TEAL_FIELD_TXN_NUM_LOGS, 0);
        return value.number ? stored_field(m, t, TEAL_FIELD_TXN_LOGS, value.number - 1)
                            : teal_bytes_value(NULL, 0);
    default: break;
    }
    if (field >= TEAL_FIELD_TXN_APPROVAL_PROGRAM_PAGES &&
        field <= TEAL_FIELD_TXN_NUM_CLEAR_STATE_PROGRAM_PAGES)
        return read_pages(m, t, field, index);
    if (teal_fields[field].traits & TEAL_FIELD_IS_ARRAY)
        return read_element(m, t, field, index);
    return stored_field(m, t, field, 0);
}

teal_value teal_own_field(teal_machine *m, teal_field_id field, teal_value index)
{
    return read_field(m, (transaction){0}, field, index);
}

/* `place` is null for the last one. */
static bool find_inner(teal_machine *m, const teal_value *place, teal_field_id field,
                       transaction *t)
{
    const teal_outcome *outcome = &m->outcome;
    uint32_t count = outcome->inners.count;
    uint32_t start = count && place ? PH_LAST(outcome->inners)->group_start : count - (count > 0);
    t->offset = place ? place->number : 0;
    if (t->offset >= count - start)
        teal_reject(m, "there is no such inner transaction");
    else if (m->program->version < INNER_IDS_VERSION &&
             (field == TEAL_FIELD_TXN_GROUP_INDEX || field == TEAL_FIELD_TXN_TX_ID))
        teal_reject(m, "an inner transaction has this field from version 6");
    else
        t->inner = outcome->inners.items[start + t->offset];
    return t->inner != NULL;
}

static bool require_earlier(teal_machine *m, teal_value place)
{
    return teal_require_below(m, place, own_index(m), "the transaction has not run yet");
}

/* `place` is null for the running one. */
static bool find_outer(teal_machine *m, const teal_value *place, teal_field_id field,
                       transaction *t)
{
    if (place) {
        teal_require_below(m, *place, group_size(m), "the group has no such transaction");
        t->offset = place->number - own_index(m).number;
    }
    if (!(teal_fields[field].traits & TEAL_FIELD_IS_EFFECT))
        return !teal_has_stopped(m);
    if (!place || m->program->mode == TEAL_MODE_SIGNATURE ||
        m->program->version < OUTER_EFFECTS_VERSION)
        teal_reject(m, "the transaction's effects cannot be read");
    return place && require_earlier(m, *place) && !teal_has_stopped(m);
}

void teal_read_transaction(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    const teal_instruction *instruction = m->instruction;
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    teal_field_id field = teal_field_of(instruction);
    /* The place in the group, then the index: each is an immediate, an argument or unused. */
    bool has_place = opcode->name[0] == 'g', is_place_immediate = opcode->immediates[0] == 'u';
    teal_value place = {0}, index = {0};
    if (has_place)
        place = is_place_immediate ? teal_number_value(instruction->immediates[0]) : *arguments++;
    if (opcode->immediates[is_place_immediate + 1])
        index = teal_number_value(instruction->immediates[is_place_immediate + 1]);
    else if (teal_fields[field].traits & TEAL_FIELD_IS_ARRAY)
        index = *arguments;

    transaction t = {0};
    bool is_inner = opcode->reads & TEAL_STATE_INNER;
    if ((is_inner ? find_inner : find_outer)(m, has_place ? &place : NULL, field, &t))
        results[0] = read_field(m, t, field, index);
}

void teal_read_global(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    (void)arguments;
    teal_field_id field = teal_field_of(m->instruction);
    if ((teal_fields[field].traits & TEAL_FIELD_IS_APP) && m->program->mode == TEAL_MODE_SIGNATURE)
        teal_reject(m, "a logic signature cannot read this field");
    teal_value zero_address = teal_blank_value(teal_shape_of_field(TEAL_FIELD_GLOBAL_ZERO_ADDRESS));
    switch (field) {
    case TEAL_FIELD_GLOBAL_ZERO_ADDRESS: results[0] = zero_address; break;
    case TEAL_FIELD_GLOBAL_GROUP_SIZE: results[0] = group_size(m); break;
    case TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ADDRESS: results[0] = teal_own_address(m); break;
    case TEAL_FIELD_GLOBAL_CREATOR_ADDRESS:
        results[0] =
            teal_get(m, (teal_key){.kind = TEAL_FACT_APP, .field = TEAL_FIELD_APP_CREATOR});
        break;
    case TEAL_FIELD_GLOBAL_CALLER_APPLICATION_ADDRESS: {
        uint64_t caller = teal_global(m, TEAL_FIELD_GLOBAL_CALLER_APPLICATION_ID).number;
        results[0] = caller ? teal_address_of(m, caller) : zero_address;
        break;
    }
    case TEAL_FIELD_GLOBAL_OPCODE_BUDGET:
        results[0] = teal_number_value(m->settings.hides_cost ? TEAL_LARGEST_BUDGET
                                                              : m->budget - m->outcome.cost);
        break;
    default: results[0] = teal_global(m, field);
    }
}

void teal_read_argument(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    teal_op op = m->instruction->op;
    teal_value index =
        op == TEAL_ARGS
            ? arguments[0]
            : teal_number_value(op == TEAL_ARG ? m->instruction->immediates[0] : op - TEAL_ARG_0);
    teal_value count = teal_get(m, (teal_key){.kind = TEAL_FACT_ARGUMENT_COUNT});
    if (teal_require_below(m, index, count, "there is no such argument"))
        results[0] = teal_get(m, (teal_key){.kind = TEAL_FACT_ARGUMENT, .index = index.number});
}

static teal_value created_id(teal_machine *m, uint64_t offset, teal_value type)
{
    bool is_call = type.number == TEAL_TYPE_CALL;
    teal_require(m, is_call || type.number == TEAL_TYPE_ASSET_CONFIG,
                 "the transaction can create nothing",
                 teal_hint_number(type, TEAL_TYPE_ASSET_CONFIG));
    teal_value id = teal_txn_fact(
        m, offset,
        is_call ? TEAL_FIELD_TXN_CREATED_APPLICATION_ID : TEAL_FIELD_TXN_CREATED_ASSET_ID, 0);
    teal_require_true(m, id, "the transaction created nothing");
    return id;
}

void teal_read_earlier_call(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    teal_op op = m->instruction->op;
    const uint8_t *immediates = m->instruction->immediates;
    teal_value place =
        op == TEAL_GLOAD || op == TEAL_GAID ? teal_number_value(*immediates++) : *arguments++;
    if (!require_earlier(m, place))
        return;
    uint64_t offset = place.number - own_index(m).number;
    teal_value type = teal_txn_fact(m, offset, TEAL_FIELD_TXN_TYPE_ENUM, 0);
    if (op == TEAL_GAID || op == TEAL_GAIDS) {
        results[0] = created_id(m, offset, type);
        return;
    }
    teal_value slot = op == TEAL_GLOADSS ? *arguments : teal_number_value(*immediates);
    teal_require(m, type.number == TEAL_TYPE_CALL, "the transaction is no call",
                 teal_hint_number(type, TEAL_TYPE_CALL));
    if (teal_require_below(m, slot, teal_number_value(TEAL_SLOT_COUNT), "there is no such slot"))
        results[0] =
            teal_get(m, (teal_key){.kind = TEAL_FACT_SCRATCH, .id = offset, .index = slot.number});
}
