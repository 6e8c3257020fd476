# RUN CHECK, -march=rv64gc_zba_zbb
# RUN PLAIN,
# RUN FLAG, -march=rv64gc_zba_zbb -fno-add-add

function scaled
# CHECK-LABEL: scaled:
# CHECK-NEXT: sh2add a0,a2,a0
# CHECK-NEXT: sh3add.uw a1,a3,a1
# CHECK-NEXT: ret
# PLAIN-NOT: sh{{.}}add{{.*}}
	slli a5,a2,2
	add a0,a0,a5
	slli a5,a3,32
	srli a5,a5,29
	add a1,a5,a1
	ret

function source_overwritten
# CHECK-LABEL: source_overwritten:
# CHECK-NEXT: slli a5,a1,2
	slli a5,a1,2
	ld a1,0(a2)
	add a0,a0,a5
	ret

function read_twice
# CHECK-LABEL: read_twice:
# CHECK-NEXT: slli a1,a1,2
	slli a1,a1,2
	add a0,a0,a1
	ret

function constants
# CHECK-LABEL: constants:
# CHECK-NEXT: li a0,42
# CHECK-NEXT: addi a1,a1,7
# CHECK-NEXT: ret
# FLAG: addi a1,a1,3
	li a4,6
	li a5,7
	mul a0,a4,a5
	addi a1,a1,3
	addi a1,a1,4
	ret

# The machine takes a count modulo the width, and defines division by zero.
function undefined_in_the_core
# CHECK-LABEL: undefined_in_the_core:
# CHECK-NEXT: slli a0,a0,1
# CHECK-NEXT: divu a1,a1,a1
	li a5,65
	sll a0,a0,a5
	divu a1,a1,a1
	ret

function copies
# CHECK-LABEL: copies:
# CHECK-NEXT: ld a0,0(a2)
# CHECK-NEXT: ret
	mv a4,a2
	ld a5,0(a4)
	mv a0,a5
	ret

# A load may be volatile, a write to zero is a hint, and a cleared register may have held a secret.
function dead
# CHECK-LABEL: dead:
# CHECK-NEXT: lw a5,0(a0)
# CHECK-NEXT: ori zero,a0,1
# CHECK-NEXT: li a5,0
# CHECK-NEXT: ret
	lw a5,0(a0)
	addi a4,a5,1
	ori zero,a0,1
	li a5,0
	ret

# It is not saved, so it may be a global variable that the callee reads.
function global_register
# CHECK-LABEL: global_register:
# CHECK-NEXT: li s11,1
	li s11,1
	call elsewhere
	li s11,2
	tail elsewhere
