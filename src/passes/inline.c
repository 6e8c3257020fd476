/* Inlines every call in a function, and every call that this brings in. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "ir/copy.h"
#include "ir/memory.h"
#include "passes/merge_returns.h"
#include "passes/pass.h"
#include "passes/size.h"

#include <inttypes.h>

/* A call, and what was around it before its block was split or copied. */
typedef struct {
    ph_value *call;
    uint32_t nesting;
    bool in_continue;
} call_site;

typedef struct {
    ph_optimizer *optimizer;
    ph_function *caller;
    /* Taken from the end, so that splitting a block moves only what is not yet in its own. */
    PH_VECTOR(call_site) pending;
    ph_table summaries; /* by callee */
} inliner;

typedef struct {
    uint32_t nesting;
    bool has_one_way_out, may_exit;
    ph_value *only_return;
} body_summary;

/* The first time, this also merges the callee's returns. */
static const body_summary *prepare(inliner *in, ph_function *callee)
{
    body_summary *summary = ph_table_get(&in->summaries, callee->index);
    if (summary)
        return summary;
    summary = PH_NEW(&callee->module->scratch, body_summary);
    ph_table_add(callee->module->context, &in->summaries, callee->index, summary);
    summary->has_one_way_out = ph_merge_returns(callee);
    ph_require(callee, PH_CONSTRUCTS);
    PH_EACH_BLOCK (block, callee) {
        if (block->nesting > summary->nesting)
            summary->nesting = block->nesting;
        if (block->last->op == PH_OP_RETURN)
            summary->only_return = block->last;
        else if (block->successor_count == 0)
            summary->may_exit = true;
    }
    return summary;
}

static bool fits_limits(const inliner *in, call_site site, uint32_t nesting)
{
    ph_optimizer *optimizer = in->optimizer;
    ph_module *module = optimizer->module;
    if (site.call->callee->value_limit > optimizer->growth_left) {
        if (!optimizer->reported_inlining_limit)
            ph_remark(module->context, site.call->origin,
                      "this call and later ones are not inlined: inlining and unrolling have "
                      "reached their limit of %" PRIu64 " new instructions",
                      optimizer->growth_limit);
        optimizer->reported_inlining_limit = true;
        return false;
    }
    if (module->structured && site.nesting + nesting >= module->deepest_nesting) {
        if (!optimizer->reported_nesting_limit)
            ph_remark(module->context, site.call->origin,
                      "this call is not inlined: control flow would nest deeper than the limit "
                      "of %" PRIu32,
                      module->deepest_nesting);
        optimizer->reported_nesting_limit = true;
        return false;
    }
    return true;
}

/* Each call saves its own words, and all of them together the function's. */
static bool saves_bytes(const ph_value *call)
{
    enum { FUNCTION_WORDS = 14, PARAMETER_WORDS = 3, VARIABLE_WORDS = 11 };
    const ph_function *callee = call->callee;
    uint64_t copies = callee->call_count - !callee->is_exported;
    uint64_t call_words = ph_words_in_value(call);
    /* What is passed through a variable is also stored and loaded. */
    for (uint32_t i = 0; i < call->count; i++)
        call_words += ph_is_local_variable(call->operands[i]) ? VARIABLE_WORDS : 0;
    uint64_t saved = callee->call_count * call_words;
    if (!callee->is_exported)
        saved += FUNCTION_WORDS + PARAMETER_WORDS * (uint64_t)call->count;
    /* The first label and the return go too. */
    uint64_t allowed = copies ? saved / copies + 4 : UINT64_MAX;
    return !copies ||
           ph_words_in_blocks(callee->blocks.items, callee->blocks.count, allowed) <= allowed;
}

/* A non-uniform resource must stay marked as one when its parameter or call is gone. */
static ph_value *keep_nonuniform(ph_function *function, ph_value *place, const ph_value *original,
                                 ph_value *value)
{
    if (!(original->flags & PH_NONUNIFORM) || ph_is_numeric(value->type) ||
        value->type->kind == PH_TYPE_VOID)
        return value;
    ph_value *copy = ph_emit_before(function, place, PH_OP_COPY, value->type, &value, 1);
    copy->flags = PH_NONUNIFORM | PH_SEALED;
    return copy;
}

static void bind_arguments_and_variables(ph_copier *copier, ph_value *call)
{
    ph_function *caller = copier->into;
    const ph_function *callee = call->callee;
    for (uint32_t i = 0; i < call->count; i++)
        copier->values[callee->parameters[i]->index] =
            keep_nonuniform(caller, call, callee->parameters[i], ph_resolve(call->operands[i]));

    PH_EACH_VALUE (value, callee->entry) {
        if (value->op != PH_OP_VARIABLE)
            continue;
        ph_value *variable = ph_copy_value(copier, value);
        ph_prepend_value(caller->entry, variable);
        if (!variable->count && variable->memory == PH_MEMORY_VOLATILE)
            continue;
        /* Each call starts afresh. Storing undef says so, and keeps old values out of phis. */
        ph_value *initial = variable->count ? variable->operands[0]
                                            : ph_undef(caller->module, variable->type->element);
        variable->count = 0;
        ph_emit_before(caller, call, PH_OP_STORE, caller->module->void_type,
                       (ph_value *[]){variable, initial}, 2);
    }
}

static void copy_body(ph_copier *copier, ph_value *call, const ph_value *only_return)
{
    const ph_function *callee = call->callee;
    if (only_return && callee->blocks.count == 1) {
        PH_EACH_VALUE (value, callee->entry)
            if (value != only_return && value->op != PH_OP_VARIABLE)
                ph_insert_before(call, ph_copy_value(copier, value));
        return;
    }
    ph_block *head = call->block;
    ph_block *tail = ph_split_before(copier->into, call);
    ph_copy_blocks(copier, callee->blocks.items, callee->blocks.count);
    ph_end_with_jump(copier->into, head, copier->blocks[callee->entry->index]);
    if (only_return)
        ph_end_with_jump(copier->into, copier->blocks[only_return->block->index], tail);
}

/* Queues the calls of `source`, or their copies. */
static void queue_calls(inliner *in, const ph_function *source, const ph_copier *copier,
                        call_site around)
{
    PH_EACH_BLOCK (block, source) {
        PH_EACH_VALUE (value, block) {
            if (value->op != PH_OP_CALL)
                continue;
            call_site site = {copier ? copier->values[value->index] : value,
                              around.nesting + block->nesting + ph_repeats(block),
                              around.in_continue || block->in_continue};
            PH_PUSH(source->module->context, in->pending, site);
        }
    }
}

/* Counts the calls that a copy of the callee adds, and frees the callee after its last call. */
static void retire_call(inliner *in, ph_function *callee, uint32_t first_new_site)
{
    bool is_unused = --callee->call_count == 0 && !callee->is_exported;
    if (is_unused && ph_is_on(in->optimizer, PH_PASS_DEAD_FUNCTIONS)) {
        ph_remove_function(callee);
        return;
    }
    for (uint32_t i = first_new_site; i < in->pending.count; i++)
        in->pending.items[i].call->callee->call_count++;
}

static const body_summary *refuse(const inliner *in, call_site site, const char *reason)
{
    ph_missed(in->optimizer, PH_PASS_INLINE, site.call->origin, "%s", reason);
    return NULL;
}

/* Returns null if the call is to stay. */
static const body_summary *consider(inliner *in, call_site site)
{
    ph_function *callee = site.call->callee;
    if (!callee->entry)
        return refuse(in, site, "the function's body is elsewhere, or is left as it is");
    if (callee->dont_inline)
        return refuse(in, site, "the function, or a parameter's decoration, forbids it");
    if (callee->has_pins || (site.call->flags & PH_PINNED))
        return refuse(in, site, "an unfamiliar instruction may refer to the call or the body");
    if (callee->is_recursive || callee == in->caller)
        return refuse(in, site, "the function is recursive");
    ph_require(callee, PH_CFG);
    if (in->optimizer->selection->for_size && !saves_bytes(site.call))
        return refuse(in, site, "it would take more bytes");
    if (!fits_limits(in, site, 0))
        return NULL;

    const body_summary *body = prepare(in, callee);
    if (!body->has_one_way_out)
        return refuse(in, site, "the function's returns cannot be merged into one");
    if (site.in_continue && callee->module->structured && (body->may_exit || !body->only_return))
        return refuse(in, site,
                      "the function may not come back, and the call is in a continue construct");
    return fits_limits(in, site, body->nesting) ? body : NULL;
}

static bool inline_call(inliner *in, call_site site)
{
    const body_summary *body = consider(in, site);
    if (!body)
        return false;
    ph_value *call = site.call;
    ph_function *callee = call->callee;
    ph_module *module = callee->module;
    in->optimizer->growth_left -= callee->value_limit;

    ph_arena_mark mark = ph_arena_save(&module->scratch);
    ph_copier copier = ph_start_copying(callee, in->caller);
    copier.call_site = call->location;
    bind_arguments_and_variables(&copier, call);
    copy_body(&copier, call, body->only_return);
    ph_value *result = body->only_return && body->only_return->count
                           ? ph_copy_of(&copier, body->only_return->operands[0])
                           : ph_undef(module, call->type);
    ph_replace(in->caller, call, keep_nonuniform(in->caller, call, call, result));

    uint32_t first_new_site = in->pending.count;
    queue_calls(in, callee, &copier, site);
    retire_call(in, callee, first_new_site);
    ph_arena_restore(&module->scratch, mark);
    return true;
}

bool ph_inline_calls(ph_optimizer *optimizer, ph_function *function)
{
    inliner in = {.optimizer = optimizer, .caller = function};
    queue_calls(&in, function, NULL, (call_site){0});
    bool changed = false;
    while (in.pending.count)
        changed |= inline_call(&in, PH_POP(in.pending));
    PH_RELEASE(optimizer->module->context, in.pending);
    ph_table_release(optimizer->module->context, &in.summaries);
    return changed;
}
