#include "base/file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 64 * 1024, TEMPORARY_NAME_TRIES = 1000, MOST_LINKS = 40 };

/* After a failed read or write. Whoever made a pipe may have made it one that does not block. */
static bool can_try_again(int descriptor, short event)
{
    if (errno == EAGAIN)
        return poll(&(struct pollfd){descriptor, event, 0}, 1, -1) > 0 || errno == EINTR;
    return errno == EINTR;
}

ssize_t ph_read_some(int descriptor, void *bytes, size_t capacity)
{
    ssize_t count;
    do
        count = read(descriptor, bytes, capacity);
    while (count < 0 && can_try_again(descriptor, POLLIN));
    return count;
}

typedef struct {
    ph_context *context;
    int descriptor;
    ph_text contents;
} reading;

static void read_to_end(void *argument)
{
    reading *job = argument;
    struct stat status;
    size_t step = READ_STEP;
    if (fstat(job->descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
        step = (size_t)status.st_size;

    for (;; step = 0) {
        if (job->contents.count + step > PH_LARGEST_INPUT)
            ph_fail(job->context, PH_NO_POSITION, "the file is larger than the limit of 1 GiB");
        PH_RESERVE(job->context, job->contents, step + 2);
        ssize_t got = ph_read_some(job->descriptor, job->contents.items + job->contents.count,
                                   job->contents.capacity - job->contents.count - 1);
        if (got == 0)
            break;
        if (got < 0)
            ph_fail(job->context, PH_NO_POSITION, "cannot read: %s", strerror(errno));
        job->contents.count += (uint32_t)got;
    }
    job->contents.items[job->contents.count] = '\0';
}

ph_bytes ph_read_file(ph_context *context, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    reading job = {.context = context,
                   .descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)};
    if (job.descriptor < 0)
        ph_fail(context, PH_NO_POSITION, "cannot open: %s", strerror(errno));
    bool complete = ph_try(context, read_to_end, &job);
    if (!is_standard)
        close(job.descriptor);
    if (!complete)
        ph_unwind(context);
    return (ph_bytes){job.contents.items, job.contents.count};
}

/* Returns the last part of the path, or null if the folder before it is not there. */
static const char *find_folder(const char *path, struct stat *status)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    return (size_t)length < sizeof folder && stat(folder, status) == 0 ? name : NULL;
}

static bool is_one_node(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool ph_is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    if (strcmp(first, "-") == 0 || strcmp(second, "-") == 0)
        return strcmp(first, second) == 0;
    if (stat(first, &a) == 0 && stat(second, &b) == 0)
        return S_ISREG(a.st_mode) && is_one_node(&a, &b);
    const char *first_name = find_folder(first, &a), *second_name = find_folder(second, &b);
    if (!first_name || !second_name)
        return strcmp(first, second) == 0;
    return strcmp(first_name, second_name) == 0 && is_one_node(&a, &b);
}

/* These return 0 or an errno. */

int ph_write_all(int descriptor, ph_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, (const char *)bytes.data + done, bytes.size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (!can_try_again(descriptor, POLLOUT))
            return errno;
    }
    return 0;
}

static int write_and_close(int descriptor, ph_bytes bytes)
{
    if (descriptor < 0)
        return errno;
    int error = ph_write_all(descriptor, bytes);
    return close(descriptor) != 0 && !error ? errno : error;
}

/* With its last slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static int write_by_renaming(const char *path, ph_bytes bytes, mode_t mode, const struct stat *old)
{
    char temporary[PATH_MAX];
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        if (snprintf(temporary, sizeof temporary, "%.*s.pinhole-%ld-%d.tmp", folder_length(path),
                     path, (long)getpid(), attempt) >= (int)sizeof temporary)
            return ENAMETOOLONG;
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0 && (errno != EEXIST || attempt == TEMPORARY_NAME_TRIES))
            return errno;
    }
    /* Only root can keep another's ownership, and not every file system has modes. */
    if (old) {
        (void)!fchown(descriptor, old->st_uid, old->st_gid);
        (void)fchmod(descriptor, (old->st_mode & 0777) | ((old->st_mode & 0444) >> 2 & mode));
    }

    int error = write_and_close(descriptor, bytes);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

/* Follows symbolic links as opening the path would, even to a file that does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX])
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    for (int count = 0; count < MOST_LINKS; count++) {
        char next[PATH_MAX];
        ssize_t length = readlink(target, next, sizeof next);
        if (length <= 0)
            return 0;
        int kept = next[0] == '/' ? 0 : folder_length(target);
        if (kept + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(target + kept, next, (size_t)length);
        target[kept + length] = '\0';
    }
    return ELOOP;
}

static int replace(const char *path, ph_bytes bytes, mode_t mode, const struct stat *old)
{
    char target[PATH_MAX];
    int error = follow_links(path, target);
    if (error)
        return error;

    static const int numbers[] = {PH_INTERRUPTS};
    sigset_t interrupts, usual;
    sigemptyset(&interrupts);
    for (size_t i = 0; i < PH_COUNT_OF(numbers); i++)
        sigaddset(&interrupts, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &interrupts, &usual);
    error = write_by_renaming(target, bytes, mode, old);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return error;
}

/* A file that was opened for the process must stay the one that its opener holds. */
static bool names_descriptor(const char *path)
{
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

bool ph_is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static int write_to_path(const char *path, ph_bytes bytes, mode_t mode)
{
    struct stat old;
    if (ph_is_standard_output(path))
        return ph_write_all(STDOUT_FILENO, bytes);
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace(path, bytes, mode, NULL) : errno;
    if (S_ISREG(old.st_mode) && !names_descriptor(path))
        return replace(path, bytes, mode, &old);
    return write_and_close(open(path, O_WRONLY | O_TRUNC | O_CLOEXEC), bytes);
}

static void fail_if(ph_context *context, int error)
{
    if (error)
        ph_fail(context, PH_NO_POSITION, "cannot write: %s", strerror(error));
}

void ph_write_file(ph_context *context, const char *path, ph_bytes bytes)
{
    fail_if(context, write_to_path(path, bytes, 0666));
}

void ph_write_executable(ph_context *context, const char *path, ph_bytes bytes)
{
    fail_if(context, write_to_path(path, bytes, 0777));
}
