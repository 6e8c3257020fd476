/* What inner transactions do to the ledger. Applications that they call are not run. */
#include "targets/teal/eval/machine.h"

enum { CREATED_ARE_AVAILABLE_VERSION = 6 };

#define FIELD(inner, name) ((inner)->fields[TEAL_FIELD_TXN_##name])

static bool is_blank(teal_value address)
{
    return teal_same_value(address, teal_blank_value(teal_shape_of_field(TEAL_FIELD_TXN_SENDER)));
}

static teal_key balance_key(teal_value account)
{
    return teal_account_key(teal_bytes_of(account), TEAL_FIELD_ACCOUNT_BALANCE);
}

static teal_key holding_key(teal_value account, uint64_t asset, teal_field_id field)
{
    return (teal_key){
        .kind = TEAL_FACT_HOLDING, .field = field, .id = asset, .account = teal_bytes_of(account)};
}

static void withdraw(teal_machine *m, teal_key key, teal_value amount)
{
    teal_value balance = teal_get(m, key);
    bool blames_amount = amount.source && (!balance.source || amount.number > UINT64_MAX / 4);
    teal_hint hint = blames_amount ? teal_hint_number(amount, balance.number / 2)
                                   : teal_hint_number(balance, balance.number + 2 * amount.number);
    if (teal_require(m, amount.number <= balance.number, "the balance is too low", hint))
        teal_adjust(m, key, 0, amount.number);
}

static void move(teal_machine *m, teal_key from, teal_key to, teal_value amount)
{
    withdraw(m, from, amount);
    teal_adjust(m, to, amount.number, 0);
}

static void pay(teal_machine *m, const teal_inner *inner)
{
    teal_key sender = balance_key(FIELD(inner, SENDER));
    move(m, sender, balance_key(FIELD(inner, RECEIVER)), FIELD(inner, AMOUNT));
    if (!is_blank(FIELD(inner, CLOSE_REMAINDER_TO)))
        move(m, sender, balance_key(FIELD(inner, CLOSE_REMAINDER_TO)), teal_get(m, sender));
}

static void count_holding(teal_machine *m, teal_value account, uint64_t more, uint64_t less)
{
    ph_bytes address = teal_bytes_of(account);
    teal_adjust(m, teal_account_key(address, TEAL_FIELD_ACCOUNT_TOTAL_ASSETS), more, less);
    teal_adjust(m, teal_account_key(address, TEAL_FIELD_ACCOUNT_MIN_BALANCE),
                more * TEAL_MIN_BALANCE_STEP, less * TEAL_MIN_BALANCE_STEP);
}

static void open_holding(teal_machine *m, teal_value account, uint64_t asset, teal_value balance,
                         teal_value is_frozen)
{
    teal_put(m, holding_key(account, asset, TEAL_NO_FIELD), teal_number_value(0));
    teal_put(m, holding_key(account, asset, TEAL_FIELD_HOLDING_BALANCE), balance);
    teal_put(m, holding_key(account, asset, TEAL_FIELD_HOLDING_FROZEN), is_frozen);
    count_holding(m, account, 1, 0);
}

static void require_holding(teal_machine *m, teal_value account, uint64_t asset)
{
    teal_require_true(m, teal_exists(m, holding_key(account, asset, TEAL_NO_FIELD)),
                      "the account has not opted in to the asset");
}

static void move_asset(teal_machine *m, uint64_t asset, teal_value from, teal_value to,
                       teal_value amount)
{
    if (amount.number == 0)
        return;
    require_holding(m, from, asset);
    require_holding(m, to, asset);
    move(m, holding_key(from, asset, TEAL_FIELD_HOLDING_BALANCE),
         holding_key(to, asset, TEAL_FIELD_HOLDING_BALANCE), amount);
}

static teal_key asset_key(uint64_t asset, teal_field_id field)
{
    return (teal_key){.kind = TEAL_FACT_ASSET, .field = field, .id = asset};
}

static void require_asset_exists(teal_machine *m, uint64_t asset)
{
    teal_require_true(m, teal_exists(m, asset_key(asset, TEAL_NO_FIELD)),
                      "the asset does not exist");
}

static void transfer_asset(teal_machine *m, const teal_inner *inner)
{
    uint64_t asset = FIELD(inner, XFER_ASSET).number;
    bool is_clawback = !is_blank(FIELD(inner, ASSET_SENDER));
    teal_value from = is_clawback ? FIELD(inner, ASSET_SENDER) : FIELD(inner, SENDER);
    teal_value to = FIELD(inner, ASSET_RECEIVER), amount = FIELD(inner, ASSET_AMOUNT);
    if (!is_clawback && amount.number == 0 && teal_same_value(from, to) &&
        !teal_exists(m, holding_key(to, asset, TEAL_NO_FIELD)).number) {
        require_asset_exists(m, asset);
        open_holding(m, to, asset, amount,
                     teal_get(m, asset_key(asset, TEAL_FIELD_ASSET_DEFAULT_FROZEN)));
    }
    move_asset(m, asset, from, to, amount);
    if (is_blank(FIELD(inner, ASSET_CLOSE_TO)))
        return;
    require_holding(m, from, asset);
    move_asset(m, asset, from, FIELD(inner, ASSET_CLOSE_TO),
               teal_get(m, holding_key(from, asset, TEAL_FIELD_HOLDING_BALANCE)));
    teal_delete(m, holding_key(from, asset, TEAL_NO_FIELD));
    count_holding(m, from, 0, 1);
}

/* Gives the new thing the scenario's id, and makes it exist. */
static teal_key create(teal_machine *m, teal_inner *inner, teal_field_id effect)
{
    bool is_asset = effect == TEAL_FIELD_TXN_CREATED_ASSET_ID;
    teal_value id =
        teal_get(m, (teal_key){.kind = TEAL_FACT_INNER, .field = effect, .id = inner->number});
    teal_require_id(m, id);
    inner->fields[effect] = id;
    teal_key key = {.kind = is_asset ? TEAL_FACT_ASSET : TEAL_FACT_APP,
                    .field = TEAL_NO_FIELD,
                    .id = id.number};
    teal_put(m, key, teal_number_value(0));
    key.field = is_asset ? TEAL_FIELD_ASSET_CREATOR : TEAL_FIELD_APP_CREATOR;
    teal_put(m, key, FIELD(inner, SENDER));
    if (m->program->version >= CREATED_ARE_AVAILABLE_VERSION)
        teal_put(m,
                 (teal_key){.kind = is_asset ? TEAL_FACT_ASSET_ACCESS : TEAL_FACT_APP_ACCESS,
                            .id = id.number},
                 teal_number_value(0));
    return key;
}

/* An asset's parameters are in the same order as the fields that configure them. */
static teal_value setting_for(const teal_inner *inner, teal_field_id parameter)
{
    return inner->fields[TEAL_FIELD_TXN_CONFIG_ASSET_TOTAL + parameter - TEAL_FIELD_ASSET_TOTAL];
}

static void configure_asset(teal_machine *m, teal_inner *inner)
{
    uint64_t asset = FIELD(inner, CONFIG_ASSET).number;
    bool is_new = asset == 0, has_settings = false;
    if (is_new) {
        asset = create(m, inner, TEAL_FIELD_TXN_CREATED_ASSET_ID).id;
        open_holding(m, FIELD(inner, SENDER), asset, FIELD(inner, CONFIG_ASSET_TOTAL),
                     teal_number_value(0));
    }
    require_asset_exists(m, asset);
    for (teal_field_id field = TEAL_FIELD_ASSET_TOTAL; field <= TEAL_FIELD_ASSET_CLAWBACK;
         field++) {
        teal_value setting = setting_for(inner, field);
        has_settings |= !teal_same_value(setting, teal_blank_value(teal_shape_of_field(field)));
        /* A role that has been given up stays so. */
        if (is_new ||
            (field >= TEAL_FIELD_ASSET_MANAGER && !is_blank(teal_get(m, asset_key(asset, field)))))
            teal_put(m, asset_key(asset, field), setting);
    }
    if (!is_new && !has_settings)
        teal_delete(m, asset_key(asset, TEAL_NO_FIELD));
}

static void freeze_asset(teal_machine *m, const teal_inner *inner)
{
    teal_value account = FIELD(inner, FREEZE_ASSET_ACCOUNT);
    uint64_t asset = FIELD(inner, FREEZE_ASSET).number;
    require_holding(m, account, asset);
    teal_put(m, holding_key(account, asset, TEAL_FIELD_HOLDING_FROZEN),
             FIELD(inner, FREEZE_ASSET_FROZEN));
}

static void call(teal_machine *m, teal_inner *inner)
{
    teal_value id = FIELD(inner, APPLICATION_ID);
    m->budget += TEAL_CALL_BUDGET;
    if (id.number) {
        teal_require(m, teal_application_key(m, id.number) != 0,
                     "an application cannot call itself", teal_hint_number(id, id.number + 1));
        return;
    }
    teal_key key = create(m, inner, TEAL_FIELD_TXN_CREATED_APPLICATION_ID);
    teal_put(m,
             (teal_key){.kind = TEAL_FACT_ACCOUNT_ACCESS,
                        .account = teal_bytes_of(teal_address_of(m, key.id))},
             teal_number_value(0));
    key.field = TEAL_FIELD_APP_APPROVAL_PROGRAM;
    teal_put(m, key, FIELD(inner, APPROVAL_PROGRAM));
    key.field = TEAL_FIELD_APP_CLEAR_STATE_PROGRAM;
    teal_put(m, key, FIELD(inner, CLEAR_STATE_PROGRAM));
}

static void require_authority(teal_machine *m, teal_value sender)
{
    teal_value own = teal_own_address(m);
    teal_value delegate =
        teal_get(m, teal_account_key(teal_bytes_of(sender), TEAL_FIELD_ACCOUNT_AUTH_ADDR));
    teal_require(m, teal_same_value(is_blank(delegate) ? sender : delegate, own),
                 "the application cannot send for this account",
                 (teal_hint){TEAL_HINT_VALUE, delegate, own});
}

void teal_apply_inner(teal_machine *m, teal_inner *inner)
{
    teal_value sender = FIELD(inner, SENDER), new_key = FIELD(inner, REKEY_TO);
    require_authority(m, sender);
    withdraw(m, balance_key(sender), FIELD(inner, FEE));
    switch (FIELD(inner, TYPE_ENUM).number) {
    case TEAL_TYPE_PAYMENT: pay(m, inner); break;
    case TEAL_TYPE_ASSET_TRANSFER: transfer_asset(m, inner); break;
    case TEAL_TYPE_ASSET_CONFIG: configure_asset(m, inner); break;
    case TEAL_TYPE_ASSET_FREEZE: freeze_asset(m, inner); break;
    case TEAL_TYPE_CALL: call(m, inner); break;
    case TEAL_TYPE_KEY_REGISTRATION: break;
    default: teal_reject(m, "the inner transaction has no type");
    }
    if (!is_blank(new_key))
        teal_put(m, teal_account_key(teal_bytes_of(sender), TEAL_FIELD_ACCOUNT_AUTH_ADDR),
                 teal_same_value(new_key, sender)
                     ? teal_blank_value(teal_shape_of_field(TEAL_FIELD_TXN_REKEY_TO))
                     : new_key);
}
