#include "targets/stack/syntax/whitespace.h"

const ws_spelling ws_spellings[WS_COMMAND_COUNT] = {
#define COMMAND(name, text, argument, a, b, c, d)                                                  \
    [WS_##name] = {text, WS_TAKES_##argument, {WS_##a, WS_##b, WS_##c, WS_##d}},
#include "targets/stack/syntax/whitespace.def"
#undef COMMAND
};

#define CODE(a, b, c, d) (WS_##a | WS_##b << 2 | WS_##c << 4 | WS_##d << 6)

const uint8_t ws_command_of[256] = {
    [CODE(S, T, T, _)] = WS_INVALID, [CODE(T, S, L, _)] = WS_INVALID,
    [CODE(T, S, T, L)] = WS_INVALID, [CODE(T, T, L, _)] = WS_INVALID,
    [CODE(T, L, L, _)] = WS_INVALID, [CODE(T, L, S, L)] = WS_INVALID,
    [CODE(T, L, T, L)] = WS_INVALID, [CODE(L, L, S, _)] = WS_INVALID,
    [CODE(L, L, T, _)] = WS_INVALID,
#define COMMAND(name, text, argument, a, b, c, d) [CODE(a, b, c, d)] = WS_##name,
#include "targets/stack/syntax/whitespace.def"
#undef COMMAND
};

const ws_alphabet *ws_alphabet_of(sm_language language)
{
    static const ws_alphabet invisible = {{0, ' ', '\t', '\n'},
                                          {[' '] = WS_S, ['\t'] = WS_T, ['\n'] = WS_L}};
    static const ws_alphabet visible = {{0, 'S', 'T', 'N'},
                                        {['S'] = WS_S, ['T'] = WS_T, ['N'] = WS_L}};
    return language == SM_STN ? &visible : &invisible;
}
