# Returns eight times its argument.
    .text
    .globl scale
    .type scale, @function
scale:
    li a5, 8
    mul a0, a0, a5
    addi a0, a0, 0
    j .L1
.L1:
    ret
    .size scale, .-scale
