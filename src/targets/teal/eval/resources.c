/* Which accounts, assets and applications a call may reach, and how it names them. */
#include "targets/teal/eval/machine.h"

enum { FOREIGN_ADDRESS_VERSION = 7 };

/* The fields by which a transaction names resources of one kind. Each list ends with
 * TEAL_NO_FIELD, and starts with the array. */
static const teal_field_id account_fields[] = {
    TEAL_FIELD_TXN_ACCOUNTS,
    TEAL_FIELD_TXN_SENDER,
    TEAL_FIELD_TXN_RECEIVER,
    TEAL_FIELD_TXN_CLOSE_REMAINDER_TO,
    TEAL_FIELD_TXN_ASSET_SENDER,
    TEAL_FIELD_TXN_ASSET_RECEIVER,
    TEAL_FIELD_TXN_ASSET_CLOSE_TO,
    TEAL_FIELD_TXN_FREEZE_ASSET_ACCOUNT,
    TEAL_NO_FIELD,
};
static const teal_field_id asset_fields[] = {
    TEAL_FIELD_TXN_ASSETS,
    TEAL_FIELD_TXN_XFER_ASSET,
    TEAL_FIELD_TXN_CONFIG_ASSET,
    TEAL_FIELD_TXN_FREEZE_ASSET,
    TEAL_NO_FIELD,
};
static const teal_field_id application_fields[] = {
    TEAL_FIELD_TXN_APPLICATIONS,
    TEAL_FIELD_TXN_APPLICATION_ID,
    TEAL_NO_FIELD,
};

static bool lists(teal_machine *m, uint64_t offset, teal_field_id array, teal_value wanted)
{
    uint64_t count = teal_txn_fact(m, offset, teal_count_field(array), 0).number;
    for (uint64_t i = 0; i < count; i++) {
        if (teal_same_value(teal_txn_fact(m, offset, array, i), wanted))
            return true;
    }
    return false;
}

/* The transactions whose resources the program may use. */
static teal_group sharers(teal_machine *m)
{
    return m->program->version >= TEAL_SHARING_VERSION ? teal_group_of(m) : (teal_group){0, 1};
}

static bool group_names(teal_machine *m, const teal_field_id *fields, teal_value wanted)
{
    teal_group group = sharers(m);
    bool is_blank = teal_same_value(wanted, teal_blank_value(teal_shape_of_field(fields[0])));
    for (uint64_t i = 0; i < group.count; i++) {
        if (lists(m, group.first + i, fields[0], wanted))
            return true;
        for (const teal_field_id *field = fields + 1; *field != TEAL_NO_FIELD && !is_blank;
             field++) {
            if (teal_same_value(teal_txn_fact(m, group.first + i, *field, 0), wanted))
                return true;
        }
    }
    return false;
}

/* Fields that the program has not read stay blank, or they would seldom let anything fail. */
static bool is_named(teal_machine *m, const teal_field_id *fields, teal_value wanted)
{
    teal_inventor *invent = m->scenario->invent;
    m->scenario->invent = NULL;
    bool is_found = group_names(m, fields, wanted);
    m->scenario->invent = invent;
    return is_found;
}

static bool is_address_of_listed_application(teal_machine *m, teal_value address)
{
    teal_group group = sharers(m);
    for (uint64_t i = 0; m->program->version >= FOREIGN_ADDRESS_VERSION && i < group.count; i++) {
        uint64_t offset = group.first + i;
        uint64_t count = teal_txn_fact(m, offset, TEAL_FIELD_TXN_NUM_APPLICATIONS, 0).number;
        for (uint64_t n = 0; n < count; n++) {
            uint64_t id = teal_txn_fact(m, offset, TEAL_FIELD_TXN_APPLICATIONS, n).number;
            if (teal_same_value(teal_address_of(m, id), address))
                return true;
        }
    }
    return false;
}

static bool is_sender(teal_machine *m, teal_value address)
{
    return teal_same_value(address, teal_txn_fact(m, 0, TEAL_FIELD_TXN_SENDER, 0));
}

void teal_require_account(teal_machine *m, teal_value address)
{
    if (!teal_require_length(m, address, TEAL_ADDRESS_SIZE, TEAL_ADDRESS_SIZE,
                             "an address has 32 bytes") ||
        is_sender(m, address) || teal_same_value(address, teal_own_address(m)))
        return;
    teal_value access = teal_exists(
        m, (teal_key){.kind = TEAL_FACT_ACCOUNT_ACCESS, .account = teal_bytes_of(address)});
    if (!access.number && !is_named(m, account_fields, address) &&
        !is_address_of_listed_application(m, address))
        teal_require_true(m, access, "the account is not available");
}

static void require_access(teal_machine *m, teal_fact_kind kind, teal_value id)
{
    bool is_asset = kind == TEAL_FACT_ASSET_ACCESS;
    const char *reason =
        is_asset ? "the asset is not available" : "the application is not available";
    if (!teal_require(m, id.number >= TEAL_LOWEST_ID, reason, teal_hint_id(id)))
        return;
    teal_value access = teal_exists(m, (teal_key){.kind = kind, .id = id.number});
    if (!access.number && !is_named(m, is_asset ? asset_fields : application_fields, id))
        teal_require_true(m, access, reason);
}

void teal_require_asset(teal_machine *m, teal_value id)
{
    require_access(m, TEAL_FACT_ASSET_ACCESS, id);
}

uint64_t teal_application_key(teal_machine *m, uint64_t id)
{
    return id == teal_global(m, TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID).number ? 0 : id;
}

void teal_require_application(teal_machine *m, teal_value id)
{
    if (id.number == 0 || teal_application_key(m, id.number) != 0)
        require_access(m, TEAL_FACT_APP_ACCESS, id);
}

ph_bytes teal_resolve_account(teal_machine *m, teal_value reference, bool will_write)
{
    if (!reference.bytes)
        return teal_bytes_of(teal_own_field(m, TEAL_FIELD_TXN_ACCOUNTS, reference));
    teal_require_account(m, reference);
    if (will_write && m->program->version < TEAL_SHARING_VERSION && !is_sender(m, reference)) {
        teal_hint hint = {TEAL_HINT_VALUE, reference,
                          teal_txn_fact(m, 0, TEAL_FIELD_TXN_SENDER, 0)};
        teal_require(m, lists(m, 0, TEAL_FIELD_TXN_ACCOUNTS, reference),
                     "the account is not in the transaction's list", hint);
    }
    return teal_bytes_of(teal_has_stopped(m)
                             ? teal_blank_value(teal_shape_of_field(TEAL_FIELD_TXN_SENDER))
                             : reference);
}

static uint64_t resolve_id(teal_machine *m, teal_field_id array, teal_value reference,
                           bool is_place)
{
    bool is_modern = m->program->version >= TEAL_LOOPS_VERSION;
    teal_value id = reference;
    if (is_modern ? reference.number < TEAL_LOWEST_ID : is_place)
        id = teal_own_field(m, array, reference);
    else if (is_modern)
        (array == TEAL_FIELD_TXN_ASSETS ? teal_require_asset : teal_require_application)(m, id);
    teal_require_id(m, id);
    return id.number;
}

uint64_t teal_resolve_asset(teal_machine *m, teal_value reference, bool is_place)
{
    return resolve_id(m, TEAL_FIELD_TXN_ASSETS, reference, is_place);
}

uint64_t teal_resolve_application(teal_machine *m, teal_value reference, bool is_place)
{
    if (reference.number == 0)
        return 0;
    return teal_application_key(m, resolve_id(m, TEAL_FIELD_TXN_APPLICATIONS, reference, is_place));
}

bool teal_require_not_clearing(teal_machine *m)
{
    teal_value action = teal_txn_fact(m, 0, TEAL_FIELD_TXN_ON_COMPLETION, 0);
    return teal_require(m, action.number != TEAL_ACTION_CLEAR_STATE,
                        "a ClearState call cannot do this",
                        teal_hint_number(action, TEAL_ACTION_NO_OP));
}
