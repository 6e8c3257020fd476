/* Reading and replacing files, in a temporary folder. */
#include "fixture.h"

#include "base/file.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    ph_context *context;
    const char *path, *contents;
} file_job;

static void write_file(void *argument)
{
    const file_job *job = argument;
    ph_write_file(job->context, job->path, (ph_bytes){job->contents, strlen(job->contents)});
}

static void read_file(void *argument)
{
    file_job *job = argument;
    ph_bytes bytes = ph_read_file(job->context, job->path);
    job->contents = bytes.data;
    assert_int_equal(strlen(job->contents), bytes.size);
}

static bool try_write(fixture *test, const char *path, const char *contents)
{
    return ph_try(&test->context, write_file, &(file_job){&test->context, path, contents});
}

/* Returns null after an error. */
static const char *try_read(fixture *test, const char *path)
{
    file_job job = {&test->context, path, NULL};
    return ph_try(&test->context, read_file, &job) ? job.contents : NULL;
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

/* Returns how many files there were. */
static unsigned empty_the_folder(void)
{
    unsigned count = 0;
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += unlink(entry->d_name) == 0;
    assert_true(folder && closedir(folder) == 0);
    return count;
}

static void replacing_a_file_keeps_its_permissions(void **state)
{
    assert_true(try_write(*state, "out", "a longer text"));
    assert_int_equal(chmod("out", 0640), 0);
    assert_true(try_write(*state, "./out", "short"));
    assert_string_equal(try_read(*state, "out"), "short");
    assert_int_equal(mode_of("out") & 0777, 0640);
    assert_true(try_write(*state, "out", ""));
    assert_string_equal(try_read(*state, "out"), "");
    assert_int_equal(empty_the_folder(), 1);
}

static void the_old_file_survives_a_failed_write(void **state)
{
    fixture *test = *state;
    assert_true(try_write(test, "out", "old"));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    bool written = try_write(test, "out", "more than four bytes");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);

    assert_false(written);
    assert_non_null(strstr(test->error, "cannot write"));
    assert_string_equal(try_read(test, "out"), "old");
    assert_int_equal(empty_the_folder(), 1);
}

static void symbolic_links_are_written_through(void **state)
{
    assert_int_equal(symlink("target", "link"), 0);
    assert_true(try_write(*state, "link", "created"));
    assert_string_equal(try_read(*state, "target"), "created");
    assert_true(try_write(*state, "link", "replaced"));
    assert_string_equal(try_read(*state, "target"), "replaced");
    assert_true(S_ISLNK(mode_of("link")));
    assert_int_equal(empty_the_folder(), 2);
}

static void a_device_is_not_replaced(void **state)
{
    assert_true(try_write(*state, "/dev/null", "gone"));
    assert_true(S_ISCHR(mode_of("/dev/null")));
    assert_string_equal(try_read(*state, "/dev/null"), "");
}

static void missing_files_and_folders_are_errors(void **state)
{
    fixture *test = *state;
    assert_null(try_read(test, "missing"));
    assert_non_null(strstr(test->error, "cannot open"));
    assert_null(try_read(test, "."));
    assert_non_null(strstr(test->error, "cannot read"));
    assert_false(try_write(test, "missing/out", "text"));
    assert_false(try_write(test, ".", "text"));
    assert_int_equal(empty_the_folder(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(replacing_a_file_keeps_its_permissions), TEST(the_old_file_survives_a_failed_write),
        TEST(symbolic_links_are_written_through),     TEST(a_device_is_not_replaced),
        TEST(missing_files_and_folders_are_errors),
    };
    char folder[] = "/tmp/pinhole-files-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return rmdir(folder) != 0 || failures;
}
