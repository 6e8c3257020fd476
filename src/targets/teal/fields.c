#include "targets/teal/fields.h"

enum { ARRAY = TEAL_FIELD_IS_ARRAY, EFFECT = TEAL_FIELD_IS_EFFECT, APP = TEAL_FIELD_IS_APP };

const teal_field teal_fields[TEAL_FIELD_COUNT] = {
#define TEAL_FIELD(group, id, ...) {__VA_ARGS__},
#include "targets/teal/fields.def"
#undef TEAL_FIELD
};

#define GROUP(first, last)                                                                         \
    {                                                                                              \
        TEAL_FIELD_##first, TEAL_FIELD_##last + 1                                                  \
    }

static const teal_field_group groups[128] = {
    ['T'] = GROUP(TXN_SENDER, TXN_REJECT_VERSION), /* those that are no arrays */
    ['A'] = GROUP(TXN_SENDER, TXN_REJECT_VERSION), /* the arrays */
    ['I'] = GROUP(TXN_SENDER, TXN_REJECT_VERSION), /* those that can be set */
    ['G'] = GROUP(GLOBAL_MIN_TXN_FEE, GLOBAL_PAYOUTS_MAX_BALANCE),
    ['H'] = GROUP(HOLDING_BALANCE, HOLDING_FROZEN),
    ['S'] = GROUP(ASSET_TOTAL, ASSET_CREATOR),
    ['P'] = GROUP(APP_APPROVAL_PROGRAM, APP_FAMILY_BOX_ACCESS),
    ['Q'] = GROUP(APP_APPROVAL_PROGRAM, APP_FAMILY_BOX_ACCESS), /* those that can be set */
    ['C'] = GROUP(ACCOUNT_BALANCE, ACCOUNT_LAST_HEARTBEAT),
    ['V'] = GROUP(VOTER_BALANCE, VOTER_INCENTIVE_ELIGIBLE),
    ['K'] = GROUP(BLOCK_SEED, BLOCK_SHA512_TXN_COMMITMENT),
    ['J'] = GROUP(JSON_STRING, JSON_OBJECT),
    ['6'] = GROUP(BASE64_URL_ENCODING, BASE64_STD_ENCODING),
    ['E'] = GROUP(ECDSA_SECP256K1, ECDSA_SECP256R1),
    ['R'] = GROUP(VRF_ALGORAND, VRF_ALGORAND),
    ['U'] = GROUP(CURVE_BN254G1, CURVE_BLS12_381G2),
    ['M'] = GROUP(MIMC_BN254_MP110, MIMC_BLS12_381_MP111),
    ['O'] = GROUP(POSEIDON_BN254T2, POSEIDON_BLS12_381T2),
};

teal_field_group teal_field_group_of(char letter)
{
    return groups[(unsigned char)letter % 128];
}

unsigned teal_field_version(char letter, teal_field_id id)
{
    const teal_field *field = &teal_fields[id];
    bool is_array = field->traits & TEAL_FIELD_IS_ARRAY;
    if (letter == 'I' || letter == 'Q')
        return field->set_version;
    return is_array == (letter == 'A') ? field->version : 0;
}
