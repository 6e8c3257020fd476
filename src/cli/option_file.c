/* @FILE: arguments split at white space. Quotes keep spaces, and # starts a comment. */
#include "cli/cli.h"

enum { DEEPEST_NESTING = 8, MOST_FILES = 1000 };

typedef struct {
    cli *c;
    cli_words *words;
    unsigned files_read;
} expander;

static void expand(expander *e, const char *argument, unsigned depth);

static bool is_space(char character)
{
    return character && strchr(" \t\r\n\v\f", character);
}

static unsigned line_of(const char *text, const char *place)
{
    unsigned line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

/* Returns the word that starts at `*at`, without its quotes, and moves past it. */
static const char *read_word(ph_context *context, const char *text, const char **at)
{
    ph_text word = {0};
    const char *opening = NULL;
    for (; **at && **at != '\n' && (opening || !is_space(**at)); ++*at) {
        if (opening ? **at == *opening : **at == '"' || **at == '\'')
            opening = opening ? NULL : *at;
        else
            PH_PUSH(context, word, **at);
    }
    if (opening)
        ph_fail(context, PH_NO_POSITION, "line %u: a quote is not closed", line_of(text, opening));
    PH_PUSH(context, word, '\0');
    return word.items;
}

static void expand_file(expander *e, const char *path, unsigned depth)
{
    ph_context *context = &e->c->context;
    const char *outer = e->c->subject;
    e->c->subject = path;
    if (depth == DEEPEST_NESTING || e->files_read++ == MOST_FILES)
        ph_fail(context, PH_NO_POSITION, "option files may nest %d deep, and be %d in all",
                DEEPEST_NESTING, MOST_FILES);
    ph_bytes contents = ph_read_file(context, path);
    const char *text = contents.data;
    if (strlen(text) != contents.size)
        ph_fail(context, PH_NO_POSITION,
                "line %u: a NUL byte; an option file must be UTF-8 text, not UTF-16",
                line_of(text, text + strlen(text)));
    if (strchr(text, '\033'))
        ph_fail(context, PH_NO_POSITION, "line %u: a terminal's colour code or other escape",
                line_of(text, strchr(text, '\033')));

    for (const char *at = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); *at;) {
        if (is_space(*at))
            at++;
        else if (*at == '#')
            at += strcspn(at, "\r\n");
        else
            expand(e, read_word(context, text, &at), depth + 1);
    }
    e->c->subject = outer;
}

static void expand(expander *e, const char *argument, unsigned depth)
{
    if (argument[0] == '@' && argument[1])
        expand_file(e, argument + 1, depth);
    else
        PH_PUSH(&e->c->context, *e->words, argument);
}

void cli_expand_argument(cli *c, cli_words *words, const char *argument)
{
    expand(&(expander){c, words, 0}, argument, 0);
}
