/* Prints every form of instruction that the x86 assembler has, one a line: the bytes that it makes,
 * a tab, and what they should mean in Intel's syntax. */
#include "targets/stack/engine/x86/assembler.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const char *const names[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                    "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
static const char *const names_32[] = {"eax",  "ecx",  "edx",  "ebx", "esp",  "ebp",
                                       "esi",  "edi",  "r8d",  "r9d", "r10d", "r11d",
                                       "r12d", "r13d", "r14d", "r15d"};
static const int32_t numbers[] = {0, 1, 127, 128, -128, -129, INT32_MAX, INT32_MIN};
static const char *const binaries[] = {[X86_ADD] = "add", [X86_OR] = "or",   [X86_AND] = "and",
                                       [X86_SUB] = "sub", [X86_XOR] = "xor", [X86_CMP] = "cmp"};
static const char *const jumps[] = {[X86_OVERFLOW] = "jo",   [X86_EQUAL] = "je",
                                    [X86_NOT_EQUAL] = "jne", [X86_ABOVE] = "ja",
                                    [X86_NO_SIGN] = "jns",   [X86_LESS] = "jl",
                                    [X86_GREATER] = "jg",    [X86_LESS_OR_EQUAL] = "jle",
                                    [X86_ALWAYS] = "jmp",    [X86_GREATER_OR_EQUAL] = "jge"};

PH_PRINTF(2) static void means(x86_code *code, const char *format, ...)
{
    for (uint32_t i = 0; i < code->bytes.count; i++)
        printf("0x%02x ", code->bytes.items[i]);
    code->bytes.count = 0;
    va_list arguments;
    va_start(arguments, format);
    putchar('\t');
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

static void list_accesses(x86_code *code, x86_register other, x86_operand memory, const char *text)
{
    x86_load_address(code, other, memory);
    means(code, "lea %s, %s", names[other], text);
    x86_load_byte(code, other, memory);
    means(code, "movzx %s, byte ptr %s", names_32[other], text);
    x86_store_al(code, memory);
    means(code, "mov byte ptr %s, al", text);
    x86_divide_32(code, memory);
    means(code, "div dword ptr %s", text);
}

static void list_uses(x86_code *code, x86_register other, x86_operand operand, const char *text,
                      int32_t number)
{
    const char *size = operand.is_memory ? "qword ptr " : "";
    x86_load(code, other, operand);
    means(code, "mov %s, %s", names[other], text);
    x86_store(code, operand, other);
    means(code, "mov %s, %s", text, names[other]);
    x86_store_number(code, operand, number);
    means(code, "mov %s%s, %d", size, text, number);
    for (x86_binary operation = X86_ADD; operation <= X86_CMP; operation++) {
        if (!binaries[operation])
            continue;
        x86_combine(code, operation, other, operand);
        means(code, "%s %s, %s", binaries[operation], names[other], text);
        x86_combine_number(code, operation, operand, number);
        means(code, "%s %s%s, %d", binaries[operation], size, text, number);
    }
    x86_multiply(code, other, operand);
    means(code, "imul %s, %s", names[other], text);
    x86_multiply_number(code, other, operand, number);
    means(code, "imul %s, %s, %d", names[other], text, number);
    x86_apply(code, X86_MUL, operand);
    means(code, "mul %s%s", size, text);
    x86_apply(code, X86_IDIV, operand);
    means(code, "idiv %s%s", size, text);
    x86_test_number(code, operand, number);
    means(code, "test %s%s, %d", size, text, number);
}

/* rsp cannot be an index, so in that place it stands for none. */
static void list_memory(x86_code *code, x86_register base, x86_register index, unsigned variant)
{
    int32_t number = numbers[variant];
    unsigned scale = variant % 4;
    char text[64];
    x86_operand memory = x86_at(base, number);
    (void)snprintf(text, sizeof text, "[%s%+d]", names[base], number);
    if (index != X86_RSP) {
        memory = x86_indexed(base, index, scale, number);
        (void)snprintf(text, sizeof text, "[%s+%s*%d%+d]", names[base], names[index], 1 << scale,
                       number);
    }
    x86_register other = (base + 3 * index + variant) % X86_NO_REGISTER;
    list_accesses(code, other, memory, text);
    if (index == X86_RSP || variant == (base + index) % PH_COUNT_OF(numbers))
        list_uses(code, other, memory, text, number);
}

static void list_register(x86_code *code, x86_register which)
{
    const char *name = names[which];
    x86_load_number(code, which, UINT32_MAX);
    means(code, "mov %s, %" PRIu32, names_32[which], UINT32_MAX);
    x86_load_number(code, which, INT32_MIN);
    means(code, "mov %s, %d", name, INT32_MIN);
    const int64_t wide[] = {INT32_MIN - INT64_C(1), UINT32_MAX + INT64_C(1), INT64_MAX};
    for (size_t i = 0; i < PH_COUNT_OF(wide); i++) {
        x86_load_number(code, which, wide[i]);
        means(code, "movabs %s, %" PRId64, name, wide[i]);
    }
    x86_divide_32(code, x86_direct(which));
    means(code, "div %s", names_32[which]);
    x86_shift_by(code, X86_SAR, which, 63);
    means(code, "sar %s, 63", name);
    x86_shift_by(code, X86_SHR, which, 32);
    means(code, "shr %s, 32", name);
    x86_push(code, which);
    means(code, "push %s", name);
    x86_pop(code, which);
    means(code, "pop %s", name);
    x86_call_register(code, which);
    means(code, "call %s", name);
    x86_jump_register(code, which);
    means(code, "jmp %s", name);
}

/* A disassembler shows a target as its distance from the end of the jump. */
static void list_jump_back(x86_code *code, x86_condition condition, uint32_t distance)
{
    while (code->bytes.count < distance)
        x86_return(code);
    x86_jump_back(code, condition, 0);
    int end = (int)code->bytes.count;
    code->bytes.count -= distance;
    for (uint32_t i = 0; i < code->bytes.count; i++)
        code->bytes.items[i] = code->bytes.items[distance + i];
    means(code, "%s %d", jumps[condition], -end);
}

static void list_control(x86_code *code)
{
    for (x86_condition condition = X86_OVERFLOW; condition <= X86_ALWAYS; condition++) {
        if (!jumps[condition])
            continue;
        uint32_t jump = x86_jump_forward(code, condition);
        x86_aim(code, jump, jump + 70000);
        means(code, "%s 70000", jumps[condition]);
        list_jump_back(code, condition, 126);
        list_jump_back(code, condition, 127);
    }
    x86_call(code, 1005);
    means(code, "call 1000");
    x86_return(code);
    means(code, "ret");
    x86_extend_sign(code);
    means(code, "cqo");
    for (unsigned size = 1; size <= 8; size++) {
        for (unsigned i = size; i < 16; i++)
            x86_return(code);
        x86_align(code, 16);
        for (uint32_t i = 0; i < size; i++)
            code->bytes.items[i] = code->bytes.items[16 - size + i];
        code->bytes.count = size;
        means(code, "nop");
    }
}

static void list_all(void *context)
{
    x86_code code = {.context = context};
    for (x86_register first = X86_RAX; first < X86_NO_REGISTER; first++) {
        list_register(&code, first);
        for (x86_register second = X86_RAX; second < X86_NO_REGISTER; second++) {
            list_uses(&code, second, x86_direct(first), names[first],
                      numbers[second % PH_COUNT_OF(numbers)]);
            for (unsigned variant = 0; variant < PH_COUNT_OF(numbers); variant++)
                list_memory(&code, first, second, variant);
        }
    }
    list_control(&code);
}

int main(void)
{
    ph_context context;
    ph_context_init(&context, NULL, NULL);
    bool worked = ph_try(&context, list_all, &context);
    ph_context_release(&context);
    return !worked;
}
