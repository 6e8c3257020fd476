/* A scenario file to facts. */
#include "base/encoding.h"
#include "cli/teal/scenario.h"
#include "targets/teal/hashes.h"
#include "targets/teal/read/read.h"
#include "targets/teal/transaction_names.h"

#include <inttypes.h>
#include <stdarg.h>

typedef struct {
    ph_context *context;
    json_t *root;
    teal_fact_set *facts;
    uint64_t budget;
    /* The running transaction's place, and its application. */
    uint64_t index, application;
    /* Of the value being read, such as group[1].Amount. */
    ph_text path;
} reader;

static _Noreturn PH_PRINTF(2) void fail(reader *r, const char *format, ...)
{
    char message[200], path[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ph_printable(path, sizeof path, r->path.count ? r->path.items : "", r->path.count);
    ph_fail(r->context, PH_NO_POSITION, "%s%s%s", path, *path ? ": " : "", message);
}

/* Reads one member or element, with the key as far as it is known. */
typedef void member_reader(reader *r, teal_key key, const char *name, json_t *value);
typedef void element_reader(reader *r, teal_key key, size_t index, json_t *value);

static void each_member(reader *r, teal_key key, json_t *object, member_reader *read)
{
    if (!json_is_object(object))
        fail(r, "expected an object");
    uint32_t length = r->path.count;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        ph_append(r->context, &r->path, "%s%s", length ? "." : "", json_object_iter_key(at));
        read(r, key, json_object_iter_key(at), json_object_iter_value(at));
        r->path.count = length;
    }
}

static void each_element(reader *r, teal_key key, json_t *array, uint64_t limit,
                         element_reader *read)
{
    if (!json_is_array(array))
        fail(r, "expected an array");
    if (json_array_size(array) > limit)
        fail(r, "expected %" PRIu64 " elements at most", limit);
    uint32_t length = r->path.count;
    for (size_t i = 0; i < json_array_size(array); i++) {
        ph_append(r->context, &r->path, "[%zu]", i);
        read(r, key, i, json_array_get(array, i));
        r->path.count = length;
    }
}

static bool take_prefix(ph_bytes *text, const char *prefix)
{
    bool has_prefix = teal_starts_with(*text, prefix);
    if (has_prefix)
        *text = teal_slice(*text, strlen(prefix), text->size);
    return has_prefix;
}

static uint64_t parse_number(reader *r, ph_bytes text)
{
    uint64_t number;
    if (!teal_parse_number(text, &number) && !teal_parse_named_number(text, &number))
        fail(r, "expected a number from 0 to 2^64 - 1");
    return number;
}

static teal_value decode(reader *r, teal_encoding encoding, ph_bytes text)
{
    teal_value value;
    uint8_t *bytes = teal_new_bytes(r->facts->arena, &value, text.size);
    value.number = teal_decode(encoding, 0, text, bytes);
    if (value.number == TEAL_UNDECODABLE)
        fail(r, "expected %s", encoding == TEAL_HEX ? "pairs of hexadecimal digits" : "base 64");
    return value;
}

/* An address, `app`, or a short name, which zeros fill out. */
static teal_value parse_address(reader *r, ph_bytes text)
{
    teal_value address;
    uint8_t *bytes = teal_new_bytes(r->facts->arena, &address, TEAL_ADDRESS_SIZE);
    if (teal_same_bytes(text, teal_text_bytes("app")))
        teal_application_address(r->application, bytes);
    else if (take_prefix(&text, "app:"))
        teal_application_address(parse_number(r, text), bytes);
    else if (text.size <= TEAL_ADDRESS_SIZE)
        memcpy(bytes, text.data, text.size);
    else if (!teal_decode_address(text, bytes))
        fail(r, "expected an address, or a name of 32 bytes at most");
    return address;
}

static teal_value parse_text(reader *r, ph_bytes text, teal_shape shape)
{
    teal_value value;
    if (take_prefix(&text, "int:") || shape.type == 'i')
        return teal_number_value(parse_number(r, text));
    if (take_prefix(&text, "0x"))
        return decode(r, TEAL_HEX, text);
    if (take_prefix(&text, "base64:"))
        return decode(r, TEAL_BASE64, text);
    if (take_prefix(&text, "itob:")) {
        teal_store_number(teal_new_bytes(r->facts->arena, &value, 8), 8, parse_number(r, text));
        return value;
    }
    if (take_prefix(&text, "method:")) {
        teal_sha512_256("", text, teal_new_bytes(r->facts->arena, &value, TEAL_HASH_SIZE));
        return teal_bytes_value(value.bytes, 4);
    }
    if (take_prefix(&text, "addr:") || shape.least == TEAL_ADDRESS_SIZE)
        return parse_address(r, text);
    take_prefix(&text, "text:");
    return teal_bytes_value(text.data, text.size);
}

static teal_value check_fit(reader *r, teal_value value, teal_shape shape)
{
    if (teal_fits(shape, value))
        return value;
    if (shape.type == 'i')
        fail(r, "expected a number from %" PRIu64 " to %" PRIu64, shape.least, shape.most);
    if (shape.least == shape.most)
        fail(r, "expected a string of %" PRIu64 " bytes", shape.most);
    fail(r, "expected a string of %" PRIu64 " to %" PRIu64 " bytes", shape.least, shape.most);
}

static teal_value parse_value(reader *r, json_t *json, teal_shape shape)
{
    if (json_is_string(json))
        return check_fit(
            r, parse_text(r, (ph_bytes){json_string_value(json), json_string_length(json)}, shape),
            shape);
    if (!json_is_boolean(json) && !(json_is_integer(json) && json_integer_value(json) >= 0))
        fail(r, "expected a string, or a whole number that is not negative");
    uint64_t number =
        json_is_boolean(json) ? json_is_true(json) : (uint64_t)json_integer_value(json);
    return check_fit(r, teal_number_value(number), shape);
}

static ph_bytes parse_name(reader *r, const char *name, teal_shape shape)
{
    return teal_bytes_of(check_fit(r, parse_text(r, teal_text_bytes(name), shape), shape));
}

static const teal_shape key_shape = {'b', false, 0, TEAL_KEY_LIMIT},
                        address_shape = {'b', false, TEAL_ADDRESS_SIZE, TEAL_ADDRESS_SIZE},
                        id_shape = {'i', false, TEAL_LOWEST_ID, UINT64_MAX};

static uint64_t parse_id(reader *r, const char *name)
{
    return check_fit(r, parse_text(r, teal_text_bytes(name), id_shape), id_shape).number;
}

static void give(reader *r, teal_key key, teal_value value)
{
    teal_set_fact(r->facts, &key, value)->is_given = true;
}

static void give_json(reader *r, teal_key key, json_t *json)
{
    teal_shape shape = teal_shape_of(&key);
    if (!json_is_null(json) || !shape.may_be_absent)
        give(r, key, parse_value(r, json, shape));
}

static void give_presence(reader *r, teal_key key, teal_fact_kind kind, teal_field_id field)
{
    key.kind = kind;
    key.field = field;
    give(r, key, teal_number_value(0));
}

/* Those that follow from others, or from the shape of the file. */
static bool is_derived(teal_field_id field)
{
    switch (field) {
    case TEAL_FIELD_TXN_GROUP_INDEX:
    case TEAL_FIELD_TXN_FIRST_VALID_TIME:
    case TEAL_FIELD_TXN_LAST_LOG:
    case TEAL_FIELD_TXN_APPROVAL_PROGRAM_PAGES:
    case TEAL_FIELD_TXN_CLEAR_STATE_PROGRAM_PAGES:
    case TEAL_FIELD_GLOBAL_ZERO_ADDRESS:
    case TEAL_FIELD_GLOBAL_GROUP_SIZE:
    case TEAL_FIELD_GLOBAL_CREATOR_ADDRESS:
    case TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ADDRESS:
    case TEAL_FIELD_GLOBAL_CALLER_APPLICATION_ADDRESS:
    case TEAL_FIELD_GLOBAL_OPCODE_BUDGET:
    case TEAL_FIELD_APP_ADDRESS: return true;
    default: return teal_is_count_field(field);
    }
}

/* `letters` name the groups to look in. */
static teal_field_id find_field(reader *r, const char *letters, const char *name)
{
    ph_suggestion suggestion = ph_suggest_for(name);
    for (; *letters; letters++) {
        teal_field_group group = teal_field_group_of(*letters);
        for (teal_field_id field = group.first; field < group.end; field++) {
            if (strcmp(teal_fields[field].name, name) != 0)
                ph_suggestion_offer(&suggestion, teal_fields[field].name);
            else if (is_derived(field))
                fail(r, "this field follows from others, and cannot be given");
            else
                return field;
        }
    }
    if (suggestion.nearest)
        fail(r, "unknown field; did you mean '%s'?", suggestion.nearest);
    fail(r, "unknown field");
}

static void read_list_element(reader *r, teal_key key, size_t index, json_t *value)
{
    key.index = index;
    give_json(r, key, value);
}

static void read_list(reader *r, teal_key key, teal_key count_key, json_t *list)
{
    each_element(r, key, list, teal_shape_of(&count_key).most, read_list_element);
    give(r, count_key, teal_number_value(json_array_size(list)));
}

static void read_slot(reader *r, teal_key key, const char *name, json_t *value)
{
    teal_shape shape = {'i', false, 0, TEAL_SLOT_COUNT - 1};
    key.index = check_fit(r, parse_text(r, teal_text_bytes(name), shape), shape).number;
    give_json(r, key, value);
}

static void read_transaction_field(reader *r, teal_key key, const char *name, json_t *value)
{
    if (key.kind == TEAL_FACT_TXN && strcmp(name, "scratch") == 0) {
        each_member(r, (teal_key){.kind = TEAL_FACT_SCRATCH, .id = key.id}, value, read_slot);
        return;
    }
    key.field = find_field(r, "T", name);
    if (key.kind == TEAL_FACT_INNER && !(teal_fields[key.field].traits & TEAL_FIELD_IS_EFFECT))
        fail(r, "only Logs, CreatedAssetID and CreatedApplicationID can be given");
    if (key.field == TEAL_FIELD_TXN_TYPE)
        key.field = TEAL_FIELD_TXN_TYPE_ENUM;
    teal_key count_key = key;
    count_key.field = teal_count_field(key.field);
    if (teal_fields[key.field].traits & TEAL_FIELD_IS_ARRAY)
        read_list(r, key, count_key, value);
    else
        give_json(r, key, value);
}

static void read_transaction(reader *r, teal_key key, size_t index, json_t *value)
{
    key.id = key.kind == TEAL_FACT_TXN ? index - r->index : index;
    each_member(r, key, value, read_transaction_field);
}

static void read_field(reader *r, teal_key key, const char *name, json_t *value)
{
    static const char *const letters[] = {
        [TEAL_FACT_GLOBAL] = "G",  [TEAL_FACT_BLOCK] = "K", [TEAL_FACT_ACCOUNT] = "CV",
        [TEAL_FACT_HOLDING] = "H", [TEAL_FACT_ASSET] = "S", [TEAL_FACT_APP] = "P",
    };
    key.field = find_field(r, letters[key.kind], name);
    give_json(r, key, value);
}

/* A box that is listed is available, even as null. */
static void read_entry(reader *r, teal_key key, const char *name, json_t *value)
{
    key.name = parse_name(r, name, key_shape);
    give_json(r, key, value);
    if (key.kind == TEAL_FACT_BOX)
        give_presence(r, key, TEAL_FACT_BOX_ACCESS, 0);
}

static void read_local_state(reader *r, teal_key key, const char *name, json_t *value)
{
    key.account = parse_name(r, name, address_shape);
    give_presence(r, key, TEAL_FACT_OPT_IN, 0);
    each_member(r, key, value, read_entry);
}

static bool read_storage(reader *r, uint64_t application, const char *name, json_t *value)
{
    if (strcmp(name, "global_state") == 0)
        each_member(r, (teal_key){.kind = TEAL_FACT_GLOBAL_STATE, .id = application}, value,
                    read_entry);
    else if (strcmp(name, "local_state") == 0)
        each_member(r, (teal_key){.kind = TEAL_FACT_LOCAL_STATE, .id = application}, value,
                    read_local_state);
    else if (strcmp(name, "boxes") == 0)
        each_member(r, (teal_key){.kind = TEAL_FACT_BOX, .id = application}, value, read_entry);
    else
        return false;
    return true;
}

static void read_application_member(reader *r, teal_key key, const char *name, json_t *value)
{
    if (!read_storage(r, key.id, name, value))
        read_field(r, key, name, value);
}

/* An application, an asset or a holding, by its id. */
static void read_thing(reader *r, teal_key key, const char *name, json_t *value)
{
    key.id = parse_id(r, name);
    if (key.kind == TEAL_FACT_APP && key.id == r->application)
        key.id = 0;
    give_presence(r, key, key.kind, TEAL_NO_FIELD);
    each_member(r, key, value, key.kind == TEAL_FACT_APP ? read_application_member : read_field);
}

static void read_block(reader *r, teal_key key, const char *name, json_t *value)
{
    key.id = parse_number(r, teal_text_bytes(name));
    each_member(r, key, value, read_field);
}

static void read_account_member(reader *r, teal_key key, const char *name, json_t *value)
{
    if (strcmp(name, "assets") == 0)
        each_member(r, (teal_key){.kind = TEAL_FACT_HOLDING, .account = key.account}, value,
                    read_thing);
    else
        read_field(r, key, name, value);
}

static void read_account(reader *r, teal_key key, const char *name, json_t *value)
{
    key.account = parse_name(r, name, address_shape);
    each_member(r, key, value, read_account_member);
}

static void read_access(reader *r, teal_key key, size_t index, json_t *value)
{
    (void)index;
    if (key.kind == TEAL_FACT_ACCOUNT_ACCESS)
        key.account = teal_bytes_of(parse_value(r, value, address_shape));
    else
        key.id = parse_value(r, value, id_shape).number;
    give_presence(r, key, key.kind, 0);
}

static void read_access_list(reader *r, teal_key key, const char *name, json_t *value)
{
    if (strcmp(name, "accounts") == 0)
        key.kind = TEAL_FACT_ACCOUNT_ACCESS;
    else if (strcmp(name, "assets") == 0)
        key.kind = TEAL_FACT_ASSET_ACCESS;
    else if (strcmp(name, "applications") == 0)
        key.kind = TEAL_FACT_APP_ACCESS;
    else
        fail(r, "expected accounts, assets or applications");
    each_element(r, key, value, UINT32_MAX, read_access);
}

/* A template gets the value in each of the forms that it fits. */
static void read_template(reader *r, teal_key key, const char *name, json_t *json)
{
    teal_value value = parse_value(r, json, (teal_shape){'a', false, 0, TEAL_STRING_LIMIT});
    key.name = teal_text_bytes(name);
    for (key.index = TEAL_UINT_TEMPLATE; key.index <= TEAL_ADDRESS_TEMPLATE; key.index++) {
        if (teal_fits(teal_shape_of(&key), value))
            give(r, key, value);
    }
}

static const struct {
    const char *name;
    teal_fact_kind kind;
    member_reader *read;
} sections[] = {
    {"global", TEAL_FACT_GLOBAL, read_field},
    {"accounts", TEAL_FACT_ACCOUNT, read_account},
    {"assets", TEAL_FACT_ASSET, read_thing},
    {"applications", TEAL_FACT_APP, read_thing},
    {"blocks", TEAL_FACT_BLOCK, read_block},
    {"templates", TEAL_FACT_TEMPLATE, read_template},
    {"available", TEAL_FACT_ACCOUNT_ACCESS, read_access_list},
};

static void read_section(reader *r, teal_key key, const char *name, json_t *value)
{
    for (size_t i = 0; i < PH_COUNT_OF(sections); i++) {
        key.kind = sections[i].kind;
        if (strcmp(name, sections[i].name) == 0) {
            each_member(r, key, value, sections[i].read);
            return;
        }
    }
    if (strcmp(name, "group") == 0)
        each_element(r, (teal_key){.kind = TEAL_FACT_TXN}, value, TEAL_GROUP_LIMIT,
                     read_transaction);
    else if (strcmp(name, "inner_results") == 0)
        each_element(r, (teal_key){.kind = TEAL_FACT_INNER}, value, UINT32_MAX, read_transaction);
    else if (strcmp(name, "args") == 0)
        read_list(r, (teal_key){.kind = TEAL_FACT_ARGUMENT},
                  (teal_key){.kind = TEAL_FACT_ARGUMENT_COUNT}, value);
    else if (strcmp(name, "online_stake") == 0)
        give_json(r, (teal_key){.kind = TEAL_FACT_ONLINE_STAKE}, value);
    else if (strcmp(name, "budget") == 0)
        r->budget = parse_value(r, value, (teal_shape){'i', false, 1, TEAL_LARGEST_BUDGET}).number;
    else if (strcmp(name, "index") != 0 && !read_storage(r, 0, name, value))
        fail(r, "a scenario has no such member");
}

static uint64_t read_early(reader *r, const char *path, json_t *json, teal_shape shape)
{
    ph_append(r->context, &r->path, "%s", path);
    uint64_t number = parse_value(r, json, shape).number;
    r->path.count = 0;
    return number;
}

/* The other members mean what they do by which transaction and application are running. */
static void find_running_call(reader *r)
{
    json_t *group = json_object_get(r->root, "group"), *index = json_object_get(r->root, "index");
    uint64_t size = json_array_size(group) ? json_array_size(group) : 1;
    r->index =
        index ? read_early(r, "index", index, (teal_shape){'i', false, 0, size - 1}) : size - 1;

    json_t *called = json_object_get(json_array_get(group, r->index), "ApplicationID");
    json_t *current = json_object_get(json_object_get(r->root, "global"), "CurrentApplicationID");
    if (called)
        r->application = read_early(r, "ApplicationID", called,
                                    teal_shape_of_field(TEAL_FIELD_TXN_APPLICATION_ID));
    if (current)
        r->application = read_early(r, "global.CurrentApplicationID", current, id_shape);
    if (r->application > 0 && r->application < TEAL_LOWEST_ID)
        ph_warn(r->context, PH_NO_POSITION,
                "ApplicationID: an id is %d or more, so an application runs as %d instead",
                TEAL_LOWEST_ID, TEAL_DEFAULT_APPLICATION);
    if (r->application < TEAL_LOWEST_ID)
        r->application = TEAL_DEFAULT_APPLICATION;

    give(r, (teal_key){.kind = TEAL_FACT_GLOBAL, .field = TEAL_FIELD_GLOBAL_GROUP_SIZE},
         teal_number_value(size));
    give(r, (teal_key){.kind = TEAL_FACT_TXN, .field = TEAL_FIELD_TXN_GROUP_INDEX},
         teal_number_value(r->index));
    give(r, (teal_key){.kind = TEAL_FACT_GLOBAL, .field = TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID},
         teal_number_value(r->application));
}

static void read_root(void *argument)
{
    reader *r = argument;
    find_running_call(r);
    each_member(r, (teal_key){0}, r->root, read_section);

    /* Unless the file says otherwise, a call goes to the running application. */
    teal_key called = {.kind = TEAL_FACT_TXN, .field = TEAL_FIELD_TXN_APPLICATION_ID};
    const teal_fact *type = teal_find_fact(
        r->facts, &(teal_key){.kind = TEAL_FACT_TXN, .field = TEAL_FIELD_TXN_TYPE_ENUM});
    if (!teal_find_fact(r->facts, &called))
        give(r, called,
             teal_number_value(!type || type->value.number == TEAL_TYPE_CALL ? r->application : 0));
}

void cli_teal_read_scenario(ph_context *context, const ph_source *source, teal_scenario *scenario,
                            uint64_t *budget)
{
    ph_require_text(context, source);
    size_t start = ph_byte_order_mark(source->bytes);
    ph_bytes text = teal_slice(source->bytes, start, source->bytes.size);
    json_error_t error;
    reader r = {.context = context, .facts = &scenario->facts, .budget = *budget};
    r.root = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &error);
    if (!r.root) {
        char message[JSON_ERROR_TEXT_LENGTH];
        ph_printable(message, sizeof message, error.text, strlen(error.text));
        bool is_too_big = json_error_code(&error) == json_error_numeric_overflow;
        ph_fail(context,
                source->start + (ph_position)start +
                    (ph_position)(error.position > 0 ? error.position - 1 : 0),
                "%s%s", message, is_too_big ? "; write it as \"int:N\"" : "");
    }
    bool worked = ph_try(context, read_root, &r);
    json_decref(r.root);
    if (!worked)
        ph_unwind(context);
    *budget = r.budget;
}
