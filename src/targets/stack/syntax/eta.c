#include "targets/stack/syntax/eta.h"

const uint8_t eta_letter_of[256] = {
    ['H'] = ETA_H, ['h'] = ETA_H, ['T'] = ETA_T, ['t'] = ETA_T, ['A'] = ETA_A, ['a'] = ETA_A,
    ['O'] = ETA_O, ['o'] = ETA_O, ['I'] = ETA_I, ['i'] = ETA_I, ['N'] = ETA_N, ['n'] = ETA_N,
    ['S'] = ETA_S, ['s'] = ETA_S, ['E'] = ETA_E, ['e'] = ETA_E,
};

const char *const eta_names[ETA_E + 1] = {
    [ETA_H] = "Halibut", [ETA_T] = "Transfer", [ETA_A] = "Address",  [ETA_O] = "Output",
    [ETA_I] = "Input",   [ETA_N] = "Number",   [ETA_S] = "Subtract", [ETA_E] = "dividE",
};
