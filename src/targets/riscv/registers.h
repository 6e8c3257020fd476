/* The integer registers, and what the psABI says of them. */
#ifndef PH_TARGETS_RISCV_REGISTERS_H
#define PH_TARGETS_RISCV_REGISTERS_H

#include <stddef.h>
#include <stdint.h>

typedef uint8_t rv_register;

enum { RV_ZERO, RV_RA, RV_SP, RV_GP, RV_TP, RV_T0, RV_T1, RV_T2, RV_S0, RV_S1, RV_A0, RV_A1 };
/* The numbers above the real registers stand for those that have yet to be chosen. */
enum { RV_REGISTER_COUNT = 32, RV_VIRTUAL_END = 64, RV_NO_REGISTER = UINT8_MAX };

/* A bit for each register. */
typedef uint64_t rv_registers;

#define RV_BIT(reg) ((rv_registers)1 << (reg))
#define RV_ALL_REGISTERS ((rv_registers)0xffffffff)
#define RV_ARGUMENTS ((rv_registers)0x0003fc00)
#define RV_RESULTS (RV_BIT(RV_A0) | RV_BIT(RV_A1))
#define RV_TEMPORARIES ((rv_registers)0xf00000e0)
#define RV_CALLEE_SAVED ((rv_registers)0x0ffc0300)
#define RV_CALLER_SAVED (RV_ARGUMENTS | RV_TEMPORARIES | RV_BIT(RV_RA))
#define RV_SPECIAL (RV_BIT(RV_ZERO) | RV_BIT(RV_SP) | RV_BIT(RV_GP) | RV_BIT(RV_TP))
/* gcc passes a nested function its parent's frame in t2. */
#define RV_CALL_READS (RV_ARGUMENTS | RV_BIT(RV_T2))
#define RV_EXIT_READS (RV_CALLEE_SAVED | RV_BIT(RV_RA))
/* Those that every compressed instruction can name. */
#define RV_COMPRESSIBLE ((rv_registers)0x0000ff00)

#define RV_EACH_REGISTER(reg, set)                                                                 \
    for (rv_registers reg##_rest = (set), (reg);                                                   \
         reg##_rest && ((reg) = (rv_registers)__builtin_ctzll(reg##_rest), 1);                     \
         reg##_rest &= reg##_rest - 1)

extern const char rv_register_names[RV_REGISTER_COUNT][5], rv_float_names[RV_REGISTER_COUNT][5];

/* These take any of a register's names, and return RV_NO_REGISTER for all else. */
rv_register rv_register_named(const char *name, size_t length);
rv_register rv_float_register_named(const char *name, size_t length);

#endif
