/* Building and submitting inner transactions. */
#include "base/saturating.h"
#include "targets/teal/eval/machine.h"

enum { INNER_LIMIT = 256, MORE_TYPES_VERSION = 6, ARGUMENT_BYTES_LIMIT = 16384 };

static uint64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* The fees that the group has paid beyond its own needs, with those of the drafts. */
static uint64_t fees_at_hand(teal_machine *m)
{
    if (!m->knows_fee_credit) {
        teal_group group = teal_group_of(m);
        uint64_t paid = 0;
        for (uint64_t i = 0; i < group.count; i++)
            paid = ph_saturating_sum(
                paid, teal_txn_fact(m, group.first + i, TEAL_FIELD_TXN_FEE, 0).number);
        m->fee_credit = excess(paid, group.count * TEAL_MIN_FEE);
        m->knows_fee_credit = true;
    }
    uint64_t sum = m->fee_credit;
    for (uint32_t i = 0; i < m->draft_count; i++)
        sum = ph_saturating_sum(sum, m->drafts[i]->fields[TEAL_FIELD_TXN_FEE].number);
    return sum;
}

static void add_draft(teal_machine *m)
{
    uint32_t submitted = m->outcome.inners.count;
    if (m->draft_count == TEAL_GROUP_LIMIT || submitted + m->draft_count > INNER_LIMIT) {
        teal_reject(m, "there are too many inner transactions");
        return;
    }
    teal_inner *draft = PH_NEW(&m->arena, teal_inner);
    for (unsigned field = 0; field < TEAL_TXN_FIELD_COUNT; field++)
        draft->fields[field] = teal_blank_value(teal_shape_of_field(field));
    draft->number = submitted + m->draft_count;
    draft->group_start = submitted;
    draft->fields[TEAL_FIELD_TXN_SENDER] = teal_own_address(m);
    draft->fields[TEAL_FIELD_TXN_FEE].number =
        excess((m->draft_count + 1) * (uint64_t)TEAL_MIN_FEE, fees_at_hand(m));
    draft->fields[TEAL_FIELD_TXN_FIRST_VALID] = teal_txn_fact(m, 0, TEAL_FIELD_TXN_FIRST_VALID, 0);
    draft->fields[TEAL_FIELD_TXN_LAST_VALID] = teal_txn_fact(m, 0, TEAL_FIELD_TXN_LAST_VALID, 0);
    m->drafts[m->draft_count++] = draft;
}

static void set_type(teal_machine *m, teal_inner *draft, teal_value value)
{
    uint64_t type = value.bytes ? teal_type_named(teal_bytes_of(value)) : value.number;
    bool is_newer = type == TEAL_TYPE_KEY_REGISTRATION || type == TEAL_TYPE_CALL;
    bool is_allowed = type >= TEAL_TYPE_PAYMENT && type <= TEAL_TYPE_CALL &&
                      (!is_newer || m->program->version >= MORE_TYPES_VERSION);
    teal_hint hint = {TEAL_HINT_VALUE, value,
                      value.bytes ? teal_bytes_value("pay", 3)
                                  : teal_number_value(TEAL_TYPE_PAYMENT)};
    if (teal_require(m, is_allowed, "an inner transaction cannot have this type", hint))
        draft->fields[TEAL_FIELD_TXN_TYPE_ENUM] = teal_number_value(type);
}

static void require_resource(teal_machine *m, teal_field_id field, teal_value value)
{
    switch (field) {
    case TEAL_FIELD_TXN_SENDER:
    case TEAL_FIELD_TXN_RECEIVER:
    case TEAL_FIELD_TXN_CLOSE_REMAINDER_TO:
    case TEAL_FIELD_TXN_ASSET_SENDER:
    case TEAL_FIELD_TXN_ASSET_RECEIVER:
    case TEAL_FIELD_TXN_ASSET_CLOSE_TO:
    case TEAL_FIELD_TXN_FREEZE_ASSET_ACCOUNT:
    case TEAL_FIELD_TXN_ACCOUNTS: teal_require_account(m, value); break;
    case TEAL_FIELD_TXN_XFER_ASSET:
    case TEAL_FIELD_TXN_CONFIG_ASSET:
    case TEAL_FIELD_TXN_FREEZE_ASSET:
    case TEAL_FIELD_TXN_ASSETS: teal_require_asset(m, value); break;
    case TEAL_FIELD_TXN_APPLICATION_ID:
    case TEAL_FIELD_TXN_APPLICATIONS: teal_require_application(m, value); break;
    default: break;
    }
}

static void append_page(teal_machine *m, teal_value *code, teal_value page)
{
    if (!page.bytes || !teal_require_length(m, page, 0, TEAL_PROGRAM_LIMIT - code->number,
                                            "the program is too long"))
        return;
    teal_value before = *code;
    memcpy(teal_resize_bytes(&m->arena, code, before, before.number + page.number) + before.number,
           page.bytes, page.number);
    teal_charge_memory(m, code->number);
}

static void append_element(teal_machine *m, teal_inner *draft, teal_field_id field,
                           teal_value value)
{
    uint64_t *count = &draft->fields[teal_count_field(field)].number;
    uint64_t limit = teal_shape_of_field(teal_count_field(field)).most,
             size = teal_bytes_of(value).size;
    for (uint64_t i = 0; i < *count; i++)
        size += teal_bytes_of(draft->elements[field][i]).size;
    if (*count == limit || size > ARGUMENT_BYTES_LIMIT) {
        teal_reject(m, "the array is full");
        return;
    }
    if (*count == 0)
        draft->elements[field] = PH_RAW_ARRAY(&m->arena, teal_value, limit);
    draft->elements[field][(*count)++] = value;
}

static void set_field(teal_machine *m, teal_inner *draft, teal_field_id field, teal_value value)
{
    static const char unfit[] = "the field cannot hold this value";
    teal_shape shape = teal_shape_of_field(field);
    if (field == TEAL_FIELD_TXN_TYPE || field == TEAL_FIELD_TXN_TYPE_ENUM) {
        set_type(m, draft, value);
        return;
    }
    if (value.bytes)
        teal_require_length(m, value, shape.least, shape.most, unfit);
    else
        teal_require(m, teal_fits(shape, value), unfit, teal_hint_number(value, 0));
    require_resource(m, field, value);
    if (field == TEAL_FIELD_TXN_APPROVAL_PROGRAM_PAGES)
        append_page(m, &draft->fields[TEAL_FIELD_TXN_APPROVAL_PROGRAM], value);
    else if (field == TEAL_FIELD_TXN_CLEAR_STATE_PROGRAM_PAGES)
        append_page(m, &draft->fields[TEAL_FIELD_TXN_CLEAR_STATE_PROGRAM], value);
    else if (teal_fields[field].traits & TEAL_FIELD_IS_ARRAY)
        append_element(m, draft, field, value);
    else
        draft->fields[field] = value;
}

static void submit(teal_machine *m)
{
    uint64_t fees = fees_at_hand(m), needed = m->draft_count * (uint64_t)TEAL_MIN_FEE;
    teal_value own_fee = teal_txn_fact(m, 0, TEAL_FIELD_TXN_FEE, 0);
    teal_require(m, fees >= needed, "the fees do not cover the inner transactions",
                 teal_hint_number(own_fee, 2 * own_fee.number + needed));
    if (m->outcome.inners.count + m->draft_count > INNER_LIMIT)
        teal_reject(m, "there are too many inner transactions");
    m->fee_credit = excess(fees, needed);
    for (uint32_t i = 0; i < m->draft_count && !teal_has_stopped(m); i++) {
        m->drafts[i]->cost_so_far = m->outcome.cost;
        teal_apply_inner(m, m->drafts[i]);
        PH_PUSH(m->arena.context, m->outcome.inners, m->drafts[i]);
    }
    m->draft_count = 0;
}

void teal_build_inner(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    (void)results;
    teal_op op = m->instruction->op;
    if (op == TEAL_ITXN_BEGIN && m->draft_count > 0)
        teal_reject(m, "the last inner transactions have not been submitted");
    else if (op != TEAL_ITXN_BEGIN && m->draft_count == 0)
        teal_reject(m, "no inner transaction has been begun");
    else if (op == TEAL_ITXN_FIELD)
        set_field(m, m->drafts[m->draft_count - 1], teal_field_of(m->instruction), arguments[0]);
    else if (op == TEAL_ITXN_SUBMIT)
        submit(m);
    else if (teal_require_not_clearing(m))
        add_draft(m);
}
