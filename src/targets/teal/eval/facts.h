/* A scenario: all that a program can learn about its group and the ledger, as separate facts.
 *
 * A fact that is not there when a run asks for it is added then, with a default or an invented
 * value. So a scenario holds just what matters, and can be changed one fact at a time. */
#ifndef PH_TARGETS_TEAL_EVAL_FACTS_H
#define PH_TARGETS_TEAL_EVAL_FACTS_H

#include "targets/teal/encodings.h"
#include "targets/teal/eval/value.h"

enum {
    TEAL_GROUP_LIMIT = 16,
    TEAL_LOG_LIMIT = 32,
    TEAL_LOG_SIZE_LIMIT = 1024,
    TEAL_KEY_LIMIT = 64,
    TEAL_STATE_LIMIT = 128, /* bytes of a key and its value */
    TEAL_BOX_LIMIT = 32768,
    TEAL_PROGRAM_LIMIT = 8 * TEAL_PAGE_SIZE,
    /* Smaller numbers can only be places in a transaction's lists. */
    TEAL_LOWEST_ID = 256,
    TEAL_DEFAULT_APPLICATION = 1001,
    TEAL_INVENTED_ID = 2000, /* the first that a search tries */
    TEAL_MIN_FEE = 1000,
    TEAL_MIN_BALANCE_STEP = 100000,
};

/* With the members of the key that each uses. An application's `id` is 0 for the running one, and a
 * transaction's is its distance after the running one, modulo 2^64. Where a kind has a `field`,
 * TEAL_NO_FIELD asks whether the thing exists. */
typedef enum {
    TEAL_FACT_GLOBAL,         /* field */
    TEAL_FACT_TXN,            /* id, field, index */
    TEAL_FACT_SCRATCH,        /* id, index: what an earlier call left */
    TEAL_FACT_INNER,          /* id (from 0), field, index: an inner transaction's effects */
    TEAL_FACT_ARGUMENT,       /* index */
    TEAL_FACT_ARGUMENT_COUNT, /* of a logic signature */
    TEAL_FACT_ONLINE_STAKE,
    TEAL_FACT_BLOCK,        /* id (the round), field */
    TEAL_FACT_ACCOUNT,      /* account, field */
    TEAL_FACT_HOLDING,      /* account, id, field */
    TEAL_FACT_ASSET,        /* id, field */
    TEAL_FACT_APP,          /* id, field */
    TEAL_FACT_GLOBAL_STATE, /* id, name */
    TEAL_FACT_LOCAL_STATE,  /* account, id, name */
    TEAL_FACT_OPT_IN,       /* account, id */
    TEAL_FACT_BOX,          /* id, name */
    TEAL_FACT_TEMPLATE,     /* name, index (a teal_template_kind) */
    /* Present if it is available besides what the group's lists name. */
    TEAL_FACT_ACCOUNT_ACCESS, /* account */
    TEAL_FACT_ASSET_ACCESS,   /* id */
    TEAL_FACT_APP_ACCESS,     /* id, which is never 0 */
    TEAL_FACT_BOX_ACCESS,     /* id, name */
} teal_fact_kind;

typedef enum { TEAL_UINT_TEMPLATE, TEAL_BYTES_TEMPLATE, TEAL_ADDRESS_TEMPLATE } teal_template_kind;

typedef struct {
    teal_fact_kind kind;
    teal_field_id field;
    uint64_t id, index;
    ph_bytes account, name;
} teal_key;

typedef struct {
    teal_key key;
    teal_value value;
    bool is_present;
    /* A file gave it. These come first. */
    bool is_given;
    /* Its place among its scenario's facts. */
    uint32_t order;
    /* The scenario's `clock` when a run last asked for it. */
    uint32_t last_use;
} teal_fact;

static inline teal_key teal_template_key(const teal_constant *constant)
{
    teal_template_kind kind = constant->type == TEAL_UINT ? TEAL_UINT_TEMPLATE
                              : constant->is_address      ? TEAL_ADDRESS_TEMPLATE
                                                          : TEAL_BYTES_TEMPLATE;
    return (teal_key){.kind = TEAL_FACT_TEMPLATE,
                      .index = kind,
                      .name = teal_text_bytes(constant->template_name)};
}

/* What a fact may be on a real ledger. */
typedef struct {
    /* 'i', 'b', 'a' for either, or 0 if it is only present or absent. */
    char type;
    bool may_be_absent;
    /* Bounds on a number, or on a string's length. Type 'a' has them for strings only. */
    uint64_t least, most;
} teal_shape;

teal_shape teal_shape_of(const teal_key *key);
teal_shape teal_shape_of_field(teal_field_id field);
bool teal_fits(teal_shape shape, teal_value value);
/* 0, or the fewest zero bytes. */
teal_value teal_blank_value(teal_shape shape);

/* The field that counts an array. */
static inline teal_field_id teal_count_field(teal_field_id array)
{
    return array + 1;
}

static inline bool teal_is_count_field(teal_field_id field)
{
    return field > 0 && (teal_fields[field - 1].traits & TEAL_FIELD_IS_ARRAY);
}

/* Only `arena` needs setting. Facts do not move, and keep the order in which they were added. */
typedef struct {
    ph_arena *arena;
    PH_VECTOR(teal_fact *) list;
    ph_table table;
} teal_fact_set;

teal_fact *teal_find_fact(const teal_fact_set *facts, const teal_key *key);
/* It must be new. It starts absent, with a copy of the key's bytes. */
teal_fact *teal_add_fact(teal_fact_set *facts, const teal_key *key);
/* Finds or adds it, and makes it present with a copy of the value. */
teal_fact *teal_set_fact(teal_fact_set *facts, const teal_key *key, teal_value value);
/* Gives nothing back to the arena. */
void teal_clear_facts(teal_fact_set *facts);

/* May change a new fact from its default. */
typedef void teal_inventor(void *user, teal_fact *fact);

typedef struct {
    teal_fact_set facts;
    teal_inventor *invent; /* may be null */
    void *user;
    uint32_t clock;
} teal_scenario;

teal_fact *teal_learn(teal_scenario *scenario, const teal_key *key);

void teal_application_address(uint64_t id, uint8_t out[TEAL_ADDRESS_SIZE]);

#endif
