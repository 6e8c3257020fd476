#include "targets/teal/eval/facts.h"

#include "base/bytes.h"
#include "targets/teal/hashes.h"
#include "targets/teal/transaction_names.h"

static uint64_t hash_key(const teal_key *key)
{
    uint64_t hash = ph_hash(ph_hash((uint64_t)key->kind << 32 | key->field, key->id), key->index);
    hash = ph_hash_bytes(hash, key->account.data, key->account.size);
    return ph_hash_bytes(hash, key->name.data, key->name.size);
}

teal_fact *teal_find_fact(const teal_fact_set *facts, const teal_key *key)
{
    if (facts->list.count == 0)
        return NULL;
    uint64_t hash = hash_key(key);
    PH_EACH_MATCH (slot, &facts->table, hash) {
        teal_fact *fact = slot->item;
        const teal_key *known = &fact->key;
        if (known->kind == key->kind && known->field == key->field && known->id == key->id &&
            known->index == key->index && teal_same_bytes(known->account, key->account) &&
            teal_same_bytes(known->name, key->name))
            return fact;
    }
    return NULL;
}

teal_fact *teal_add_fact(teal_fact_set *facts, const teal_key *key)
{
    teal_fact *fact = PH_NEW(facts->arena, teal_fact);
    fact->key = *key;
    fact->key.account = teal_copy_bytes(facts->arena, key->account);
    fact->key.name = teal_copy_bytes(facts->arena, key->name);
    fact->order = facts->list.count;
    PH_PUSH(facts->arena->context, facts->list, fact);
    ph_table_add(facts->arena->context, &facts->table, hash_key(key), fact);
    return fact;
}

teal_fact *teal_set_fact(teal_fact_set *facts, const teal_key *key, teal_value value)
{
    teal_fact *fact = teal_find_fact(facts, key);
    if (!fact)
        fact = teal_add_fact(facts, key);
    fact->is_present = true;
    fact->value = teal_number_value(value.number);
    if (value.bytes)
        fact->value.bytes = teal_copy_bytes(facts->arena, teal_bytes_of(value)).data;
    return fact;
}

void teal_clear_facts(teal_fact_set *facts)
{
    if (facts->list.count)
        ph_table_release(facts->arena->context, &facts->table);
    facts->list.count = 0;
}

void teal_application_address(uint64_t id, uint8_t out[TEAL_ADDRESS_SIZE])
{
    uint8_t number[8];
    teal_store_number(number, sizeof number, id);
    teal_sha512_256("appID", (ph_bytes){number, sizeof number}, out);
}

/* The protocol's bounds on numbers and lengths, where a field's type does not imply them. */
static const uint32_t ceilings[TEAL_FIELD_COUNT] = {
    [TEAL_FIELD_TXN_TYPE_ENUM] = TEAL_TYPE_COUNT - 1,
    [TEAL_FIELD_TXN_ON_COMPLETION] = TEAL_ACTION_COUNT - 1,
    [TEAL_FIELD_TXN_GROUP_INDEX] = TEAL_GROUP_LIMIT - 1,
    [TEAL_FIELD_TXN_NUM_APP_ARGS] = 16,
    [TEAL_FIELD_TXN_NUM_ACCOUNTS] = 8,
    [TEAL_FIELD_TXN_NUM_ASSETS] = 8,
    [TEAL_FIELD_TXN_NUM_APPLICATIONS] = 8,
    [TEAL_FIELD_TXN_NUM_LOGS] = TEAL_LOG_LIMIT,
    [TEAL_FIELD_TXN_LOGS] = TEAL_LOG_SIZE_LIMIT,
    [TEAL_FIELD_TXN_APPROVAL_PROGRAM] = TEAL_PROGRAM_LIMIT,
    [TEAL_FIELD_TXN_CLEAR_STATE_PROGRAM] = TEAL_PROGRAM_LIMIT,
    [TEAL_FIELD_TXN_CONFIG_ASSET_DECIMALS] = 19,
    [TEAL_FIELD_TXN_CONFIG_ASSET_UNIT_NAME] = 8,
    [TEAL_FIELD_TXN_CONFIG_ASSET_NAME] = 32,
    [TEAL_FIELD_TXN_CONFIG_ASSET_URL] = 96,
    [TEAL_FIELD_TXN_GLOBAL_NUM_UINT] = 64,
    [TEAL_FIELD_TXN_GLOBAL_NUM_BYTE_SLICE] = 64,
    [TEAL_FIELD_TXN_LOCAL_NUM_UINT] = 16,
    [TEAL_FIELD_TXN_LOCAL_NUM_BYTE_SLICE] = 16,
    [TEAL_FIELD_TXN_EXTRA_PROGRAM_PAGES] = 7,
    [TEAL_FIELD_GLOBAL_GROUP_SIZE] = TEAL_GROUP_LIMIT,
    [TEAL_FIELD_ASSET_DECIMALS] = 19,
    [TEAL_FIELD_ASSET_UNIT_NAME] = 8,
    [TEAL_FIELD_ASSET_NAME] = 32,
    [TEAL_FIELD_ASSET_URL] = 96,
    [TEAL_FIELD_APP_APPROVAL_PROGRAM] = TEAL_PROGRAM_LIMIT,
    [TEAL_FIELD_APP_CLEAR_STATE_PROGRAM] = TEAL_PROGRAM_LIMIT,
    [TEAL_FIELD_APP_GLOBAL_NUM_UINT] = 64,
    [TEAL_FIELD_APP_GLOBAL_NUM_BYTE_SLICE] = 64,
    [TEAL_FIELD_APP_LOCAL_NUM_UINT] = 16,
    [TEAL_FIELD_APP_LOCAL_NUM_BYTE_SLICE] = 16,
    [TEAL_FIELD_APP_EXTRA_PROGRAM_PAGES] = 7,
};

teal_shape teal_shape_of_field(teal_field_id field)
{
    if (field == TEAL_NO_FIELD)
        return (teal_shape){.may_be_absent = true};
    const teal_field *about = &teal_fields[field];
    uint64_t ceiling = ceilings[field];
    if (about->type == 'b' && about->length)
        return (teal_shape){'b', false, about->length, about->length};
    if (about->type == 'b')
        return (teal_shape){'b', false, 0, ceiling ? ceiling : TEAL_STRING_LIMIT};
    teal_shape shape = {'i', false, 0, about->type == 't' ? 1 : ceiling ? ceiling : UINT64_MAX};
    if (field == TEAL_FIELD_GLOBAL_GROUP_SIZE)
        shape.least = 1;
    if (field == TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID)
        shape.least = TEAL_LOWEST_ID;
    return shape;
}

teal_shape teal_shape_of(const teal_key *key)
{
    static const teal_shape templates[] = {
        [TEAL_UINT_TEMPLATE] = {'i', false, 0, UINT64_MAX},
        [TEAL_BYTES_TEMPLATE] = {'b', false, 0, TEAL_STRING_LIMIT},
        [TEAL_ADDRESS_TEMPLATE] = {'b', false, TEAL_ADDRESS_SIZE, TEAL_ADDRESS_SIZE},
    };
    switch (key->kind) {
    case TEAL_FACT_SCRATCH: return (teal_shape){'a', false, 0, TEAL_STRING_LIMIT};
    case TEAL_FACT_ARGUMENT: return (teal_shape){'b', false, 0, TEAL_STRING_LIMIT};
    case TEAL_FACT_ARGUMENT_COUNT: return (teal_shape){'i', false, 0, UINT8_MAX};
    case TEAL_FACT_ONLINE_STAKE: return (teal_shape){'i', false, 0, UINT64_MAX};
    case TEAL_FACT_GLOBAL_STATE:
    case TEAL_FACT_LOCAL_STATE:
        return (teal_shape){'a', true, 0, TEAL_STATE_LIMIT - key->name.size};
    case TEAL_FACT_BOX: return (teal_shape){'b', true, 0, TEAL_BOX_LIMIT};
    case TEAL_FACT_TEMPLATE: return templates[key->index];
    case TEAL_FACT_OPT_IN:
    case TEAL_FACT_ACCOUNT_ACCESS:
    case TEAL_FACT_ASSET_ACCESS:
    case TEAL_FACT_APP_ACCESS:
    case TEAL_FACT_BOX_ACCESS: return (teal_shape){.may_be_absent = true};
    default: return teal_shape_of_field(key->field);
    }
}

bool teal_fits(teal_shape shape, teal_value value)
{
    if (shape.type == 'a' && !value.bytes)
        return true;
    return shape.type && teal_has_type(value, shape.type) && value.number >= shape.least &&
           value.number <= shape.most;
}

teal_value teal_blank_value(teal_shape shape)
{
    static const uint8_t zeros[TEAL_LONG_HASH_SIZE];
    return shape.type == 'b' ? teal_bytes_value(zeros, shape.least)
                             : teal_number_value(shape.least);
}

enum { DEFAULT_ROUND = 1000, FIRST_CREATED_ID = 5001 };

static const uint64_t default_numbers[TEAL_FIELD_COUNT] = {
    [TEAL_FIELD_TXN_FEE] = TEAL_MIN_FEE,
    [TEAL_FIELD_TXN_FIRST_VALID] = DEFAULT_ROUND,
    [TEAL_FIELD_TXN_LAST_VALID] = DEFAULT_ROUND + 10,
    [TEAL_FIELD_TXN_TYPE_ENUM] = TEAL_TYPE_CALL,
    [TEAL_FIELD_GLOBAL_MIN_TXN_FEE] = TEAL_MIN_FEE,
    [TEAL_FIELD_GLOBAL_MIN_BALANCE] = TEAL_MIN_BALANCE_STEP,
    [TEAL_FIELD_GLOBAL_MAX_TXN_LIFE] = 1000,
    [TEAL_FIELD_GLOBAL_LOGIC_SIG_VERSION] = TEAL_NEWEST_VERSION,
    [TEAL_FIELD_GLOBAL_ROUND] = DEFAULT_ROUND,
    [TEAL_FIELD_GLOBAL_LATEST_TIMESTAMP] = 1700000000,
    [TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID] = TEAL_DEFAULT_APPLICATION,
    [TEAL_FIELD_GLOBAL_ASSET_CREATE_MIN_BALANCE] = TEAL_MIN_BALANCE_STEP,
    [TEAL_FIELD_GLOBAL_ASSET_OPT_IN_MIN_BALANCE] = TEAL_MIN_BALANCE_STEP,
    [TEAL_FIELD_GLOBAL_PAYOUTS_ENABLED] = 1,
    [TEAL_FIELD_GLOBAL_PAYOUTS_GO_ONLINE_FEE] = 2000000,
    [TEAL_FIELD_GLOBAL_PAYOUTS_PERCENT] = 50,
    [TEAL_FIELD_GLOBAL_PAYOUTS_MIN_BALANCE] = 30000000000,
    [TEAL_FIELD_GLOBAL_PAYOUTS_MAX_BALANCE] = 70000000000000,
    [TEAL_FIELD_ACCOUNT_MIN_BALANCE] = TEAL_MIN_BALANCE_STEP,
    [TEAL_FIELD_APP_GLOBAL_NUM_UINT] = 64,
    [TEAL_FIELD_APP_GLOBAL_NUM_BYTE_SLICE] = 64,
    [TEAL_FIELD_APP_LOCAL_NUM_UINT] = 16,
    [TEAL_FIELD_APP_LOCAL_NUM_BYTE_SLICE] = 16,
};

static teal_value default_value(const teal_key *key, teal_shape shape)
{
    static const char sender[TEAL_ADDRESS_SIZE] = "sender", creator[TEAL_ADDRESS_SIZE] = "creator";
    teal_field_id field = key->field;
    if (key->kind == TEAL_FACT_TXN && field == TEAL_FIELD_TXN_SENDER)
        return teal_bytes_value(sender, sizeof sender);
    if (field == TEAL_FIELD_APP_CREATOR || field == TEAL_FIELD_ASSET_CREATOR)
        return teal_bytes_value(creator, sizeof creator);
    if (field == TEAL_FIELD_TXN_APPLICATION_ID && key->id == 0)
        return teal_number_value(TEAL_DEFAULT_APPLICATION);
    if (key->kind == TEAL_FACT_INNER && (field == TEAL_FIELD_TXN_CREATED_ASSET_ID ||
                                         field == TEAL_FIELD_TXN_CREATED_APPLICATION_ID))
        return teal_number_value(FIRST_CREATED_ID + key->id);
    if (field != TEAL_NO_FIELD && default_numbers[field])
        return teal_number_value(default_numbers[field]);
    return teal_blank_value(shape);
}

teal_fact *teal_learn(teal_scenario *scenario, const teal_key *key)
{
    teal_fact *fact = teal_find_fact(&scenario->facts, key);
    if (!fact) {
        teal_shape shape = teal_shape_of(key);
        fact = teal_add_fact(&scenario->facts, key);
        fact->is_present = !shape.may_be_absent;
        fact->value = default_value(key, shape);
        if (scenario->invent)
            scenario->invent(scenario->user, fact);
    }
    fact->last_use = scenario->clock;
    return fact;
}
