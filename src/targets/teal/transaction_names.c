#include "targets/teal/transaction_names.h"

#include "targets/teal/bytes.h"

const teal_type_name teal_type_names[TEAL_TYPE_COUNT] = {
    {"unknown", "unknown"},      {"pay", "Payment"},         {"keyreg", "KeyRegistration"},
    {"acfg", "AssetConfig"},     {"axfer", "AssetTransfer"}, {"afrz", "AssetFreeze"},
    {"appl", "ApplicationCall"}, {"stpf", "stpf"},           {"hb", "hb"},
};

const char *const teal_action_names[TEAL_ACTION_COUNT] = {
    "NoOp", "OptIn", "CloseOut", "ClearState", "UpdateApplication", "DeleteApplication",
};

unsigned teal_type_named(ph_bytes name)
{
    unsigned type = 0;
    while (type < TEAL_TYPE_COUNT &&
           !teal_same_bytes(name, teal_text_bytes(teal_type_names[type].brief)))
        type++;
    return type;
}
