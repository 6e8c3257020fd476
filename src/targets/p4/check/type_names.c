/* Types as messages spell them. */
#include "targets/p4/check/checker.h"

#include <stdio.h>

enum { NAME_SIZE = 160 };

static void put(char *name, const char *format, ...) PH_PRINTF(2);

static void put(char *name, const char *format, ...)
{
    size_t length = strlen(name);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(name + length, NAME_SIZE - length, format, values);
    va_end(values);
}

static const char *stem_of(const p4_type *type)
{
    static const char *const stems[P4_TYPE_INVALID + 1] = {
        [P4_TYPE_BAD] = "?",
        [P4_TYPE_DONT_CARE] = "_",
        [P4_TYPE_VOID] = "void",
        [P4_TYPE_BOOL] = "bool",
        [P4_TYPE_INT] = "int",
        [P4_TYPE_VARBIT] = "varbit",
        [P4_TYPE_STRING] = "string",
        [P4_TYPE_ERROR] = "error",
        [P4_TYPE_LIST] = "list",
        [P4_TYPE_MATCH_KIND] = "match_kind",
        [P4_TYPE_SET] = "value_set",
        [P4_TYPE_TUPLE] = "tuple",
        [P4_TYPE_TABLE] = "table",
        [P4_TYPE_TABLE_RESULT] = "result of a table",
        [P4_TYPE_DEFAULT] = "...",
        [P4_TYPE_ACTION_RUN] = "action_run",
        [P4_TYPE_INVALID] = "{#}",
        [P4_TYPE_CALLABLE] = "action or function",
        [P4_TYPE_RECORD] = "{name = value, ...}"};
    if (type->kind == P4_TYPE_BITS)
        return type->is_signed ? "int" : "bit";
    return stems[type->kind] ? stems[type->kind] : type->declaration->name->text;
}

static void put_type(char *name, const p4_type *type)
{
    if (strlen(name) + 1 == NAME_SIZE)
        return;
    if (type->kind == P4_TYPE_ARRAY) {
        put_type(name, type->element);
        put(name, "[%u]", type->size);
        return;
    }
    put(name, "%s", stem_of(type));
    if (type->kind == P4_TYPE_BITS || type->kind == P4_TYPE_VARBIT)
        put(name, "<%u>", type->size);
    bool has_element = type->kind == P4_TYPE_LIST || type->kind == P4_TYPE_SET;
    uint32_t count = has_element ? 1 : type->count;
    for (uint32_t i = 0; i < count; i++) {
        put(name, i ? ", " : "<");
        put_type(name, has_element ? type->element : type->arguments[i]);
    }
    if (count || type->kind == P4_TYPE_TUPLE)
        put(name, count ? ">" : "<>");
}

/* Not on the stack, where the checker's recursion would make room for it at every level. */
const char *p4_type_name(p4_checker *checker, const p4_type *type)
{
    char *name = PH_NEW_ARRAY(&checker->program->arena, char, NAME_SIZE);
    put_type(name, type);
    return name;
}
