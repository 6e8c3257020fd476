/* Optimizes a file with libpinhole. It is C++ as well as C.
 *
 *   optimize INPUT [FLAG]... >OUTPUT */
#include <pinhole.h>

#include <stdio.h>
#include <stdlib.h>

static void print(void *user, const ph_diagnostic *diagnostic)
{
    (void)fprintf((FILE *)user, "%s:%u:%u: %s\n", diagnostic->file, diagnostic->line,
                  diagnostic->column, diagnostic->message);
}

/* Returns null on failure. */
static char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes =
        length < 0 || fseek(file, 0, SEEK_SET) ? NULL : (char *)malloc((size_t)length + 1);
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    (void)fclose(file);
    return bytes;
}

int main(int count, char **arguments)
{
    size_t size = 0;
    char *bytes = count > 1 ? read_file(arguments[1], &size) : NULL;
    if (!bytes) {
        (void)fprintf(stderr, "usage: optimize INPUT [FLAG]... (pinhole %s)\n", ph_version());
        return 2;
    }

    ph_input input = {arguments[1], bytes, size};
    ph_output output = {NULL, 0};
    ph_options *options = NULL;
    ph_status status = ph_options_create(&options, (const char *const *)arguments + 2,
                                         (size_t)count - 2, NULL, 0, print, stderr);
    if (status == PH_OK)
        status = ph_optimize_buffer(options, input, &output, print, stderr);
    int failed = status != PH_OK || fwrite(output.data, 1, output.size, stdout) != output.size;

    ph_output_free(&output);
    ph_options_destroy(options);
    free(bytes);
    return failed;
}
