#include "targets/teal/warnings.h"

#include "targets/teal/bytes.h"

typedef bool sign(const teal_instruction *instruction);

static const teal_instruction *find(const teal_code *code, sign *matches)
{
    for (uint32_t i = 0; i < code->count; i++) {
        if (matches(&code->items[i]))
            return &code->items[i];
    }
    return NULL;
}

static bool reads_own_call(const teal_instruction *instruction)
{
    teal_field_id field = teal_field_of(instruction);
    return (instruction->op == TEAL_TXN || instruction->op == TEAL_TXNA) &&
           field >= TEAL_FIELD_TXN_APPLICATION_ID && field <= TEAL_FIELD_TXN_NUM_ACCOUNTS;
}

static bool reads_transfer(const teal_instruction *instruction)
{
    teal_field_id field = teal_field_of(instruction);
    return field <= TEAL_FIELD_TXN_ASSET_CLOSE_TO || field == TEAL_FIELD_TXN_REKEY_TO;
}

static bool hashes_program(const teal_instruction *instruction)
{
    return instruction->op == TEAL_ED25519VERIFY;
}

static bool reads_budget(const teal_instruction *instruction)
{
    return teal_reads(instruction) & TEAL_STATE_BUDGET;
}

/* A method's selector, ARC-4's mark of a result, or an error message. */
static bool suggests_arc56(const teal_instruction *instruction)
{
    teal_constants constants = teal_constants_of(instruction);
    for (uint32_t i = 0; i < constants.count; i++) {
        if (teal_starts_with(constants.items[i]->bytes, "\x15\x1f\x7c\x75"))
            return true;
    }
    const char *beside = instruction->comment ? instruction->comment->beside : NULL;
    bool is_check = instruction->op == TEAL_ASSERT || instruction->op == TEAL_ERR;
    return instruction->op == TEAL_METHOD || (beside && (is_check || strstr(beside, "method \"")));
}

static bool pushes_literal(const teal_instruction *instruction)
{
    char letter = teal_opcodes[instruction->op].immediates[0];
    return (letter == 'i' || letter == 'b') && !instruction->constant->template_name;
}

/* Such as PyTeal's Nonce, or a template that has been filled. */
static void warn_of_nonce(ph_context *context, const teal_code *code)
{
    for (uint32_t i = 0; i + 1 < code->count; i++) {
        const teal_instruction *push = &code->items[i];
        if (pushes_literal(push) && push[1].op == TEAL_POP) {
            ph_warn(
                context, push->origin,
                "this unused constant may be gone, so logic signatures that differ only in it "
                "may share one address; write it as a TMPL_ variable, and fill that afterwards");
            return;
        }
    }
}

void teal_warn_of_new_bytes(const teal_program *program, const teal_code *code, bool has_source_map)
{
    ph_context *context = program->context;
    bool is_signature = program->mode == TEAL_MODE_SIGNATURE;
    bool may_be_signature = program->mode == TEAL_MODE_EITHER && !find(code, reads_own_call) &&
                            (program->version == 1 || find(code, reads_transfer));
    if (is_signature || may_be_signature) {
        ph_warn(context, PH_NO_POSITION,
                "%s logic signature%s has a new address, and delegations of the old bytes do not "
                "cover it; optimize only before its first use",
                is_signature ? "this" : "if this is a", is_signature ? "" : ", it");
        warn_of_nonce(context, code);
    } else if (!has_source_map && find(code, suggests_arc56)) {
        ph_warn(context, PH_NO_POSITION,
                "an ARC-56 file or source map made from the old program is now stale; make it "
                "again, or translate it with --source-map");
    }

    const teal_instruction *found = find(code, hashes_program);
    if (found)
        ph_warn(context, found->origin,
                "ed25519verify covers the program's hash, so signatures made for the old bytes "
                "will not verify");
    found = find(code, reads_budget);
    if (found)
        ph_warn(context, found->origin,
                "global OpcodeBudget will read differently, so what depends on it may change, such "
                "as the inner calls that top it up");
}
