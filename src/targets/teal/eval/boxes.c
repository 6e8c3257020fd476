/* Boxes: the running application's, and from version 13 those of others. */
#include "targets/teal/eval/machine.h"

enum { BOX_FLAT_BALANCE = 2500, BOX_BYTE_BALANCE = 400 };

typedef struct {
    teal_key key;
    /* The owner's id, even if that is the running application. */
    uint64_t owner;
    teal_value exists, contents;
} box;

/* The opcode that does the same to the running application's own box. */
static teal_op own_form_of(teal_op op)
{
    static const teal_op own_forms[] = {
        TEAL_BOX_CREATE, TEAL_BOX_EXTRACT, TEAL_BOX_REPLACE, TEAL_BOX_DEL,    TEAL_BOX_LEN,
        TEAL_BOX_GET,    TEAL_BOX_PUT,     TEAL_BOX_SPLICE,  TEAL_BOX_RESIZE,
    };
    return op >= TEAL_APP_BOX_CREATE ? own_forms[op - TEAL_APP_BOX_CREATE] : op;
}

static teal_value parameter(teal_machine *m, uint64_t id, teal_field_id field)
{
    return teal_get(m, (teal_key){.kind = TEAL_FACT_APP, .field = field, .id = id});
}

static void require_permission(teal_machine *m, teal_value owner)
{
    static const char denied[] = "the box's application does not allow this";
    if (!teal_require_id(m, owner) || teal_application_key(m, owner.number) == 0)
        return;
    teal_key application = {.kind = TEAL_FACT_APP, .field = TEAL_NO_FIELD, .id = owner.number};
    teal_require_true(m, teal_exists(m, application), "the application does not exist");
    if (!teal_opcodes[m->instruction->op].writes &&
        parameter(m, owner.number, TEAL_FIELD_APP_FOREIGN_BOX_READS).number)
        return;
    teal_require_true(m, parameter(m, owner.number, TEAL_FIELD_APP_FAMILY_BOX_ACCESS), denied);
    teal_hint hint = {TEAL_HINT_VALUE, parameter(m, owner.number, TEAL_FIELD_APP_CREATOR),
                      parameter(m, 0, TEAL_FIELD_APP_CREATOR)};
    teal_require(m, teal_same_value(hint.culprit, hint.wanted), denied, hint);
}

static bool open_box(teal_machine *m, teal_value owner, teal_value name, box *b)
{
    require_permission(m, owner);
    teal_require_length(m, name, 1, TEAL_KEY_LIMIT, "a box's name has 1 to 64 bytes");
    if (!teal_require_not_clearing(m) || teal_has_stopped(m))
        return false;
    b->owner = owner.number;
    b->key = (teal_key){.kind = TEAL_FACT_BOX_ACCESS,
                        .id = teal_application_key(m, owner.number),
                        .name = teal_bytes_of(name)};
    if (!teal_require_true(m, teal_exists(m, b->key), "the box is not available"))
        return false;
    b->key.kind = TEAL_FACT_BOX;
    b->exists = teal_exists(m, b->key);
    b->contents = b->exists.number ? teal_get(m, b->key) : teal_bytes_value(NULL, 0);
    return true;
}

/* Null contents delete it. The owner's account pays for its size. */
static void write_box(teal_machine *m, const box *b, const teal_value *contents)
{
    uint64_t had = b->exists.number, has = contents != NULL;
    uint64_t old_size = had * (b->key.name.size + b->contents.number);
    uint64_t new_size = contents ? b->key.name.size + contents->number : 0;
    if (contents)
        teal_put(m, b->key, *contents);
    else
        teal_delete(m, b->key);
    teal_charge_memory(m, new_size);
    if (old_size == new_size)
        return;
    ph_bytes account = teal_bytes_of(teal_address_of(m, b->owner));
    teal_adjust(m, teal_account_key(account, TEAL_FIELD_ACCOUNT_TOTAL_BOXES), has, had);
    teal_adjust(m, teal_account_key(account, TEAL_FIELD_ACCOUNT_TOTAL_BOX_BYTES), new_size,
                old_size);
    teal_adjust(m, teal_account_key(account, TEAL_FIELD_ACCOUNT_MIN_BALANCE),
                has * BOX_FLAT_BALANCE + new_size * BOX_BYTE_BALANCE,
                had * BOX_FLAT_BALANCE + old_size * BOX_BYTE_BALANCE);
}

static void resize(teal_machine *m, const box *b, teal_value size)
{
    if (!teal_require(m, size.number <= TEAL_BOX_LIMIT, "a box has 32768 bytes at most",
                      teal_hint_number(size, 64)))
        return;
    teal_value contents;
    teal_resize_bytes(&m->arena, &contents, b->contents, size.number);
    write_box(m, b, &contents);
}

static bool require_size(teal_machine *m, const box *b, uint64_t size)
{
    return !b->exists.number ||
           teal_require_length(m, b->contents, size, size, "the box exists with another size");
}

static bool require_range(teal_machine *m, const box *b, teal_value start, teal_value length)
{
    static const char reason[] = "the range is beyond the box's end";
    return teal_require(m, start.number <= TEAL_BOX_LIMIT, reason, teal_hint_number(start, 0)) &&
           teal_require(m, length.number <= TEAL_BOX_LIMIT - start.number, reason,
                        teal_hint_number(length, 1)) &&
           teal_require_length(m, b->contents, start.number + length.number, TEAL_BOX_LIMIT,
                               reason);
}

/* The box keeps its size: its end is cut off, or padded with zeros. */
static void splice(teal_machine *m, const box *b, teal_value start, teal_value length,
                   teal_value part)
{
    if (!require_range(m, b, start, length) ||
        !require_range(m, b, start, teal_number_value(part.number)))
        return;
    teal_value old = b->contents, contents;
    uint8_t *bytes = teal_new_bytes(&m->arena, &contents, old.number);
    uint64_t from = start.number + length.number, to = start.number + part.number;
    memcpy(bytes, old.bytes, start.number);
    memcpy(bytes + start.number, part.bytes, part.number);
    memcpy(bytes + to, old.bytes + from, old.number - (from > to ? from : to));
    if (from == to)
        contents = teal_derive(m,
                               (teal_trace_step){.kind = TEAL_STEP_COMPUTED,
                                                 .op = TEAL_REPLACE3,
                                                 .arguments = {old, start, part}},
                               contents);
    write_box(m, b, &contents);
}

static void use_existing_box(teal_machine *m, teal_op op, const box *b, const teal_value *in,
                             teal_value *results)
{
    if (op == TEAL_BOX_RESIZE) {
        resize(m, b, in[0]);
    } else if (op == TEAL_BOX_REPLACE) {
        splice(m, b, in[0], teal_number_value(in[1].number), in[1]);
    } else if (op == TEAL_BOX_SPLICE) {
        splice(m, b, in[0], in[1], in[2]);
    } else if (require_range(m, b, in[0], in[1])) {
        teal_trace_step step = {.kind = TEAL_STEP_COMPUTED,
                                .op = TEAL_EXTRACT3,
                                .arguments = {b->contents, in[0], in[1]}};
        results[0] =
            teal_derive(m, step, teal_bytes_value(b->contents.bytes + in[0].number, in[1].number));
    }
}

static teal_value compute_one(teal_machine *m, teal_op op, teal_value argument, uint64_t result)
{
    return teal_derive(
        m, (teal_trace_step){.kind = TEAL_STEP_COMPUTED, .op = op, .arguments = {argument}},
        teal_number_value(result));
}

void teal_access_box(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    teal_op op = own_form_of(m->instruction->op);
    teal_value owner = op == m->instruction->op
                           ? teal_global(m, TEAL_FIELD_GLOBAL_CURRENT_APPLICATION_ID)
                           : *arguments++;
    box b;
    if (!open_box(m, owner, *arguments++, &b))
        return;
    results[1] = b.exists;
    switch (op) {
    case TEAL_BOX_GET: results[0] = b.contents; break;
    case TEAL_BOX_LEN: results[0] = compute_one(m, TEAL_LEN, b.contents, b.contents.number); break;
    case TEAL_BOX_CREATE:
        results[0] = compute_one(m, TEAL_NOT, b.exists, !b.exists.number);
        if (require_size(m, &b, arguments[0].number) && !b.exists.number)
            resize(m, &b, arguments[0]);
        break;
    case TEAL_BOX_PUT:
        if (require_size(m, &b, arguments[0].number))
            write_box(m, &b, &arguments[0]);
        break;
    case TEAL_BOX_DEL:
        results[0] = b.exists;
        write_box(m, &b, NULL);
        break;
    default:
        if (teal_require_true(m, b.exists, "the box does not exist"))
            use_existing_box(m, op, &b, arguments, results);
    }
}
