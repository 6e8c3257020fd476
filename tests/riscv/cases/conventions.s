# RUN CHECK,
.attribute arch, "rv64gc_zba_zbb"

# Its caller keeps values in all that it does not write, so there is no room for an end pointer.
function leaf
# CHECK-LABEL: leaf:
# CHECK-NOT: {{.*}}.Lpinhole{{.*}}
.L1:
	sh2add.uw a5,a3,a4
	lw a5,0(a5)
	addiw a3,a3,1
	add a0,a0,a5
	bne a3,a2,.L1
	ret

function forwarder
	tail leaf

function caller
# CHECK-LABEL: caller:
	ld t0,0(a0); ld t1,0(a0); ld t2,0(a0); ld t3,0(a0); ld t4,0(a0); ld t5,0(a0); ld t6,0(a0)
	call forwarder
	sd t0,0(a0); sd t1,0(a0); sd t2,0(a0); sd t3,0(a0); sd t4,0(a0); sd t5,0(a0); sd t6,0(a0)
	tail elsewhere

function passes_in_a_temporary
# CHECK-LABEL: passes_in_a_temporary:
# CHECK-NEXT: li t3,9
# CHECK-NEXT: tail takes_a_temporary
	li t3,9
	li t4,9
	tail takes_a_temporary

function takes_a_temporary
	add a0,a0,t3
	ret

function passes_to_a_global
# CHECK-LABEL: passes_to_a_global:
# CHECK-NEXT: li t0,9
# CHECK-NEXT: tail is_global
	li t0,9
	li t4,9
	tail is_global

.weak is_global
function is_global
	add a0,a0,t0
	ret

function passes_to_a_directive
# CHECK-LABEL: passes_to_a_directive:
# CHECK-NEXT: li t3,9
	li t3,9
	tail reads_in_a_directive

function reads_in_a_directive
	.insn r 0x33, 0, 0, a0, a0, t3
	ret
