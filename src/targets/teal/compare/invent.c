/* First guesses at facts. They lean towards what lets a contract get on. */
#include "targets/teal/compare/search.h"
#include "targets/teal/transaction_names.h"

void teal_collect_constants(teal_search *s, const teal_program *program)
{
    for (uint32_t i = 0; i < program->constants.count; i++) {
        const teal_constant *constant = program->constants.items[i];
        PH_PUSH(s->context, s->constants[constant->type], teal_constant_value(constant));
    }
}

static uint64_t odd_number(teal_search *s)
{
    uint32_t count = s->constants[TEAL_UINT].count;
    switch (teal_pick(s, 6)) {
    case 0: return UINT64_MAX - teal_pick(s, 2);
    case 1: {
        uint64_t power = (uint64_t)1 << teal_pick(s, 64);
        return power - teal_pick(s, 2);
    }
    case 2:
    case 3: {
        uint64_t constant = count ? s->constants[TEAL_UINT].items[teal_pick(s, count)].number : 0;
        return constant + teal_pick(s, 3) - 1;
    }
    default: return teal_pick(s, 4);
    }
}

static teal_value number_as_bytes(teal_search *s, uint64_t number)
{
    teal_value value;
    teal_store_number(teal_new_bytes(&s->scratch, &value, 8), 8, number);
    return value;
}

static teal_value random_bytes(teal_search *s, size_t size)
{
    teal_value value;
    uint8_t *bytes = teal_new_bytes(&s->scratch, &value, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)teal_random(s);
    return value;
}

teal_value teal_odd_value(teal_search *s, teal_type type)
{
    static const uint16_t sizes[] = {0, 1, 2, 4, 8, 9, 16, 32, 33, 64, 65, 129, 1025, 4096};
    if (type == TEAL_UINT)
        return teal_number_value(odd_number(s));
    uint32_t count = s->constants[TEAL_BYTES].count;
    if (count && teal_one_in(s, 3))
        return s->constants[TEAL_BYTES].items[teal_pick(s, count)];
    if (teal_one_in(s, 3))
        return number_as_bytes(s, odd_number(s));
    return random_bytes(s, sizes[teal_pick(s, PH_COUNT_OF(sizes))]);
}

/* Few enough that they often meet. */
static teal_value some_name(teal_search *s, size_t size)
{
    static const char names[][TEAL_ADDRESS_SIZE * 2] = {"alice", "alice", "bob", "carol"};
    return teal_bytes_value(names[teal_pick(s, PH_COUNT_OF(names))], size);
}

/* Returns false if the field is nothing special. */
static bool invent_field(teal_search *s, teal_fact *fact)
{
    uint64_t *number = &fact->value.number;
    switch (fact->key.field) {
    case TEAL_FIELD_TXN_FEE:
        *number = fact->key.id == 0 ? 100 * TEAL_MIN_FEE : TEAL_MIN_FEE;
        return true;
    case TEAL_FIELD_TXN_TYPE_ENUM: *number = 1 + teal_pick(s, TEAL_TYPE_CALL); return true;
    case TEAL_FIELD_TXN_GROUP_INDEX: *number = teal_one_in(s, 2) ? 0 : teal_pick(s, 4); return true;
    case TEAL_FIELD_TXN_XFER_ASSET:
    case TEAL_FIELD_TXN_ASSETS:
    case TEAL_FIELD_TXN_APPLICATIONS: *number = TEAL_INVENTED_ID + teal_pick(s, 3); return true;
    case TEAL_FIELD_ACCOUNT_BALANCE:
    case TEAL_FIELD_HOLDING_BALANCE: *number = 1000000000000 + teal_pick(s, 1000); return true;
    /* These keep their defaults. */
    case TEAL_FIELD_TXN_ON_COMPLETION:
    case TEAL_FIELD_TXN_APPLICATION_ID:
    case TEAL_FIELD_TXN_FIRST_VALID:
    case TEAL_FIELD_TXN_LAST_VALID:
    case TEAL_FIELD_TXN_REKEY_TO:
    case TEAL_FIELD_TXN_CLOSE_REMAINDER_TO:
    case TEAL_FIELD_TXN_ASSET_CLOSE_TO:
    case TEAL_FIELD_TXN_CREATED_ASSET_ID:
    case TEAL_FIELD_TXN_CREATED_APPLICATION_ID:
    case TEAL_FIELD_ACCOUNT_AUTH_ADDR:
    case TEAL_FIELD_ACCOUNT_MIN_BALANCE:
    case TEAL_FIELD_APP_GLOBAL_NUM_UINT:
    case TEAL_FIELD_APP_GLOBAL_NUM_BYTE_SLICE:
    case TEAL_FIELD_APP_LOCAL_NUM_UINT:
    case TEAL_FIELD_APP_LOCAL_NUM_BYTE_SLICE: return true;
    default: return fact->key.kind == TEAL_FACT_GLOBAL;
    }
}

static teal_value plain_value(teal_search *s, teal_shape shape)
{
    if (shape.type != 'b')
        return teal_number_value(teal_pick(s, 8));
    return shape.least ? some_name(s, shape.least) : number_as_bytes(s, teal_pick(s, 8));
}

void teal_invent(void *user, teal_fact *fact)
{
    teal_search *s = user;
    teal_shape shape = teal_shape_of(&fact->key);
    if (shape.may_be_absent)
        fact->is_present = !teal_one_in(s, shape.type ? 4 : 32);
    if (!shape.type || invent_field(s, fact))
        return;
    bool is_bytes = shape.type == 'b' || (shape.type == 'a' && teal_one_in(s, 2));
    teal_value value = teal_one_in(s, 6) ? teal_odd_value(s, is_bytes ? TEAL_BYTES : TEAL_UINT)
                                         : plain_value(s, shape);
    if (teal_fits(shape, value))
        fact->value = value;
}
