/* `pinhole compile`: LLVM IR, or an executable that clang makes of it. */
#include "cli/stack/commands.h"
#include "cli/stack/run.h"
#include "targets/stack/llvm/llvm.h"
#include "targets/stack/optimize/optimize.h"
#include "targets/stack/target.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct {
    ph_context *context;
    ph_bytes module, executable;
    ph_text module_path, executable_path;
} build;

static pid_t start_clang(const build *work)
{
    static const char *const names[] = {"clang",    "clang-19", "clang-18", "clang-17",
                                        "clang-16", "clang-15", "clang-14"};
    int error = ENOENT;
    pid_t child = 0;
    for (size_t n = 0; n < PH_COUNT_OF(names) && error == ENOENT; n++) {
        const char *arguments[] = {names[n],
                                   "-O2",
                                   "-Wno-override-module",
                                   work->module_path.items,
                                   "-o",
                                   work->executable_path.items,
                                   NULL};
        error = posix_spawnp(&child, names[n], NULL, NULL, (char *const *)arguments, environ);
    }
    if (error)
        ph_fail(work->context, PH_NO_POSITION,
                "cannot run clang: %s; an output that ends in .ll does not need it",
                strerror(error));
    return child;
}

static void run_clang(void *argument)
{
    build *work = argument;
    ph_write_file(work->context, work->module_path.items, work->module);
    int status = 0;
    if (waitpid(start_clang(work), &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status))
        ph_fail(work->context, PH_NO_POSITION, "clang failed");
    work->executable = ph_read_file(work->context, work->executable_path.items);
}

/* clang works in a folder of its own, so that its failure leaves the old output. */
static ph_bytes build_executable(ph_context *context, ph_bytes module)
{
    const char *temporary = getenv("TMPDIR");
    ph_text folder = {0};
    ph_append(context, &folder, "%s/pinhole-XXXXXX",
              temporary && *temporary == '/' ? temporary : "/tmp");
    if (!mkdtemp(folder.items))
        ph_fail(context, PH_NO_POSITION, "cannot make a temporary folder: %s", strerror(errno));
    build work = {.context = context, .module = module};
    ph_append(context, &work.module_path, "%s/program.ll", folder.items);
    ph_append(context, &work.executable_path, "%s/program", folder.items);
    bool worked = ph_try(context, run_clang, &work);
    (void)unlink(work.module_path.items);
    (void)unlink(work.executable_path.items);
    (void)rmdir(folder.items);
    if (!worked)
        ph_unwind(context);
    return work.executable;
}

/* Whoever may read it may run it. */
static void make_executable(ph_context *context, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        chmod(path, (status.st_mode & 0777) | (status.st_mode & 0444) >> 2) != 0)
        ph_fail(context, PH_NO_POSITION, "cannot make '%s' executable: %s", path, strerror(errno));
}

static bool wants_ir(const char *output)
{
    const char *extension = strrchr(output, '.');
    return strcmp(output, "-") == 0 || (extension && strcmp(extension, ".ll") == 0);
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
    if (wants_ir(job->output)) {
        cli_write_output(job, module);
    } else {
        cli_write_output(job, build_executable(&job->context, module));
        make_executable(&job->context, job->output);
    }
}

void cli_stack_compile(cli *c)
{
    cli_sole_target(c);
    if (!c->output)
        ph_fail(&c->context, PH_NO_POSITION, "no output was given; pass -o FILE.ll, or -o PROGRAM");
    cli_with_job(c, c->operands.items[0], compile, NULL);
}
