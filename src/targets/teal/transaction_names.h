/* The values of a transaction's TypeEnum and OnCompletion. */
#ifndef PH_TARGETS_TEAL_TRANSACTION_NAMES_H
#define PH_TARGETS_TEAL_TRANSACTION_NAMES_H

#include "base/file.h"

enum {
    TEAL_TYPE_UNKNOWN,
    TEAL_TYPE_PAYMENT,
    TEAL_TYPE_KEY_REGISTRATION,
    TEAL_TYPE_ASSET_CONFIG,
    TEAL_TYPE_ASSET_TRANSFER,
    TEAL_TYPE_ASSET_FREEZE,
    TEAL_TYPE_CALL,
    TEAL_TYPE_STATE_PROOF,
    TEAL_TYPE_HEARTBEAT,
    TEAL_TYPE_COUNT
};

enum {
    TEAL_ACTION_NO_OP,
    TEAL_ACTION_OPT_IN,
    TEAL_ACTION_CLOSE_OUT,
    TEAL_ACTION_CLEAR_STATE,
    TEAL_ACTION_UPDATE,
    TEAL_ACTION_DELETE,
    TEAL_ACTION_COUNT
};

typedef struct {
    const char *brief; /* as the Type field has it */
    const char *full;
} teal_type_name;

extern const teal_type_name teal_type_names[TEAL_TYPE_COUNT];
extern const char *const teal_action_names[TEAL_ACTION_COUNT];

/* By its brief name. TEAL_TYPE_COUNT if there is none. */
unsigned teal_type_named(ph_bytes name);

#endif
