#include "targets/riscv/registers.h"

#include <string.h>

const char rv_register_names[RV_REGISTER_COUNT][5] = {
    "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

const char rv_float_names[RV_REGISTER_COUNT][5] = {
    "ft0", "ft1", "ft2", "ft3", "ft4",  "ft5",  "ft6", "ft7", "fs0",  "fs1", "fa0",
    "fa1", "fa2", "fa3", "fa4", "fa5",  "fa6",  "fa7", "fs2", "fs3",  "fs4", "fs5",
    "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};

/* Returns RV_NO_REGISTER unless the text is a number below 32, with no leading zero. */
static unsigned number_in(const char *text, size_t length)
{
    unsigned number = 0;
    for (size_t i = 0; i < length && length <= 2; i++) {
        if (text[i] < '0' || text[i] > '9' || (i && !number))
            return RV_NO_REGISTER;
        number = number * 10 + (unsigned)(text[i] - '0');
    }
    return length && length <= 2 && number < RV_REGISTER_COUNT ? number : RV_NO_REGISTER;
}

/* The two files number their argument and saved registers alike. */
static rv_register argument_or_saved(char letter, unsigned number)
{
    if (letter == 'a' && number < 8)
        return (rv_register)(RV_A0 + number);
    if (letter == 's' && number < 12)
        return (rv_register)(number + (number < 2 ? RV_S0 : 16));
    return RV_NO_REGISTER;
}

rv_register rv_register_named(const char *name, size_t length)
{
    if (length < 2 || length > 4)
        return RV_NO_REGISTER;
    unsigned number = number_in(name + 1, length - 1);
    if (number == RV_NO_REGISTER) {
        for (unsigned reg = RV_ZERO; reg <= RV_TP; reg++)
            if (name[0] == rv_register_names[reg][0] && !rv_register_names[reg][length] &&
                memcmp(name, rv_register_names[reg], length) == 0)
                return (rv_register)reg;
        return length == 2 && memcmp(name, "fp", 2) == 0 ? RV_S0 : RV_NO_REGISTER;
    }
    if (name[0] == 't' && number < 7)
        return (rv_register)(number + (number < 3 ? RV_T0 : 25));
    return name[0] == 'x' ? (rv_register)number : argument_or_saved(name[0], number);
}

rv_register rv_float_register_named(const char *name, size_t length)
{
    if (length < 2 || name[0] != 'f')
        return RV_NO_REGISTER;
    if (name[1] <= '9')
        return (rv_register)number_in(name + 1, length - 1);
    unsigned number = number_in(name + 2, length - 2);
    if (name[1] == 't' && number < 12)
        return (rv_register)(number + (number < 8 ? 0 : 20));
    return argument_or_saved(name[1], number);
}
