# RUN CHECK,
.attribute arch, "rv64gc_zba_zbb"

function extended_on_both_paths
# CHECK-LABEL: extended_on_both_paths:
# CHECK-NOT: sext.w{{.*}}
	lw a0,0(a1)
	beqz a2,.L1
	addiw a0,a0,1
.L1:
	sext.w a0,a0
	ret

function extended_on_one_path
# CHECK-LABEL: extended_on_one_path:
# CHECK: sext.w a0,a0
	lw a0,0(a1)
	beqz a2,.L2
	addi a0,a0,1
.L2:
	sext.w a0,a0
	ret

function argument
# CHECK-LABEL: argument:
# CHECK-NEXT: sext.w a0,a0
	sext.w a0,a0
	ret

function zero_extension
# CHECK-LABEL: zero_extension:
# CHECK-NEXT: lwu a0,0(a2)
# CHECK-NEXT: lw a1,0(a2)
# CHECK-NEXT: zext.w a1,a1
	lwu a0,0(a2)
	zext.w a0,a0
	lw a1,0(a2)
	zext.w a1,a1
	ret

function upper_half_unread
# CHECK-LABEL: upper_half_unread:
# CHECK-NEXT: sw a2,0(a0)
# CHECK-NEXT: sext.w a5,a3
	sext.w a4,a2
	sw a4,0(a0)
	sext.w a5,a3
	sd a5,0(a1)
	ret

function after_a_call
# CHECK-LABEL: after_a_call:
# CHECK: sext.w a0,a0
	lw a0,0(a0)
	call elsewhere
	sext.w a0,a0
	tail elsewhere
