#include "targets/p4/options.h"

#include <string.h>

const char p4_help[] =
    "  -I DIR                look for included files there too\n"
    "  -D NAME[=VALUE]       define a macro; -U NAME undefines one\n"
    "  --flatten             write one preprocessed file, with named constants folded\n"
    "  --diff                write the edits as a patch\n";

static uint32_t read_preprocessor_option(ph_context *context, p4_options *options,
                                         const char *const *words, uint32_t count)
{
    char letter = words[0][1];
    bool is_joined = words[0][2];
    if (!is_joined && (count < 2 || !words[1][0]))
        ph_fail(context, PH_NO_POSITION, "-%c needs %s", letter,
                letter == 'I' ? "a folder" : "the name of a macro");
    const char *value = is_joined ? words[0] + 2 : words[1];
    if (letter == 'I')
        PH_PUSH(context, options->include_folders, value);
    else
        PH_PUSH(context, options->macros, (p4_macro_option){value, letter == 'U'});
    return is_joined ? 1 : 2;
}

uint32_t p4_read_option(ph_context *context, p4_options *options, const char *const *words,
                        uint32_t count)
{
    const char *word = words[0];
    if (word[0] == '-' && word[1] && strchr("IDU", word[1]))
        return read_preprocessor_option(context, options, words, count);
    if (strcmp(word, "--flatten") == 0)
        options->flattens = true;
    else if (strcmp(word, "--diff") == 0)
        options->writes_diff = true;
    else
        return 0;
    return 1;
}
