/* The fields of transactions, accounts and the rest, which some opcodes take as an immediate. */
#ifndef PH_TARGETS_TEAL_FIELDS_H
#define PH_TARGETS_TEAL_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

/* Every field of every group, such as TEAL_FIELD_TXN_SENDER. An immediate counts from the first of
 * its group. Transactions come first, so their immediates are these very values. */
typedef enum {
#define TEAL_FIELD(group, id, ...) TEAL_FIELD_##group##_##id,
#include "targets/teal/fields.def"
#undef TEAL_FIELD
    TEAL_FIELD_COUNT,
    TEAL_NO_FIELD = TEAL_FIELD_COUNT,
    TEAL_TXN_FIELD_COUNT = TEAL_FIELD_GLOBAL_MIN_TXN_FEE,
} teal_field_id;

typedef enum {
    TEAL_FIELD_IS_ARRAY = 1 << 0,
    TEAL_FIELD_IS_EFFECT = 1 << 1, /* known only once its transaction has run */
    TEAL_FIELD_IS_APP = 1 << 2,    /* fails in a logic signature */
} teal_field_trait;

typedef struct {
    const char *name;
    char type;      /* a letter, as for an opcode's results */
    uint8_t length; /* of a byte string; 0 if it varies */
    uint8_t version;
    uint8_t set_version; /* for itxn_field and app_params_set; 0 if none can set it */
    uint8_t traits;
} teal_field;

extern const teal_field teal_fields[TEAL_FIELD_COUNT];

typedef struct {
    teal_field_id first, end;
} teal_field_group;

/* The group that a letter of teal_opcode.immediates names. It is empty if that is no field. */
teal_field_group teal_field_group_of(char letter);

/* The first version in which the letter admits the field, or 0 if none does. */
unsigned teal_field_version(char letter, teal_field_id id);

#endif
