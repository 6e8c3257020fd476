/* The core ignores the signs of integer types, so the input's sign bitcasts are gone. Values that
 * must share a sign form a web; each web takes the sign that most of its fixed neighbours have, and
 * the others get a bitcast. */
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "targets/spirv/lower/lower.h"

/* Whether the operand must have the sign of the instruction's own type. */
static bool is_tied(const ph_value *user, uint32_t operand)
{
    switch (user->op) {
    case PH_OP_PHI:
    case PH_OP_COPY:
    case PH_OP_BIT_REVERSE:
    case PH_OP_UDIV:
    case PH_OP_UREM: return true;
    case PH_OP_SELECT:
    case PH_OP_CHOOSE: return operand > 0;
    case PH_OP_CONSTRUCT: return ph_is_numeric(user->type);
    case PH_OP_INSERT: return operand < 2 && ph_is_numeric(user->type);
    case PH_OP_EXTRACT: return operand == 0 && ph_is_numeric(user->operands[0]->type);
    case PH_OP_SHUFFLE:
    case PH_OP_INSERT_LANE:
    case PH_OP_FIELD_INSERT: return operand < 2;
    case PH_OP_EXTRACT_LANE:
    case PH_OP_FIELD_UEXTRACT:
    case PH_OP_FIELD_SEXTRACT: return operand == 0;
    default: return false;
    }
}

static const ph_type *type_at(const ph_type *type, const ph_value *path)
{
    return ph_path_type(type, path->path->indices, path->path->length);
}

const ph_type *spv_required_type(const ph_function *function, const ph_value *user,
                                 uint32_t operand)
{
    const ph_type *type = user->operands[operand]->type;
    if (type->kind != PH_TYPE_INT)
        return type;
    if (is_tied(user, operand))
        return ph_type_with_sign(function->module, type, user->type->is_signed);
    switch (user->op) {
    case PH_OP_OPAQUE:
    case PH_OP_EXIT: return ((const spv_form *)user->detail)->operand_types[operand];
    case PH_OP_STORE: return user->operands[0]->type->element;
    case PH_OP_VARIABLE: return user->type->element;
    case PH_OP_CALL: return user->callee->parameters[operand]->type;
    case PH_OP_RETURN: return function->return_type;
    case PH_OP_CONSTRUCT: return ph_part_type(user->type, operand);
    case PH_OP_INSERT: return type_at(user->type, user->operands[2]);
    case PH_OP_ADD_CARRY:
    case PH_OP_SUB_BORROW:
    case PH_OP_UMUL_WIDE:
    case PH_OP_SMUL_WIDE: return user->type->members[0];
    default: return NULL;
    }
}

/* The type that an integer value cannot but have, or null if it may take either sign. */
static const ph_type *fixed_type(const ph_value *value)
{
    switch (value->op) {
    case PH_OP_UDIV:
    case PH_OP_UREM:
    case PH_OP_ZEXT:
    case PH_OP_FTOU: return value->type->shape;
    case PH_OP_LOAD: return value->operands[0]->type->element;
    case PH_OP_CALL: return value->callee->return_type;
    case PH_OP_EXTRACT:
        if (!ph_is_numeric(value->operands[0]->type))
            return type_at(value->operands[0]->type, value->operands[1]);
        break;
    case PH_OP_ADD:
    case PH_OP_SUB:
    case PH_OP_MUL:
    case PH_OP_AND:
    case PH_OP_OR:
    case PH_OP_XOR:
    case PH_OP_NOT:
    case PH_OP_SHL:
    case PH_OP_LSHR:
    case PH_OP_TRUNC:
    case PH_OP_BITCAST:
    case PH_OP_PHI:
    case PH_OP_SELECT:
    case PH_OP_CHOOSE:
    case PH_OP_CONSTRUCT:
    case PH_OP_INSERT:
    case PH_OP_SHUFFLE:
    case PH_OP_EXTRACT_LANE:
    case PH_OP_INSERT_LANE: break;
    default: return value->type;
    }
    /* The sign of a relaxed integer says how its 16 bits are extended. */
    return value->flags & (PH_RELAXED | PH_SEALED) ? value->type : NULL;
}

typedef struct {
    uint32_t leader; /* 0 for a value whose type is fixed */
    /* For signed, less those for unsigned: from fixed neighbours, and from the input's types. */
    int32_t votes, habit;
} web;

static web *web_of(web *webs, const ph_value *value)
{
    uint32_t at = value->index;
    if (!webs[at].leader)
        return NULL;
    while (webs[at].leader != at)
        at = webs[at].leader = webs[webs[at].leader].leader;
    return &webs[at];
}

static bool takes_any_sign(const ph_value *value)
{
    return ph_is_constant(value) || value->op == PH_OP_UNDEF;
}

static void join_or_vote(const ph_function *function, web *webs, const ph_value *user, uint32_t n)
{
    const ph_value *operand = user->operands[n];
    web *below = web_of(webs, operand);
    web *above = is_tied(user, n) ? web_of(webs, user) : NULL;
    if (above && below && above != below) {
        above->votes += below->votes;
        above->habit += below->habit;
        below->leader = above->leader;
    } else if (above && !below) {
        above->votes += operand->type->is_signed ? 1 : -1;
    } else if (below && !above) {
        const ph_type *required = spv_required_type(function, user, n);
        if (required)
            below->votes += required->is_signed ? 1 : -1;
    }
}

static web *form_webs(ph_function *function)
{
    web *webs = PH_NEW_ARRAY(&function->module->scratch, web, function->value_limit);
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            if (value->type->kind != PH_TYPE_INT)
                continue;
            const ph_type *fixed = fixed_type(value);
            if (fixed)
                value->type = fixed;
            else
                webs[value->index] = (web){value->index, 0, value->type->is_signed ? 1 : -1};
        }
    }
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (user, block)
            for (uint32_t n = 0; n < user->count; n++)
                if (user->operands[n]->type->kind == PH_TYPE_INT &&
                    !takes_any_sign(user->operands[n]))
                    join_or_vote(function, webs, user, n);
    return webs;
}

typedef struct {
    ph_table by_value;
    ph_value **last_phis; /* for ph_place_after() */
} cast_cache;

/* One cast serves all of a value's uses, so it goes just after the value. */
static ph_value *cast_of(ph_function *function, cast_cache *casts, ph_value *value,
                         const ph_type *type)
{
    ph_value *cast = ph_table_get(&casts->by_value, (uintptr_t)value);
    if (cast)
        return cast;
    ph_value *place =
        value->block ? ph_place_after(value, casts->last_phis) : function->entry->first;
    cast = ph_emit_before(function, place, PH_OP_BITCAST, type, &value, 1);
    cast->location = value->block ? value->location : NULL;
    cast->flags = value->flags & PH_NONUNIFORM;
    ph_table_add(function->module->context, &casts->by_value, (uintptr_t)value, cast);
    return cast;
}

void spv_settle_signs(ph_function *function)
{
    web *webs = form_webs(function);
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            const web *chosen = web_of(webs, value);
            if (chosen)
                value->type =
                    ph_type_with_sign(function->module, value->type,
                                      (chosen->votes ? chosen->votes : chosen->habit) > 0);
        }
    }

    cast_cache casts = {
        .last_phis = PH_NEW_ARRAY(&function->module->scratch, ph_value *, function->block_limit)};
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (user, block) {
            for (uint32_t n = 0; n < user->count; n++) {
                ph_value *operand = user->operands[n];
                if (operand->type->kind != PH_TYPE_INT || takes_any_sign(operand))
                    continue;
                const ph_type *required = spv_required_type(function, user, n);
                if (required && required != operand->type)
                    user->operands[n] = cast_of(function, &casts, operand, required);
            }
        }
    }
    ph_table_release(function->module->context, &casts.by_value);
}
