#include "ir/text/spelling.h"

#include "ir/function.h"

const ph_spelling ph_flag_words[] = {
    {"fast", PH_PERMISSIONS},
    {"nnan", PH_NNAN},
    {"ninf", PH_NINF},
    {"nsz", PH_NSZ},
    {"arcp", PH_ARCP},
    {"contract", PH_CONTRACT},
    {"reassoc", PH_REASSOC},
    {"noflush", PH_NOFLUSH},
    {"nearest", PH_NEAREST},
    {"transform", PH_TRANSFORM},
    {"relaxed", PH_RELAXED},
    {"nsw", PH_NO_SIGNED_WRAP},
    {"nuw", PH_NO_UNSIGNED_WRAP},
    {"mirrored", PH_MIRRORED},
    {"exact", PH_EXACT},
    {"nonuniform", PH_NONUNIFORM},
    {"mark_a", PH_TARGET_MARK_A},
    {"mark_b", PH_TARGET_MARK_B},
    {"sealed", PH_SEALED},
    {"pinned", PH_PINNED},
    {"reads", PH_READS},
    {"writes", PH_WRITES},
    {"effect", PH_EFFECT},
    {"block_bound", PH_BLOCK_BOUND},
    {"failure_covered", PH_FAILURE_COVERED},
    {NULL, 0},
};

const ph_spelling ph_memory_words[] = {
    {"volatile", PH_MEMORY_VOLATILE},
    {"coherent", PH_MEMORY_COHERENT},
    {"shared", PH_MEMORY_SHARED},
    {"buffer", PH_MEMORY_BUFFER},
    {"private", PH_MEMORY_PRIVATE},
    {"read_only", PH_MEMORY_READ_ONLY},
    {NULL, 0},
};

const ph_spelling ph_construct_words[] = {
    {"selection", PH_SELECTION},
    {"switch", PH_SWITCH},
    {"loop", PH_LOOP},
    {NULL, 0},
};

const ph_spelling ph_hint_words[] = {
    {"unroll", PH_HINT_UNROLL},
    {"flatten", PH_HINT_FLATTEN},
    {"dont_flatten", PH_HINT_DONT_FLATTEN},
    {"other_hint", PH_HINT_OTHER},
    {NULL, 0},
};

const ph_spelling ph_type_words[] = {
    {"matrix", PH_TYPE_MATRIX},   {"array", PH_TYPE_ARRAY},   {"struct", PH_TYPE_STRUCT},
    {"pointer", PH_TYPE_POINTER}, {"opaque", PH_TYPE_OPAQUE}, {NULL, 0},
};

const ph_spelling ph_module_words[] = {
    {"structured", offsetof(ph_module, structured)},
    {"loops_terminate", offsetof(ph_module, loops_terminate)},
    {"can_choose_aggregates", offsetof(ph_module, can_choose_aggregates)},
    {"has_invariant_outputs", offsetof(ph_module, has_invariant_outputs)},
    {"drops_unused_globals", offsetof(ph_module, drops_unused_globals)},
    {NULL, 0},
};

const ph_spelling ph_function_words[] = {
    {"entry_point", offsetof(ph_function, is_entry_point)},
    {"exported", offsetof(ph_function, is_exported)},
    {"dont_inline", offsetof(ph_function, dont_inline)},
    {"has_pins", offsetof(ph_function, has_pins)},
    {NULL, 0},
};
