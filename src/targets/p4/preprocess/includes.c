/* Finding and opening included files. */
#include "targets/p4/preprocess/preprocessor.h"

#include "base/encoding.h"
#include "base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    const char *name;
    ph_position position;
    bool is_quoted;
} request;

static void check_size(p4_preprocessor *preprocessor, size_t size, ph_position position)
{
    if (size > P4_MOST_SOURCE_BYTES - preprocessor->source_bytes)
        ph_fail(preprocessor->context, position,
                "the program and what it includes are larger than %d MiB",
                P4_MOST_SOURCE_BYTES >> 20);
}

void p4_open(p4_preprocessor *preprocessor, const ph_source *file, ph_position position)
{
    if (preprocessor->open_files.count > P4_MOST_INCLUDE_NESTING)
        ph_fail(preprocessor->context, position,
                "#include is nested more than %d deep; do the files include each other?",
                P4_MOST_INCLUDE_NESTING);
    if (preprocessor->include_count++ > P4_MOST_INCLUDES)
        ph_fail(preprocessor->context, position, "more than %d files are included",
                P4_MOST_INCLUDES);
    check_size(preprocessor, file->bytes.size, position);
    preprocessor->source_bytes += file->bytes.size;
    PH_PUSH(preprocessor->context, preprocessor->open_files,
            (p4_open_file){.lexer = p4_lexer_for(preprocessor->program, file),
                           .file = file,
                           .outer_conditionals = preprocessor->conditionals.count});
}

static uint64_t identity_of(const struct stat *status)
{
    return ph_hash(ph_hash(0, (uint64_t)status->st_dev), (uint64_t)status->st_ino);
}

static const char *current_path(const p4_preprocessor *preprocessor)
{
    return PH_LAST(preprocessor->open_files).file->path;
}

void p4_include_only_once(p4_preprocessor *preprocessor)
{
    struct stat status;
    if (stat(current_path(preprocessor), &status) != 0)
        return;
    p4_known_file *known = ph_table_get(&preprocessor->known_files, identity_of(&status));
    if (known)
        known->is_once_only = true;
}

/* Opens the file if the folder has it. The folder is `length` bytes and then `suffix`. */
static bool open_in(p4_preprocessor *preprocessor, const request *wanted, const char *folder,
                    size_t length, const char *suffix)
{
    p4_program *program = preprocessor->program;
    ph_text path = {0};
    bool needs_slash = length && folder[length - 1] != '/';
    ph_append(program->context, &path, "%.*s%s%s%s", (int)length, folder, needs_slash ? "/" : "",
              suffix, wanted->name);
    struct stat status;
    if (stat(path.items, &status) != 0 || !S_ISREG(status.st_mode) || !strcmp(path.items, "-")) {
        PH_RELEASE(program->context, path);
        return false;
    }
    p4_known_file *known = ph_table_get(&preprocessor->known_files, identity_of(&status));
    if (!known) {
        check_size(preprocessor, (size_t)status.st_size, wanted->position);
        known = PH_NEW(&program->arena, p4_known_file);
        known->file = ph_read_source(program->context, path.items, wanted->position);
        ph_require_text(program->context, known->file);
        PH_PUSH(program->context, program->files, known->file);
        ph_table_add(program->context, &preprocessor->known_files, identity_of(&status), known);
    }
    PH_RELEASE(program->context, path);
    if (!known->is_once_only)
        p4_open(preprocessor, known->file, wanted->position);
    return true;
}

/* `folders` is a list like PATH. */
static bool open_in_any(p4_preprocessor *preprocessor, const request *wanted, const char *folders,
                        const char *suffix)
{
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        if (length && open_in(preprocessor, wanted, folders, length, suffix))
            return true;
        folders += length + (folders[length] != '\0');
    }
    return false;
}

/* p4c keeps its includes in share/, beside the bin/ that it runs from. */
static bool open_installed(p4_preprocessor *preprocessor, const request *wanted)
{
    return open_in_any(preprocessor, wanted, getenv("P4C_16_INCLUDE_PATH"), "") ||
           open_in_any(preprocessor, wanted, getenv("PATH"), "../share/p4c/p4include/") ||
           open_in_any(preprocessor, wanted, "/usr/local:/usr", "share/p4c/p4include/");
}

static bool open_anywhere(p4_preprocessor *preprocessor, const request *wanted)
{
    if (wanted->name[0] == '/')
        return open_in(preprocessor, wanted, "", 0, "");
    const char *includer = current_path(preprocessor), *slash = strrchr(includer, '/');
    if (wanted->is_quoted &&
        open_in(preprocessor, wanted, includer, slash ? (size_t)(slash + 1 - includer) : 0, ""))
        return true;
    for (uint32_t i = 0; i < preprocessor->options->include_folders.count; i++) {
        const char *folder = preprocessor->options->include_folders.items[i];
        if (open_in(preprocessor, wanted, folder, strlen(folder), ""))
            return true;
    }
    return open_installed(preprocessor, wanted);
}

/* Spells the rest of the line, with macros expanded unless it starts as a file's name does. */
static ph_text spell_operand(p4_preprocessor *preprocessor, ph_position *position)
{
    p4_tokens line = p4_read_line(preprocessor, p4_current_lexer(preprocessor));
    if (line.count)
        *position = line.items[0].position;
    if (line.count && p4_is_word(line.items[0].kind)) {
        p4_tokens expanded = p4_expand_tokens(preprocessor, line.items, line.count);
        PH_RELEASE(preprocessor->context, line);
        line = expanded;
    }
    ph_text text = {0};
    for (uint32_t i = 0; i < line.count; i++)
        ph_append(preprocessor->context, &text, "%s%s",
                  i && line.items[i].flags & P4_AFTER_SPACE ? " " : "", line.items[i].symbol->text);
    PH_RELEASE(preprocessor->context, line);
    return text;
}

void p4_include(p4_preprocessor *preprocessor, const p4_token *directive)
{
    request wanted = {.position = directive->position};
    uint32_t level = preprocessor->open_files.count;
    /* The directive may come between the arguments of a macro. */
    bool saw_configurable = preprocessor->saw_configurable;
    preprocessor->saw_configurable = false;
    ph_text text = spell_operand(preprocessor, &wanted.position);
    bool is_configurable = preprocessor->saw_configurable;
    preprocessor->saw_configurable = saw_configurable;
    wanted.is_quoted = text.count && text.items[0] == '"';
    bool is_opened = wanted.is_quoted || (text.count && text.items[0] == '<');
    char *end = is_opened ? strchr(text.items + 1, wanted.is_quoted ? '"' : '>') : NULL;
    if (!end)
        ph_fail(preprocessor->context, wanted.position, "#include needs \"FILE\" or <FILE>");
    *end = '\0';
    wanted.name = text.items + 1;
    if (!open_anywhere(preprocessor, &wanted)) {
        char name[200];
        ph_printable(name, sizeof name, wanted.name, strlen(wanted.name));
        ph_fail(preprocessor->context, wanted.position, "cannot find '%s'; pass -I with %s", name,
                wanted.is_quoted ? "its folder" : "its folder, such as p4c's p4include");
    }
    PH_RELEASE(preprocessor->context, text);
    if (is_configurable && preprocessor->open_files.count > level) {
        PH_LAST(preprocessor->open_files).is_configurable = true;
        preprocessor->real_conditionals++;
        preprocessor->program->has_conditionals = preprocessor->program->has_unseen_text = true;
    }
}
