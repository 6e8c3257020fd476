/* Global and local state, logs, and the parameters of accounts, assets and applications. */
#include "targets/teal/eval/machine.h"

void teal_log(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    (void)results;
    if (m->outcome.log_count == TEAL_LOG_LIMIT)
        teal_reject(m, "there are more than 32 logs");
    else if (teal_require_length(m, arguments[0], 0, TEAL_LOG_SIZE_LIMIT - m->log_size,
                                 "the logs have more than 1024 bytes")) {
        m->log_size += arguments[0].number;
        m->outcome.logs[m->outcome.log_count++] = arguments[0];
    }
}

static teal_value is_opted_in(teal_machine *m, ph_bytes account, uint64_t application)
{
    /* Opting in takes effect before the program runs. */
    if (application == 0 &&
        teal_txn_fact(m, 0, TEAL_FIELD_TXN_ON_COMPLETION, 0).number == TEAL_ACTION_OPT_IN &&
        teal_same_bytes(account, teal_bytes_of(teal_txn_fact(m, 0, TEAL_FIELD_TXN_SENDER, 0))))
        return teal_number_value(1);
    return teal_exists(m,
                       (teal_key){.kind = TEAL_FACT_OPT_IN, .id = application, .account = account});
}

static teal_value application_exists(teal_machine *m, uint64_t id)
{
    if (id == 0)
        return teal_number_value(1);
    return teal_exists(m, (teal_key){.kind = TEAL_FACT_APP, .field = TEAL_NO_FIELD, .id = id});
}

static bool is_in_store(const teal_key *entry, const teal_key *store)
{
    return entry->kind == store->kind && entry->id == 0 &&
           teal_same_bytes(entry->account, store->account);
}

/* How many entries of the value's type the key's store has. Invented ones do not count, since how
 * many there are depends on what has been read. */
static uint64_t *entry_count(teal_machine *m, const teal_key *key, teal_value value)
{
    teal_key store = {.kind = key->kind, .index = value.bytes != NULL, .account = key->account};
    teal_fact *count = teal_find_fact(&m->entry_counts, &store);
    if (count)
        return &count->value.number;
    count = teal_add_fact(&m->entry_counts, &store);
    const teal_fact_set *facts = &m->scenario->facts;
    for (uint32_t i = 0; i < facts->list.count && facts->list.items[i]->is_given; i++) {
        const teal_fact *fact = facts->list.items[i];
        count->value.number +=
            is_in_store(&fact->key, &store) && teal_same_type(fact->value, value);
    }
    return &count->value.number;
}

static void delete_state(teal_machine *m, teal_key key)
{
    const teal_fact *write = teal_find_fact(&m->outcome.writes, &key);
    const teal_fact *old = write ? write : teal_find_fact(&m->scenario->facts, &key);
    if (old && old->is_present && (write || old->is_given))
        --*entry_count(m, &key, old->value);
    teal_delete(m, key);
}

static void put_state(teal_machine *m, teal_key key, teal_value name, teal_value value)
{
    if (!teal_require_length(m, name, 0, TEAL_KEY_LIMIT, "a key has 64 bytes at most"))
        return;
    if (value.bytes)
        teal_require_length(m, value, 0, TEAL_STATE_LIMIT - name.number,
                            "a key and its value have 128 bytes at most");
    delete_state(m, key);
    teal_put(m, key, value);

    uint64_t count = ++*entry_count(m, &key, value);
    teal_field_id field = key.kind == TEAL_FACT_GLOBAL_STATE ? TEAL_FIELD_APP_GLOBAL_NUM_UINT
                                                             : TEAL_FIELD_APP_LOCAL_NUM_UINT;
    teal_value room =
        teal_get(m, (teal_key){.kind = TEAL_FACT_APP, .field = field + (value.bytes != NULL)});
    teal_require(m, count <= room.number, "the schema is full", teal_hint_number(room, count));
}

void teal_access_state(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    teal_op op = m->instruction->op;
    const teal_opcode *opcode = &teal_opcodes[op];
    bool is_global = (opcode->reads | opcode->writes) & TEAL_STATE_GLOBALS;
    teal_key key = {.kind = is_global ? TEAL_FACT_GLOBAL_STATE : TEAL_FACT_LOCAL_STATE};
    if (!is_global)
        key.account = teal_resolve_account(m, *arguments++, opcode->writes != 0);
    if (op == TEAL_APP_OPTED_IN || opcode->result_count == 2)
        key.id = teal_resolve_application(m, *arguments++, is_global);
    teal_value has_store =
        is_global ? application_exists(m, key.id) : is_opted_in(m, key.account, key.id);
    if (op == TEAL_APP_OPTED_IN) {
        results[0] = has_store;
        return;
    }
    if (!teal_require_true(m, has_store,
                           is_global ? "the application does not exist"
                                     : "the account has not opted in"))
        return;
    key.name = teal_bytes_of(arguments[0]);
    if (op == TEAL_APP_GLOBAL_PUT || op == TEAL_APP_LOCAL_PUT) {
        put_state(m, key, arguments[0], arguments[1]);
    } else if (key.name.size > TEAL_KEY_LIMIT) {
        /* Nothing can be there. */
    } else if (opcode->writes) {
        delete_state(m, key);
    } else {
        results[0] = teal_get(m, key);
        if (opcode->result_count == 2)
            results[1] = teal_exists(m, key);
    }
}

/* The field and 1 if the thing exists, and otherwise 0 and 0. */
static void look_up(teal_machine *m, teal_key key, teal_value *results)
{
    teal_key whole = key;
    whole.field = TEAL_NO_FIELD;
    results[1] = key.kind == TEAL_FACT_APP ? application_exists(m, key.id) : teal_exists(m, whole);
    if (!results[1].number)
        return;
    if (key.field == TEAL_FIELD_APP_ADDRESS)
        results[0] = key.id ? teal_address_of(m, key.id) : teal_own_address(m);
    else
        results[0] = teal_get(m, key);
}

/* The second result says whether its balance is above 0. */
static void look_up_account(teal_machine *m, teal_value reference, teal_field_id field,
                            teal_field_id balance_field, teal_value *results)
{
    ph_bytes account = teal_resolve_account(m, reference, false);
    results[0] = teal_get(m, teal_account_key(account, field));
    if (balance_field == TEAL_NO_FIELD)
        return;
    teal_value balance = teal_get(m, teal_account_key(account, balance_field));
    teal_trace_step step = {.kind = TEAL_STEP_COMPUTED, .op = TEAL_GT, .arguments = {balance}};
    results[1] = teal_derive(m, step, teal_number_value(balance.number > 0));
}

void teal_read_parameter(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    teal_key key = {.kind = TEAL_FACT_APP, .field = teal_field_of(m->instruction)};
    switch (m->instruction->op) {
    case TEAL_BALANCE:
        look_up_account(m, arguments[0], TEAL_FIELD_ACCOUNT_BALANCE, TEAL_NO_FIELD, results);
        break;
    case TEAL_MIN_BALANCE:
        look_up_account(m, arguments[0], TEAL_FIELD_ACCOUNT_MIN_BALANCE, TEAL_NO_FIELD, results);
        break;
    case TEAL_ACCT_PARAMS_GET:
        look_up_account(m, arguments[0], key.field, TEAL_FIELD_ACCOUNT_BALANCE, results);
        break;
    case TEAL_VOTER_PARAMS_GET:
        look_up_account(m, arguments[0], key.field, TEAL_FIELD_VOTER_BALANCE, results);
        break;
    case TEAL_ASSET_HOLDING_GET:
        key.kind = TEAL_FACT_HOLDING;
        key.account = teal_resolve_account(m, arguments[0], false);
        key.id = teal_resolve_asset(m, arguments[1], false);
        look_up(m, key, results);
        break;
    case TEAL_ASSET_PARAMS_GET:
        key.kind = TEAL_FACT_ASSET;
        key.id = teal_resolve_asset(m, arguments[0], true);
        look_up(m, key, results);
        break;
    case TEAL_APP_PARAMS_GET:
        key.id = teal_resolve_application(m, arguments[0], true);
        look_up(m, key, results);
        break;
    case TEAL_APP_PARAMS_SET: teal_put(m, key, teal_number_value(arguments[0].number != 0)); break;
    default: results[0] = teal_get(m, (teal_key){.kind = TEAL_FACT_ONLINE_STAKE});
    }
}
