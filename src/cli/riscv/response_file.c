#include "cli/riscv/response_file.h"

#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST_NESTING = 32, MOST_FILES = 2000 };

static const char spaces[] = " \t\r\n\v\f";

typedef struct {
    ph_context *context;
    ph_strings words;
    unsigned files_read;
} expansion;

/* Quotes keep spaces, and a backslash keeps any character, even between quotes. */
static const char *take_word(ph_context *context, const char **rest)
{
    ph_text word = {0};
    const char *at = *rest;
    for (char quote = '\0'; *at && (quote || !strchr(spaces, *at)); at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? '\0' : *at);
        } else {
            at += at[0] == '\\' && at[1];
            PH_PUSH(context, word, *at);
        }
    }
    *rest = at;
    PH_PUSH(context, word, '\0');
    return word.items;
}

static bool is_readable_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) && access(path, R_OK) == 0;
}

static void expand(expansion *e, const char *argument, unsigned depth)
{
    if (*argument != '@' || !is_readable_file(argument + 1)) {
        PH_PUSH(e->context, e->words, argument);
        return;
    }
    if (depth == DEEPEST_NESTING || e->files_read++ == MOST_FILES)
        ph_fail(e->context, PH_NO_POSITION, "response files may nest %d deep, and be %d in all",
                DEEPEST_NESTING, MOST_FILES);
    const char *rest = ph_read_file(e->context, argument + 1).data;
    while (*(rest += strspn(rest, spaces)))
        expand(e, take_word(e->context, &rest), depth + 1);
}

ph_strings cli_expand_response_files(ph_context *context, char *const *arguments)
{
    expansion e = {.context = context};
    for (; *arguments; arguments++)
        expand(&e, *arguments, 0);
    return e.words;
}
