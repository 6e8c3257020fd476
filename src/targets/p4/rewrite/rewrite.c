#include "targets/p4/rewrite/rewriter.h"

const ph_own_pass p4_passes[] = {
#define P4_PASS(id, name, levels, summary, needs) {name, levels, summary, needs},
#include "targets/p4/rewrite/passes.def"
#undef P4_PASS
    {0},
};

void p4_log(p4_rewriter *rewriter, const char *name, const p4_node *node)
{
    p4_program *program = rewriter->program;
    PH_PUSH(program->context, rewriter->log,
            (p4_rewrite_record){program->tokens.items[node->at].start, name});
}

bool p4_permit(p4_rewriter *rewriter, p4_pass pass, const p4_node *node)
{
    if (!rewriter->is_on[pass] ||
        !ph_permit_own(rewriter->selection, &p4_passes[pass], p4_position(rewriter->program, node)))
        return false;
    p4_log(rewriter, p4_passes[pass].name, node);
    return true;
}

void p4_missed(p4_rewriter *rewriter, p4_pass pass, const p4_node *node, const char *reason)
{
    if (rewriter->is_on[pass])
        ph_own_missed(rewriter->selection, &p4_passes[pass], p4_position(rewriter->program, node),
                      "%s", reason);
}

p4_rewrite_log p4_rewrite(p4_program *program, const ph_selection *selection, bool is_flat)
{
    p4_rewriter rewriter = {.program = program, .selection = selection, .is_flat = is_flat};
    for (p4_pass id = 0; id < P4_PASS_COUNT; id++) {
        ph_own_pass pass = p4_passes[id];
        if (id == P4_PASS_INLINE_CONSTANTS && is_flat)
            pass.levels = PH_AT_ANY_LEVEL;
        rewriter.is_on[id] = ph_own_is_on(selection, &pass);
    }
    p4_find_origins(program);
    for (uint32_t i = 0; i < program->root->count; i++)
        p4_rewrite_code(&rewriter, program->root, &program->root->items[i]);
    return rewriter.log;
}
