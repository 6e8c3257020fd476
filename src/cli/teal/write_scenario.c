/* Facts and outcomes to JSON. What a run changes has the shape of a scenario. */
#include "base/bytes.h"
#include "cli/teal/scenario.h"
#include "targets/teal/transaction_names.h"

#include <inttypes.h>

typedef struct {
    ph_context *context;
    teal_scenario *scenario;
    json_t *root;
    /* The running transaction's place, and its application. */
    uint64_t index, application;
    bool lacks_memory;
    ph_text text;
} writer;

/* These three return what lasts until the next of them is called. */

static const char *spell_number(writer *w, const char *prefix, uint64_t number)
{
    w->text.count = 0;
    ph_append(w->context, &w->text, "%s%" PRIu64, prefix, number);
    return w->text.items;
}

static bool is_plain_text(ph_bytes bytes)
{
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t character = teal_byte_at(bytes, i);
        if (character < ' ' || character > '~' || character == ':')
            return false;
    }
    return !teal_starts_with(bytes, "0x");
}

static const char *spell_bytes(writer *w, ph_bytes bytes)
{
    bool is_text = is_plain_text(bytes);
    w->text.count = 0;
    ph_append(w->context, &w->text, "%s", is_text ? "" : "0x");
    if (is_text)
        ph_append_bytes(w->context, &w->text, bytes.data, bytes.size);
    else
        teal_append_hex(w->context, &w->text, bytes);
    return w->text.items;
}

static const char *spell_address(writer *w, ph_bytes address)
{
    uint8_t own[TEAL_ADDRESS_SIZE];
    teal_application_address(w->application, own);
    if (teal_same_bytes(address, (ph_bytes){own, sizeof own}))
        return "app";
    ph_bytes name = address;
    while (name.size > 0 && teal_byte_at(name, name.size - 1) == 0)
        name.size--;
    if (name.size > 0 && is_plain_text(name) && !teal_same_bytes(name, teal_text_bytes("app")))
        return spell_bytes(w, name);
    char text[TEAL_ADDRESS_LENGTH + 1];
    teal_encode_address(address.data, text);
    return spell_bytes(w, teal_text_bytes(text));
}

static json_t *value_json(writer *w, teal_value value, teal_field_id field)
{
    if (field == TEAL_FIELD_TXN_TYPE_ENUM)
        return json_string(teal_type_names[value.number].brief);
    if (field == TEAL_FIELD_TXN_ON_COMPLETION)
        return json_string(teal_action_names[value.number]);
    if (value.bytes && field != TEAL_NO_FIELD && teal_fields[field].length == TEAL_ADDRESS_SIZE)
        return json_string(spell_address(w, teal_bytes_of(value)));
    if (value.bytes)
        return json_string(spell_bytes(w, teal_bytes_of(value)));
    if (value.number > INT64_MAX)
        return json_string(spell_number(w, "int:", value.number));
    return json_integer((json_int_t)value.number);
}

static const char *name_of(teal_field_id field)
{
    return teal_fields[field == TEAL_FIELD_TXN_TYPE_ENUM ? TEAL_FIELD_TXN_TYPE : field].name;
}

static void set(writer *w, json_t *object, const char *name, json_t *value)
{
    if (json_is_null(object))
        json_decref(value);
    else
        w->lacks_memory |= json_object_set_new(object, name, value) != 0;
}

/* The name is copied first, since making the value may overwrite it. */
static void set_value(writer *w, json_t *object, const char *name, const teal_fact *fact,
                      teal_field_id field)
{
    name = teal_copy_string(w->scenario->facts.arena, name, strlen(name));
    set(w, object, name, fact->is_present ? value_json(w, fact->value, field) : json_null());
}

static json_t *member(writer *w, json_t *object, const char *name, json_t *(*make)(void))
{
    if (!json_object_get(object, name))
        set(w, object, name, make());
    return json_is_null(object) ? object : json_object_get(object, name);
}

static json_t *child(writer *w, json_t *object, const char *name)
{
    return member(w, object, name, json_object);
}

static json_t *numbered_child(writer *w, json_t *object, const char *section, uint64_t id)
{
    object = child(w, object, section);
    return child(w, object, spell_number(w, "", id));
}

static void append(writer *w, json_t *array, json_t *item)
{
    w->lacks_memory |= json_array_append_new(array, item) != 0;
}

static json_t *element(writer *w, const char *section, uint64_t index)
{
    json_t *array = member(w, w->root, section, json_array);
    while (!w->lacks_memory && json_array_size(array) <= index)
        append(w, array, json_object());
    return json_array_get(array, index);
}

/* Writes a whole list for the fact that counts it. */
static void write_list(writer *w, json_t *object, const char *name, teal_key key, uint64_t count)
{
    json_t *list = member(w, object, name, json_array);
    for (key.index = 0; key.index < count; key.index++)
        append(w, list,
               value_json(w, teal_learn(w->scenario, &key)->value,
                          key.kind == TEAL_FACT_ARGUMENT ? TEAL_NO_FIELD : key.field));
}

static void write_transaction_field(writer *w, json_t *transaction, const teal_fact *fact)
{
    teal_key key = fact->key;
    if (teal_is_count_field(key.field)) {
        key.field--;
        write_list(w, transaction, name_of(key.field), key, fact->value.number);
    } else if (!(teal_fields[key.field].traits & TEAL_FIELD_IS_ARRAY) &&
               key.field != TEAL_FIELD_TXN_GROUP_INDEX) {
        set_value(w, transaction, name_of(key.field), fact, key.field);
    }
}

static json_t *storage_of(writer *w, uint64_t application, const char *name)
{
    return child(w, application ? numbered_child(w, w->root, "applications", application) : w->root,
                 name);
}

static json_t *account_in(writer *w, json_t *object, ph_bytes account)
{
    return child(w, object, spell_address(w, account));
}

/* An application, an asset or a holding. */
static void write_thing(writer *w, const teal_fact *fact)
{
    const teal_key *key = &fact->key;
    json_t *owner = key->kind == TEAL_FACT_HOLDING
                        ? account_in(w, child(w, w->root, "accounts"), key->account)
                        : w->root;
    json_t *section = child(w, owner, key->kind == TEAL_FACT_APP ? "applications" : "assets");
    const char *id = spell_number(w, "", key->id ? key->id : w->application);
    if (!fact->is_present)
        set(w, section, id, json_null());
    else if (key->field == TEAL_NO_FIELD)
        child(w, section, id);
    else
        set_value(w, child(w, section, id), name_of(key->field), fact, key->field);
}

static void write_ledger_fact(writer *w, const teal_fact *fact)
{
    const teal_key *key = &fact->key;
    json_t *object;
    switch (key->kind) {
    case TEAL_FACT_ACCOUNT:
        set_value(w, account_in(w, child(w, w->root, "accounts"), key->account),
                  name_of(key->field), fact, key->field);
        return;
    case TEAL_FACT_OPT_IN:
        account_in(w, storage_of(w, key->id, "local_state"), key->account);
        return;
    case TEAL_FACT_LOCAL_STATE:
        object = account_in(w, storage_of(w, key->id, "local_state"), key->account);
        break;
    case TEAL_FACT_GLOBAL_STATE: object = storage_of(w, key->id, "global_state"); break;
    case TEAL_FACT_BOX: object = storage_of(w, key->id, "boxes"); break;
    case TEAL_FACT_BOX_ACCESS:
        object = storage_of(w, key->id, "boxes");
        member(w, object, spell_bytes(w, key->name), json_null);
        return;
    default: write_thing(w, fact); return;
    }
    set_value(w, object, spell_bytes(w, key->name), fact, TEAL_NO_FIELD);
}

static void write_access(writer *w, const char *name, json_t *item)
{
    append(w, member(w, child(w, w->root, "available"), name, json_array), item);
}

static void write_fact(writer *w, const teal_fact *fact)
{
    const teal_key *key = &fact->key;
    json_t *object;
    switch (key->kind) {
    case TEAL_FACT_GLOBAL:
        if (key->field == TEAL_FIELD_GLOBAL_GROUP_SIZE)
            element(w, "group", fact->value.number - 1);
        else
            set_value(w, child(w, w->root, "global"), name_of(key->field), fact, key->field);
        break;
    case TEAL_FACT_TXN:
        write_transaction_field(w, element(w, "group", w->index + key->id), fact);
        break;
    case TEAL_FACT_INNER:
        write_transaction_field(w, element(w, "inner_results", key->id), fact);
        break;
    case TEAL_FACT_SCRATCH:
        object = child(w, element(w, "group", w->index + key->id), "scratch");
        set_value(w, object, spell_number(w, "", key->index), fact, TEAL_NO_FIELD);
        break;
    case TEAL_FACT_ARGUMENT: break;
    case TEAL_FACT_ARGUMENT_COUNT:
        write_list(w, w->root, "args", (teal_key){.kind = TEAL_FACT_ARGUMENT}, fact->value.number);
        break;
    case TEAL_FACT_ONLINE_STAKE: set_value(w, w->root, "online_stake", fact, TEAL_NO_FIELD); break;
    case TEAL_FACT_BLOCK:
        set_value(w, numbered_child(w, w->root, "blocks", key->id), name_of(key->field), fact,
                  key->field);
        break;
    case TEAL_FACT_TEMPLATE:
        object = child(w, w->root, "templates");
        set_value(w, object, spell_bytes(w, key->name), fact, TEAL_NO_FIELD);
        break;
    case TEAL_FACT_ACCOUNT_ACCESS:
        write_access(w, "accounts", json_string(spell_address(w, key->account)));
        break;
    case TEAL_FACT_ASSET_ACCESS:
        write_access(w, "assets", value_json(w, teal_number_value(key->id), TEAL_NO_FIELD));
        break;
    case TEAL_FACT_APP_ACCESS:
        write_access(w, "applications", value_json(w, teal_number_value(key->id), TEAL_NO_FIELD));
        break;
    default: write_ledger_fact(w, fact);
    }
}

static writer start_writing(ph_context *context, teal_scenario *scenario)
{
    teal_key index = {.kind = TEAL_FACT_TXN, .field = TEAL_FIELD_TXN_GROUP_INDEX};
    teal_key application = {.kind = TEAL_FACT_GLOBAL,
                            .field = TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID};
    writer w = {.context = context, .scenario = scenario};
    w.index = teal_learn(scenario, &index)->value.number;
    w.application = teal_learn(scenario, &application)->value.number;
    w.root = json_object();
    return w;
}

static json_t *finish(const writer *w, json_t *json)
{
    if (w->lacks_memory)
        json_decref(json);
    return w->lacks_memory ? NULL : json;
}

json_t *cli_teal_scenario_json(ph_context *context, teal_scenario *scenario, uint64_t budget)
{
    writer w = start_writing(context, scenario);
    element(&w, "group", w.index);
    set(&w, w.root, "index", json_integer((json_int_t)w.index));
    set(&w, w.root, "budget", json_integer((json_int_t)budget));
    for (uint32_t i = 0; i < scenario->facts.list.count; i++) {
        if (scenario->facts.list.items[i]->is_present)
            write_fact(&w, scenario->facts.list.items[i]);
    }
    return finish(&w, w.root);
}

/* Only the fields that are not blank. */
static json_t *inner_json(writer *w, const teal_inner *inner)
{
    json_t *object = json_object();
    for (teal_field_id field = 0; field < TEAL_TXN_FIELD_COUNT; field++) {
        teal_value value = inner->fields[field];
        if (inner->elements[field]) {
            json_t *list = member(w, object, name_of(field), json_array);
            for (uint64_t i = 0; i < inner->fields[teal_count_field(field)].number; i++)
                append(w, list, value_json(w, inner->elements[field][i], field));
            field++;
        } else if (!teal_same_value(value, teal_blank_value(teal_shape_of_field(field))) &&
                   field != TEAL_FIELD_TXN_FIRST_VALID && field != TEAL_FIELD_TXN_LAST_VALID) {
            set(w, object, name_of(field), value_json(w, value, field));
        }
    }
    return object;
}

static void write_effects(writer *w, json_t *report, const teal_outcome *outcome)
{
    for (uint32_t i = 0; i < outcome->log_count; i++) {
        w->text.count = 0;
        teal_append_hex(w->context, &w->text, teal_bytes_of(outcome->logs[i]));
        append(w, json_object_get(report, "logs"), json_string(w->text.items));
    }
    for (uint32_t i = 0; i < outcome->writes.list.count; i++) {
        if (teal_is_change(w->scenario, outcome->writes.list.items[i]))
            write_fact(w, outcome->writes.list.items[i]);
    }
    json_t *groups = json_object_get(report, "inner_groups");
    for (uint32_t i = 0; i < outcome->inners.count; i++) {
        if (outcome->inners.items[i]->group_start == i)
            append(w, groups, json_array());
        append(w, json_array_get(groups, json_array_size(groups) - 1),
               inner_json(w, outcome->inners.items[i]));
    }
    for (teal_slot slot = 0; slot < TEAL_SLOT_COUNT; slot++) {
        teal_fact final = {.value = outcome->scratch[slot], .is_present = true};
        if (final.value.bytes || final.value.number)
            set_value(w, json_object_get(report, "scratch"), spell_number(w, "", slot), &final,
                      TEAL_NO_FIELD);
    }
}

json_t *cli_teal_outcome_json(ph_context *context, teal_scenario *scenario,
                              const teal_outcome *outcome)
{
    writer w = start_writing(context, scenario);
    bool is_approved = outcome->verdict == TEAL_APPROVED;
    json_t *report =
        json_pack("{sb sI s[] so s[] s{}}", "approved", is_approved, "cost",
                  (json_int_t)outcome->cost, "logs", "changes", w.root, "inner_groups", "scratch");
    if (report && is_approved)
        write_effects(&w, report, outcome);
    return finish(&w, report);
}
