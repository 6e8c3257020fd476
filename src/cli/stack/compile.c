/* `pinhole compile`: LLVM IR, or an executable that clang makes of it. */
#include "cli/stack/commands.h"
#include "cli/stack/run.h"
#include "cli/workspace.h"
#include "targets/stack/llvm/llvm.h"
#include "targets/stack/optimize/optimize.h"
#include "targets/stack/target.h"

#include <errno.h>
#include <strings.h>

typedef struct {
    cli_job *job;
    cli_workspace workspace;
    ph_bytes module, executable;
} build;

static void run_clang(build *work, const char *module, const char *executable)
{
    static const char *const names[] = {"clang",    "clang-19", "clang-18", "clang-17",
                                        "clang-16", "clang-15", "clang-14"};
    int error = ENOENT, status = 0;
    for (size_t n = 0; n < PH_COUNT_OF(names) && error == ENOENT; n++) {
        const char *arguments[] = {names[n],   "-O2", "-Wno-override-module", module, "-o",
                                   executable, NULL};
        error = cli_run_child(&work->workspace, arguments, CLI_SHOW_OUTPUT, &status);
    }
    if (error)
        ph_fail(&work->job->context, PH_NO_POSITION,
                "cannot run clang: %s; an output that ends in .ll does not need it",
                strerror(error));
    if (status)
        ph_fail(&work->job->context, PH_NO_POSITION, "clang failed");
}

static void build_in_workspace(void *argument)
{
    build *work = argument;
    const char *module = cli_workspace_path(&work->workspace, "program", ".ll");
    const char *executable = cli_workspace_path(&work->workspace, "program", "");
    cli_write_file(work->job, module, work->module);
    run_clang(work, module, executable);
    work->executable = ph_read_file(&work->job->context, executable);
}

/* clang works in a folder of its own, so that its failure leaves the old output. */
static ph_bytes build_executable(cli_job *job, ph_bytes module)
{
    build work = {.job = job, .module = module};
    job->interrupts = &work.workspace.interrupts;
    bool worked = cli_with_workspace(&job->context, &work.workspace, build_in_workspace, &work);
    job->interrupts = NULL;
    if (!worked)
        ph_unwind(&job->context);
    return work.executable;
}

static bool wants_ir(const char *output)
{
    const char *extension = strrchr(output, '.');
    return ph_is_standard_output(output) || (extension && strcasecmp(extension, ".ll") == 0);
}

static void compile(cli_job *job, const ph_request *request, void *user)
{
    (void)user;
    sm_run_options limits = cli_stack_run_options(&job->context, request);
    sm_program *program = sm_read_for(&job->context, job->target, job->bytes, request);
    if (limits.max_steps == SM_NO_STEP_LIMIT)
        sm_optimize(program, request->selection, SM_FOR_COMPILING);
    ph_text text = sm_compile_to_llvm(
        program, &(sm_llvm_options){job->subject, limits.max_memory, limits.max_steps});
    ph_bytes module = {text.items, text.count};
    job->writes_executable = !wants_ir(job->output);
    cli_write_output(job, job->writes_executable ? build_executable(job, module) : module);
}

void cli_stack_compile(cli *c)
{
    if (!c->output)
        ph_fail(&c->context, PH_NO_POSITION, "no output was given; pass -o FILE.ll, or -o PROGRAM");
    cli_with_job(c, c->operands.items[0], compile, NULL);
}
