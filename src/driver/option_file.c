/* @FILE: arguments split at white space. Quotes keep spaces, and # starts a comment. */
#include "driver/options.h"

#include "base/encoding.h"
#include "base/excerpt.h"

enum { DEEPEST_NESTING = 8, MOST_FILES = 1000 };

typedef struct {
    ph_context *context;
    ph_settings *settings;
    ph_strings *words;
    unsigned files_read;
} expander;

static void expand(expander *e, const char *argument, unsigned depth);

static bool is_space(char character)
{
    return character && strchr(" \t\r\n\v\f", character);
}

static ph_position position_of(const ph_source *source, const char *place)
{
    return source->start + (ph_position)(place - (const char *)source->bytes.data);
}

/* A path may hold any character, so this looks only at a flag's name and a value's start. */
static void refuse_lookalike(ph_context *context, const ph_source *source, const char *word)
{
    const char *at = word;
    if (*word == '-')
        at += strspn(word, "-Oabcdefghijklmnopqrstuvwxyz0123456789");
    at += *at == '=';
    const char *name = ph_lookalike_at(at);
    if (name)
        ph_fail(context, position_of(source, at),
                "this is %s; type it again, or put it in straight quotes if it is meant", name);
}

/* Returns the word that starts at `*at`, without its quotes, and moves past it. */
static const char *read_word(ph_context *context, const ph_source *source, const char **at)
{
    ph_text word = {0};
    const char *opening = NULL;
    refuse_lookalike(context, source, *at);
    for (; **at && **at != '\n' && (opening || !is_space(**at)); ++*at) {
        if (opening ? **at == *opening : **at == '"' || **at == '\'')
            opening = opening ? NULL : *at;
        else
            PH_PUSH(context, word, **at);
    }
    if (opening)
        ph_fail(context, position_of(source, opening), "a quote is not closed");
    PH_PUSH(context, word, '\0');
    return word.items;
}

static void expand_file(expander *e, const char *path, unsigned depth)
{
    ph_context *context = e->context;
    const char *outer = context->subject;
    context->subject = path;
    if (depth == DEEPEST_NESTING || e->files_read++ == MOST_FILES)
        ph_fail(context, PH_NO_POSITION, "option files may nest %d deep, and be %d in all",
                DEEPEST_NESTING, MOST_FILES);
    const ph_source *source = ph_read_source(context, path, PH_NO_POSITION);
    if (source->is_file)
        PH_PUSH(context, e->settings->option_files, source->path);
    ph_require_text(context, source);
    const char *text = source->bytes.data;
    if (strchr(text, '\033'))
        ph_fail(context, position_of(source, strchr(text, '\033')),
                "a terminal's colour code or other escape");

    for (const char *at = text + ph_byte_order_mark(source->bytes); *at;) {
        if (is_space(*at))
            at++;
        else if (*at == '#')
            at += strcspn(at, "\r\n");
        else
            expand(e, read_word(context, source, &at), depth + 1);
    }
    context->subject = outer;
}

static void expand(expander *e, const char *argument, unsigned depth)
{
    if (argument[0] == '@' && argument[1])
        expand_file(e, argument + 1, depth);
    else
        PH_PUSH(e->context, *e->words, argument);
}

void ph_expand_argument(ph_context *context, ph_settings *settings, ph_strings *words,
                        const char *argument)
{
    expand(&(expander){context, settings, words, 0}, argument, 0);
}
