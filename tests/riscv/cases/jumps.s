# RUN CHECK,

function chain
# CHECK-LABEL: chain:
# CHECK-NEXT: beqz a0,.L2
	beqz a0,.L1
	sw a0,0(a1)
	ret
.L1:
	j .L2
.L3:
	sw a0,4(a1)
.L2:
	lw a0,0(a1)
	bnez a0,.L3
	ret

function over_a_jump
# CHECK-LABEL: over_a_jump:
# CHECK-NEXT: bgeu a0,a1,[[LABEL:.Lpinhole[0-9]+]];
# CHECK: [[LABEL]]: 2: ret
	bltu a0,a1,1f; j 2f
1:	sw a0,0(a1)
2: ret

function endless
# CHECK-LABEL: endless:
# CHECK: .L5: j .L{{4|5}}
.L4:	j .L5
.L5:	j .L4

# The table's label is live, and t4 with it, though no branch names it.
function table
# CHECK-LABEL: table:
# CHECK-NEXT: addi t4,a1,1
# CHECK: .L7:
# CHECK-NEXT: j .L8
	addi t4,a1,1
	jr a0
	.section .rodata
.L6:	.word .L7-.L6
	.text
.L7:
	j .L8
.L9:
	sd a0,0(a0)
.L8:
	sd t4,0(a2)
	bnez a3,.L9
	ret
