/* The pieces of an instruction: types, operators, modifiers and operands. */
#include "ir/text/parser.h"

#include "ir/big.h"
#include "ir/constant.h"
#include "ir/float_bits.h"
#include "ir/typing.h"

#include <stdlib.h>

enum { DEEPEST_AGGREGATE = 16, LONGEST_FLOAT = 63 };

static void *defined_earlier(ph_ir_parser *parser, char sigil)
{
    ph_position position = parser->scanner.next.position;
    return ph_require_defined(parser, ph_mention_name(parser, sigil), position);
}

/* These two return null if the word is no such type. */

static const ph_type *scalar_type(ph_module *module, const char *word, size_t length)
{
    uint64_t width = 0;
    if (length == strlen("bool") && memcmp(word, "bool", length) == 0)
        return module->bool_type;
    if (length < 2 || !ph_read_unsigned(word + 1, length - 1, &width))
        return NULL;
    if ((word[0] == 'i' || word[0] == 's') && width >= 1 && width <= 64)
        return ph_scalar_type(module, PH_TYPE_INT, (unsigned)width, word[0] == 's');
    if (word[0] == 'i' && width > 64 && width <= PH_MOST_INTEGER_BITS)
        return ph_wrapping_type(module, (uint32_t)width);
    if (word[0] == 'f' && (width == 16 || width == 32 || width == 64))
        return ph_scalar_type(module, PH_TYPE_FLOAT, (unsigned)width, false);
    return NULL;
}

static const ph_type *numeric_type(ph_module *module, const char *word, size_t length)
{
    const char *times = memchr(word, 'x', length);
    if (!times)
        return scalar_type(module, word, length);
    size_t before = (size_t)(times - word);
    const ph_type *element = scalar_type(module, word, before);
    uint64_t lanes = 0;
    if (!element || ph_is_big(element) ||
        !ph_read_unsigned(times + 1, length - before - 1, &lanes) || lanes < 2 ||
        lanes > PH_MAX_LANES)
        return NULL;
    return ph_vector_type(module, element, (unsigned)lanes);
}

const ph_type *ph_parse_type(ph_ir_parser *parser)
{
    ph_scanner *scanner = &parser->scanner;
    if (scanner->next.kind == '$')
        return defined_earlier(parser, '$');
    if (ph_scan_if_word(scanner, "void"))
        return parser->module->void_type;
    if (ph_scan_if_word(scanner, "path"))
        return parser->module->path_type;
    if (ph_scan_if_word(scanner, "trap"))
        return ph_trap_type(parser->module);
    if (ph_scan_if_word(scanner, "int"))
        return ph_unbounded_type(parser->module);
    const ph_type *type = numeric_type(parser->module, scanner->next.bytes, scanner->next.length);
    if (!type)
        ph_scan_fail(scanner, "a type");
    ph_scan_token(scanner);
    return type;
}

ph_op ph_parse_operator(ph_ir_parser *parser)
{
    ph_op op = ph_find_operator(parser->scanner.next.bytes, parser->scanner.next.length);
    if (op == PH_OP_COUNT)
        ph_scan_fail(&parser->scanner, "an operator");
    ph_scan_token(&parser->scanner);
    return op;
}

bool ph_parse_attribute(ph_ir_parser *parser, const ph_spelling *words, void *owner)
{
    const ph_spelling *attribute = ph_scan_if_any(&parser->scanner, words);
    if (attribute)
        *(bool *)((char *)owner + attribute->meaning) = true;
    return attribute != NULL;
}

void ph_parse_modifiers(ph_ir_parser *parser, ph_value *value)
{
    ph_scanner *scanner = &parser->scanner;
    for (const ph_spelling *flag; (flag = ph_scan_if_any(scanner, ph_flag_words));)
        value->flags |= flag->meaning;
    if (value->op == PH_OP_VARIABLE) {
        const ph_spelling *memory = ph_scan_if_any(scanner, ph_memory_words);
        value->memory = memory ? (uint8_t)memory->meaning : value->type->memory;
    }
    if (value->op != PH_OP_CALL && scanner->next.kind == '#') {
        ph_ir_name *name = ph_mention_name(parser, '#');
        if (!name->thing)
            name->thing = PH_NEW(&parser->module->arena, uint64_t);
        name->is_defined = true;
        value->detail = name->thing;
    }
}

static bool read_integer(ph_ir_token token, unsigned width, uint64_t *bits)
{
    bool is_negative = token.bytes[0] == '-';
    uint64_t magnitude = 0;
    if (!ph_read_unsigned(token.bytes + is_negative, token.length - is_negative, &magnitude))
        return false;
    *bits = is_negative ? -magnitude : magnitude;
    return magnitude <= (is_negative ? (uint64_t)1 << (width - 1) : ph_width_mask(width));
}

static bool read_float(ph_ir_token token, unsigned width, uint64_t *bits)
{
    if (memchr(token.bytes, 'x', token.length))
        return token.bytes[0] == '0' && read_integer(token, width, bits);
    if (token.length > LONGEST_FLOAT)
        return false;
    char word[LONGEST_FLOAT + 1] = {0}, *end = NULL;
    memcpy(word, token.bytes, token.length);
    *bits = ph_float_to_bits(strtod(word, &end), width);
    return *end == '\0';
}

static const ph_spelling truths[] = {{"false", 0}, {"true", 1}, {NULL, 0}};

static uint64_t parse_lane(ph_scanner *scanner, const ph_type *type)
{
    if (type->kind == PH_TYPE_BOOL) {
        const ph_spelling *truth = ph_scan_if_any(scanner, truths);
        if (!truth)
            ph_scan_fail(scanner, "true or false");
        return truth->meaning;
    }
    uint64_t bits = 0;
    if (scanner->next.kind != PH_IR_WORD ||
        !(type->kind == PH_TYPE_INT ? read_integer : read_float)(scanner->next, type->width, &bits))
        ph_scan_fail(scanner, "a number that fits the type");
    ph_scan_token(scanner);
    return bits;
}

/* Past a word, only in hexadecimal. */
static ph_value *parse_big(ph_ir_parser *parser, const ph_type *type)
{
    enum { WORD_DIGITS = 16 };
    ph_ir_token token = parser->scanner.next;
    bool is_negative = token.kind == PH_IR_WORD && token.bytes[0] == '-';
    const char *digits = token.bytes + is_negative;
    size_t length = token.length - is_negative;
    mp_limb_t *limbs = PH_NEW_ARRAY(&parser->module->arena, mp_limb_t, length / WORD_DIGITS + 1);
    mp_size_t count = 0;
    uint64_t limb = 0;
    bool is_valid = token.kind == PH_IR_WORD;
    for (; is_valid && length > 2 + WORD_DIGITS && digits[1] == 'x'; length -= WORD_DIGITS) {
        char word[2 + WORD_DIGITS] = "0x";
        memcpy(word + 2, digits + length - WORD_DIGITS, WORD_DIGITS);
        is_valid = ph_read_unsigned(word, sizeof word, &limb);
        limbs[count++] = limb;
    }
    if (!is_valid || !ph_read_unsigned(digits, length, &limb))
        ph_scan_fail(&parser->scanner, "an integer");
    limbs[count++] = limb;
    ph_scan_token(&parser->scanner);
    mpz_t view;
    return ph_integer_constant(parser->module, type,
                               mpz_roinit_n(view, limbs, is_negative ? -count : count));
}

static ph_value *parse_lanes(ph_ir_parser *parser, const ph_type *type)
{
    ph_scanner *scanner = &parser->scanner;
    if (ph_is_big(type))
        return parse_big(parser, type);
    if (!ph_scan_if(scanner, '<'))
        return ph_splat(parser->module, type, parse_lane(scanner, type));
    uint64_t lanes[PH_MAX_LANES];
    for (unsigned i = 0; i < type->lanes; i++) {
        lanes[i] = parse_lane(scanner, type);
        ph_scan_expect(scanner, i + 1 < type->lanes ? ',' : '>');
    }
    return ph_constant(parser->module, type, lanes);
}

static ph_value *parse_path(ph_ir_parser *parser)
{
    ph_scanner *scanner = &parser->scanner;
    ph_words indices = {0};
    while (ph_scan_more(scanner, !indices.count, ']'))
        PH_PUSH(parser->context, indices,
                ph_scan_if_word(scanner, "_") ? PH_NO_LANE : ph_scan_count(scanner));
    ph_value *path = ph_path_value(parser->module, indices.items, indices.count);
    PH_RELEASE(parser->context, indices);
    return path;
}

void ph_check_typing(ph_ir_parser *parser, const ph_value *value)
{
    if (!ph_is_well_typed(value))
        ph_fail(parser->context, value->origin, "the types do not fit '%s'",
                ph_operators[value->op].name);
}

ph_value *ph_parse_parts(ph_ir_parser *parser, const ph_type *type, char closer)
{
    ph_position position = parser->scanner.next.position;
    if (++parser->nesting > DEEPEST_AGGREGATE)
        ph_fail(parser->context, position, "constants nest too deeply; name the inner ones");
    uint32_t first = parser->operands.count;
    while (ph_scan_more(&parser->scanner, parser->operands.count == first, closer)) {
        if (parser->scanner.next.kind == '%')
            ph_scan_fail(&parser->scanner, "a constant");
        ph_parse_operand(parser);
    }
    ph_value whole = {.op = PH_OP_AGGREGATE, .type = type, .origin = position};
    whole.count = parser->operands.count - first;
    whole.operands = whole.count ? parser->operands.items + first : NULL;
    ph_check_typing(parser, &whole);
    parser->operands.count = first;
    parser->nesting--;
    return ph_aggregate(parser->module, type, whole.operands);
}

static ph_value *parse_literal(ph_ir_parser *parser)
{
    ph_scanner *scanner = &parser->scanner;
    const ph_spelling *truth = ph_scan_if_any(scanner, truths);
    if (truth)
        return ph_bool(parser->module, truth->meaning);
    const ph_type *type = ph_parse_type(parser);
    if (ph_scan_if_word(scanner, "undef"))
        return ph_undef(parser->module, type);
    if (ph_scan_if_word(scanner, "null"))
        return ph_zero(parser->module, type);
    if (ph_is_numeric(type))
        return parse_lanes(parser, type);
    ph_scan_expect(scanner, '{');
    return ph_parse_parts(parser, type, '}');
}

static ph_value *parse_local(ph_ir_parser *parser)
{
    if (!parser->function)
        ph_scan_fail(&parser->scanner, "a constant or a global");
    ph_ir_name *name = ph_mention_name(parser, '%');
    if (!name->thing)
        name->thing = PH_COPY_ARRAY(&parser->arena, ph_value, &(ph_value){.op = PH_OP_FORWARD}, 1);
    return name->thing;
}

void ph_parse_operand(ph_ir_parser *parser)
{
    char kind = parser->scanner.next.kind;
    if (kind != '%' && kind != '@' && kind != '[' && kind != '$' && kind != PH_IR_WORD)
        ph_scan_fail(&parser->scanner, "an operand");
    ph_value *operand = kind == '%'                         ? parse_local(parser)
                        : kind == '@'                       ? defined_earlier(parser, '@')
                        : ph_scan_if(&parser->scanner, '[') ? parse_path(parser)
                                                            : parse_literal(parser);
    PH_PUSH(parser->context, parser->operands, operand);
}
