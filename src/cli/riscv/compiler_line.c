#include "cli/riscv/compiler_line.h"

#include "cli/riscv/response_file.h"
#include "targets/riscv/program.h"

#include <sys/stat.h>

/* In these lists each word ends with a space, or with a star if it may go on. */
static const char with_values[] =
    "-o -x -I -D -U -L -l -B -T -u -z -e -A -MF -MT -MQ -MJ -include -imacros -isystem -iquote "
    "-idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib -include-pch "
    "-ivfsoverlay -cxx-isystem -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target "
    "--sysroot --param --config -specs -wrapper -aux-info -dumpbase -dumpbase-ext -dumpdir "
    "-resource-dir --serialize-diagnostics -serialize-diagnostics -F -iframework -imultiarch "
    "-isystem-after -iwithsysroot -stdlib++-isystem -rpath -Tbss -Tdata -Ttext --include --imacros "
    "--include-directory --include-directory-after --include-prefix --include-with-prefix "
    "--define-macro --undefine-macro --assert --std --stdlib --specs --prefix --for-assembler "
    "--for-linker --library-directory --entry --force-link --rtlib ";
static const char for_later[] =
    "-o*-c -S -l*-L*-T*-u -z -e -r -s -Wl,*-Xlinker -static -static-*-shared -shared-*-pie -no-pie "
    "-rdynamic -nostdlib -nostdlib++ -nostartfiles -nodefaultlibs -nolibc -fuse-ld=*--ld-path=*"
    "-rtlib=*--rtlib*-unwindlib=*--unwindlib=*-rpath --for-linker*--library-directory*--entry*"
    "--force-link*--shared --static -Wa,*-Xassembler "
    /* Without its comments, clang does not mark inline assembly that is outside a function. */
    "-fno-verbose-asm ";
static const char without_code[] =
    "-E -M -MM -fsyntax-only -emit-llvm --analyze --precompile -### --help*--version -print-*"
    "-dumpversion -dumpmachine ";
/* These make code later, name other files after the output, change the calling convention, or are
 * rare spellings of options that decide the steps. */
static const char obstacles[] =
    "-flto -flto=*-gsplit-dwarf*--coverage -fprofile-arcs -ftest-coverage -fprofile-generate*"
    "-fprofile-use*-fbranch-probabilities -save-temps*-fstack-usage -fcallgraph-info*-ftime-trace*"
    "-fcall-saved-*-fcall-used-*--output*--compile --assemble --preprocess --language*"
    "--dependencies --user-dependencies --write-dependencies --write-user-dependencies "
    "-working-directory*-fdump-*-fsave-optimization-record*-MJ*";

static bool is_listed(const char *word, const char *list)
{
    for (size_t length; (length = strcspn(list, " *")); list += length + 1)
        if (strncmp(word, list, length) == 0 && (list[length] == '*' || !word[length]))
            return true;
    return false;
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static const char *with_extension(ph_context *context, const char *path, const char *extension)
{
    const char *dot = strrchr(base_name(path), '.');
    ph_text name = {0};
    ph_append(context, &name, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path,
              extension);
    return name.items;
}

const char *cli_default_output(ph_context *context, const char *source, const char *extension)
{
    return with_extension(context, base_name(source), extension);
}

static bool is_source(const char *path, const char *language)
{
    const char *extension = strrchr(base_name(path), '.');
    if (strcmp(language, "none") != 0)
        return is_listed(language, "c c++ cpp-output c++-cpp-output ");
    return extension && is_listed(extension, ".c .i .cc .cp .cxx .cpp .CPP .c++ .C .ii ");
}

static void note_option(cli_compiler_line *line, const char *word, const char *value)
{
    if (is_listed(word, "-o*"))
        line->output = value ? value : word + strlen("-o");
    line->wants_object |= is_listed(word, "-c ");
    line->wants_assembly |= is_listed(word, "-S ");
    line->wants_no_code |= is_listed(word, without_code);
    line->writes_dependencies |= is_listed(word, "-MD -MMD ");
    line->names_dependency_file |= is_listed(word, "-MF*");
    /* clang takes this for -MD with -MF. gcc names the target after the source in any case. */
    if (line->is_clang && is_listed(word, "-Wp,-MD,*-Wp,-MMD,*"))
        line->writes_dependencies = line->names_dependency_file = true;
    line->names_dependency_target |= is_listed(word, "-MT*-MQ*");
    if (is_listed(word, obstacles))
        line->obstacle = word;
    if (is_listed(word, "-fno-lto ") && line->obstacle && is_listed(line->obstacle, "-flto*"))
        line->obstacle = NULL;
}

static void note_option_for_pinhole(cli_compiler_line *line, const char *word)
{
    if (is_listed(word, "-march=*")) {
        const char *name = word + strlen("-march=");
        line->architecture = rv_parse_architecture(name, strlen(name)) ? word : NULL;
    }
    if (is_listed(word, "-O*"))
        PH_PUSH(line->context, line->implied_options, is_listed(word, "-Os -Oz ") ? "-Os" : "-O");
    const char *fixed = is_listed(word, "-ffixed-*") ? word + strlen("-ffixed-") : "";
    if (rv_register_named(fixed, strlen(fixed)) != RV_NO_REGISTER) {
        ph_text option = {0};
        ph_append(line->context, &option, "--fixed=%s", fixed);
        PH_PUSH(line->context, line->implied_options, option.items);
    }
}

static void add_word(cli_compiler_line *line, const char *text, cli_word_role role,
                     const char *language)
{
    PH_PUSH(line->context, line->words, ((cli_compiler_word){text, role, language, NULL}));
    line->source_count += role == CLI_WORD_SOURCE;
    line->has_other_input |= role == CLI_WORD_OTHER_INPUT;
}

/* Another launcher may come first, as in `ccache gcc`. */
static void add_compiler(cli_compiler_line *line, char *const *command)
{
    for (;; command++) {
        add_word(line, *command, CLI_WORD_OPTION, NULL);
        if (!command[1] || !is_listed(base_name(*command), "ccache sccache distcc "))
            break;
    }
    line->is_clang = strstr(base_name(*command), "clang") != NULL;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool has_wrong_output(const cli_compiler_line *line)
{
    for (uint32_t i = 0; i < line->words.count; i++)
        if (line->words.items[i].role == CLI_WORD_SOURCE &&
            is_same_file(line->words.items[i].text, line->output))
            return true;
    return (line->wants_assembly || line->wants_object) && line->source_count > 1;
}

cli_compiler_line cli_read_compiler_line(ph_context *context, char *const *command)
{
    cli_compiler_line line = {.context = context};
    add_compiler(&line, command);
    ph_strings words = cli_expand_response_files(context, command + line.words.count);
    const char *language = "none";
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (word[0] != '-' || !word[1]) {
            add_word(&line, word,
                     is_source(word, language) ? CLI_WORD_SOURCE : CLI_WORD_OTHER_INPUT, language);
            continue;
        }
        const char *value =
            is_listed(word, with_values) && i + 1 < words.count ? words.items[++i] : NULL;
        cli_word_role role = is_listed(word, "-x*")       ? CLI_WORD_LANGUAGE
                             : is_listed(word, for_later) ? CLI_WORD_LATER_OPTION
                                                          : CLI_WORD_OPTION;
        line.is_mistaken |= !value && is_listed(word, with_values);
        if (role == CLI_WORD_LANGUAGE)
            language = value ? value : word + strlen("-x");
        note_option(&line, word, value);
        note_option_for_pinhole(&line, word);
        add_word(&line, word, role, NULL);
        if (value)
            add_word(&line, value, role, NULL);
    }
    line.is_mistaken |= line.output && has_wrong_output(&line);
    if (line.architecture)
        PH_PUSH(context, line.implied_options, line.architecture);
    if (line.wants_assembly && line.has_other_input)
        line.obstacle = "-S and an input that is not C or C++";
    return line;
}

static void push_two(const cli_compiler_line *line, ph_strings *command, const char *first,
                     const char *second)
{
    PH_PUSH(line->context, *command, first);
    PH_PUSH(line->context, *command, second);
}

/* After any -x, even a needless one, g++ does not look at the next file's name. It would then
 * compile a .c file as C, and link without its library. */
static void set_language(const cli_compiler_line *line, ph_strings *command, const char **current,
                         const char *language)
{
    if (strcmp(*current, language) != 0)
        push_two(line, command, "-x", language);
    *current = language;
}

ph_strings cli_compile_step(const cli_compiler_line *line, const cli_compiler_word *source)
{
    ph_strings command = {0};
    for (uint32_t i = 0; i < line->words.count; i++)
        if (line->words.items[i].role == CLI_WORD_OPTION)
            PH_PUSH(line->context, command, line->words.items[i].text);

    /* The compiler would take these from the name of the temporary file. */
    const char *target =
        line->output ? line->output : cli_default_output(line->context, source->text, ".o");
    if (line->writes_dependencies && !line->names_dependency_file)
        push_two(line, &command, "-MF", with_extension(line->context, target, ".d"));
    if (line->writes_dependencies && !line->names_dependency_target)
        push_two(line, &command, "-MQ", target);
    push_two(line, &command, "-o", source->assembly);
    set_language(line, &command, &(const char *){"none"}, source->language);
    push_two(line, &command, source->text, "-S");
    PH_PUSH(line->context, command, NULL);
    return command;
}

/* With -g, clang describes the assembly itself if the source gave it nothing to describe. */
static const char *hide_temporary_name(const cli_compiler_line *line,
                                       const cli_compiler_word *source)
{
    ph_text option = {0};
    ph_append(line->context, &option, "-fdebug-prefix-map=%.*s=.",
              (int)(base_name(source->assembly) - 1 - source->assembly), source->assembly);
    return option.items;
}

ph_strings cli_final_step(const cli_compiler_line *line)
{
    ph_strings command = {0};
    const char *language = "none";
    for (const cli_compiler_word *word = line->words.items;
         word < line->words.items + line->words.count; word++) {
        if (word->role == CLI_WORD_BAD_SOURCE)
            continue;
        /* A source's language is named too, since g++ links its library for `-x c++`. */
        if (word->language)
            set_language(line, &command, &language, word->language);
        if (word->assembly) {
            set_language(line, &command, &language, "none");
            PH_PUSH(line->context, command, hide_temporary_name(line, word));
        }
        if (word->role != CLI_WORD_LANGUAGE)
            PH_PUSH(line->context, command, word->assembly ? word->assembly : word->text);
    }
    /* With -g, clang warns of its own `.file` directives. It has already read the inline assembly.
     */
    if (line->is_clang && !line->has_other_input)
        PH_PUSH(line->context, command, "-Wa,--no-warn");
    /* clang would object to the options for compiling, and gcc ignores this. */
    push_two(line, &command, "-Wno-unused-command-line-argument", NULL);
    return command;
}
