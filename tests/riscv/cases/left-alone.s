# RUN CHECK,
.attribute arch, "rv64gcv"

# CHECK: {{.*}}: remark: 'vector' is left alone: this instruction is not understood
# CHECK-NEXT: {{.*}}: remark: 'inline' is left alone: it holds inline assembly
# CHECK-NEXT: {{.*}}: remark: 'jumps_back' is left alone: this call returns twice
# CHECK-NEXT: {{.*}}: remark: 'relative' is left alone: this instruction is not understood
# CHECK-NEXT: {{.*}}: remark: 'data' is left alone: it holds data or an unknown directive
# CHECK-NEXT: {{.*}}: remark: 'catches' is left alone: it catches exceptions{{.*}}
# CHECK-NEXT: {{.*}}: remark: 'hot' is left alone: this branch leaves it
# CHECK-NEXT: {{.*}}: remark: 'cold' is left alone: this branch enters it
# CHECK-NEXT: {{.*}}: remark: 'two_entries' is left alone: this label can be reached from outside
# CHECK-NEXT: {{.*}}: remark: 'semihosted' is left alone: this instruction is not understood
# CHECK-NEXT: {{.*}}: remark: 'calls_a_label' is left alone: this calls a label that is no function
# CHECK-NEXT: {{.*}}: remark: this code is left alone: no .type directive says that it is a function
# CHECK-COUNT-11: mv a0,a0
# CHECK: understood:
# CHECK-NEXT: ret

function vector
	mv a0,a0
	vsetvli a0,a1,e8,m1,ta,ma
	ret
function inline
	mv a0,a0
 #APP
	nop
 #NO_APP
	ret
function jumps_back
	mv a0,a0
	call _setjmp@plt
	ret
function relative
	mv a0,a0
	j .+8
	ret
function data
	mv a0,a0
	.word 0x13
	ret
function catches
	.cfi_startproc
	.cfi_lsda 0x1b,table
	mv a0,a0
	ret
	.cfi_endproc
function hot
	mv a0,a0
	beqz a0,.L1
	ret
function cold
	nop
.L1:
	mv a0,a0
	ret
function two_entries
	mv a0,a0
	.globl second
second:
	ret
function semihosted
	mv a0,a0
	slli zero,zero,0x1f
	ebreak
	srai zero,zero,7
	ret
function calls_a_label
	mv a0,a0
	call untyped
	ret
	.size calls_a_label,.-calls_a_label
untyped:
	ret
function understood
	mv a0,a0
	ret
