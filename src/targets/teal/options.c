#include "targets/teal/options.h"

#include "targets/option_reader.h"
#include "targets/teal/bytes.h"

const char teal_options_help[] =
    "  --keep-slots=SLOTS  the scratch slots that other transactions may read: all, none, or a\n"
    "                      list such as 1,5-7. An application keeps all unless it is told\n"
    "  --mode=MODE         application or signature, if the opcodes do not show which\n"
    "  -D TMPL_X=VALUE     fill a template\n"
    "  --template-defaults  fill the other templates with 0 or the empty string\n"
    "  --template-prefix=P  names that start with P are templates too\n"
    "  --source-map[=FILE]  opt, compile: map new lines and program counters to old, as JSON in\n"
    "                      FILE or OUTPUT.map\n"
    "  --scenario FILE     run: the group and the ledger, as JSON\n"
    "  --scenarios=N       compare: how many to try\n"
    "  --seed=N            compare: try other scenarios\n"
    "  --check-cost        compare: it is a difference if B approves at a higher cost than A\n";

/* No option's value may be empty. */
static bool take_value(ph_option_reader *reader, const char *name)
{
    if (!ph_take_value(reader, name))
        return false;
    if (!*reader->value)
        ph_fail(reader->context, PH_NO_POSITION, "%s needs a value", name);
    return true;
}

/* The next word is its value unless that is an option or a program. */
static bool take_optional_file(ph_option_reader *reader, const char *name)
{
    bool has_value =
        reader->count > 1 && reader->words[1][0] != '-' && !ph_target_of(reader->words[1]);
    return (!has_value && ph_take_switch(reader, name)) || take_value(reader, name);
}

static void ask_for_source_map(const ph_option_reader *reader, teal_options *options)
{
    options->wants_source_map = true;
    options->source_map_path = reader->value;
}

static void parse_definition(const ph_option_reader *reader, teal_templates *templates)
{
    const char *equals = strchr(reader->value, '=');
    if (!equals || equals == reader->value || !equals[1] || strpbrk(reader->value, "\r\n"))
        ph_refuse_value(reader, "NAME=VALUE, with the value as TEAL spells it");
    PH_PUSH(reader->context, templates->definitions, reader->value);
}

static teal_mode parse_mode(const ph_option_reader *reader)
{
    if (strcmp(reader->value, "application") == 0)
        return TEAL_MODE_APPLICATION;
    if (strcmp(reader->value, "signature") != 0)
        ph_refuse_value(reader, "application or signature");
    return TEAL_MODE_SIGNATURE;
}

static void parse_kept_slots(const ph_option_reader *reader, teal_options *options)
{
    options->kept_slots = (teal_slot_set){0};
    options->states_kept_slots = true;
    if (!teal_parse_slot_set(teal_text_bytes(reader->value), &options->kept_slots))
        ph_refuse_value(reader, "all, none, or slots from 0 to 255 such as 1,5-7");
}

static uint64_t parse_number(const ph_option_reader *reader, uint64_t least)
{
    uint64_t number;
    if (!teal_parse_number(teal_text_bytes(reader->value), &number) || number < least)
        ph_refuse_value(reader, least ? "a whole number above 0" : "a whole number");
    return number;
}

static uint32_t parse_option(ph_context *context, teal_options *options, const char *const *words,
                             uint32_t count)
{
    ph_option_reader reader = {.context = context, .words = words, .count = count};
    if (take_value(&reader, "--keep-slots"))
        parse_kept_slots(&reader, options);
    else if (take_value(&reader, "--mode"))
        options->mode = parse_mode(&reader);
    else if (take_value(&reader, "-D"))
        parse_definition(&reader, &options->templates);
    else if (ph_take_switch(&reader, "--template-defaults"))
        options->templates.policy = TEAL_DEFAULT_TEMPLATES;
    else if (take_value(&reader, "--template-prefix"))
        PH_PUSH(context, options->templates.prefixes, reader.value);
    else if (take_optional_file(&reader, "--source-map"))
        ask_for_source_map(&reader, options);
    else if (take_value(&reader, "--scenario"))
        options->scenario_path = reader.value;
    else if (take_value(&reader, "--scenarios"))
        options->scenario_count = parse_number(&reader, 1);
    else if (take_value(&reader, "--seed"))
        options->seed = parse_number(&reader, 0);
    else if (ph_take_switch(&reader, "--check-cost"))
        options->checks_cost = true;
    return reader.taken;
}

uint32_t teal_check_option(ph_context *context, const char *const *words, uint32_t count)
{
    teal_options unused = {0};
    return parse_option(context, &unused, words, count);
}

teal_options teal_options_of(ph_context *context, const ph_request *request)
{
    teal_options options = {0};
    for (uint32_t at = 0, taken; at < request->option_count; at += taken) {
        taken = parse_option(context, &options, request->options + at, request->option_count - at);
        if (!taken)
            ph_fail(context, PH_NO_POSITION, "TEAL has no option %s", request->options[at]);
    }
    return options;
}

teal_program *teal_load(ph_context *context, ph_bytes source, const teal_options *options)
{
    teal_program *program = teal_read(context, source, &options->templates);
    if (options->mode != TEAL_MODE_EITHER)
        program->mode = options->mode;
    if (options->states_kept_slots) {
        program->kept_slots = options->kept_slots;
        program->states_kept_slots = true;
    }
    if (!program->states_kept_slots && program->mode != TEAL_MODE_SIGNATURE)
        memset(&program->kept_slots, 0xff, sizeof program->kept_slots);
    return program;
}

void teal_check_mode(const teal_program *program)
{
    bool is_signature = program->mode == TEAL_MODE_SIGNATURE;
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        if (teal_is_forbidden(program, instruction->op))
            ph_fail(program->context, instruction->origin, "%s cannot contain '%s'",
                    is_signature ? "a logic signature" : "an application",
                    teal_opcodes[instruction->op].name);
    }
}
