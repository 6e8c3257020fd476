#include "targets/teal/transaction_names.h"

const teal_type_name teal_type_names[TEAL_TYPE_COUNT] = {
    {"unknown", "unknown"},      {"pay", "Payment"},         {"keyreg", "KeyRegistration"},
    {"acfg", "AssetConfig"},     {"axfer", "AssetTransfer"}, {"afrz", "AssetFreeze"},
    {"appl", "ApplicationCall"}, {"stpf", "stpf"},           {"hb", "hb"},
};

const char *const teal_action_names[TEAL_ACTION_COUNT] = {
    "NoOp", "OptIn", "CloseOut", "ClearState", "UpdateApplication", "DeleteApplication",
};
