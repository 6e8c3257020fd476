# RUN GUARD,
# RUN SPLIT, -Os
# RUN NONE, -Os -fno-split-loops -fno-prove-no-wrap -fopt-info-missed
# RUN FIXED, --fixed t0 --fixed=t1 --fixed=t2 --fixed=t3 --fixed=t4 --fixed=t5 --fixed=t6 --fixed=a4 --fixed=a5 --fixed=a6 --fixed=a7 --fixed=a3 --fixed=a2
.attribute arch, "rv64gc_zba_zbb"

# NONE: {{.*}}: missed: step-pointers: this loop is left as it is: an index may wrap{{.*}}
# NONE-NOT: {{.*}}.Lpinhole{{.*}}
# FIXED-NOT: {{.*}}.Lpinhole{{.*}}

function unknown_bounds
# GUARD-LABEL: unknown_bounds:
# GUARD: bnez {{.*}},[[FALLBACK:.Lpinhole[0-9]+_fallback]]
# GUARD: [[LOOP:.Lpinhole[0-9]+]]:
# GUARD-NEXT: lw a5,0([[POINTER:[a-z0-9]+]])
# GUARD-NEXT: add a0,a0,a5
# GUARD-NEXT: addi [[POINTER]],[[POINTER]],4
# GUARD-NEXT: bne [[POINTER]],{{.*}},[[LOOP]]
# GUARD: [[FALLBACK]]:
# GUARD-NEXT: .L1:
# GUARD-NEXT: sh2add.uw a5,a3,a4
# SPLIT-LABEL: unknown_bounds:
# SPLIT: minu {{.*}}
# SPLIT: lw a5,{{.*}}
# SPLIT-NOT: lw {{.*}}
.L1:
	sh2add.uw a5,a3,a4
	lw a5,0(a5)
	addiw a3,a3,1
	add a0,a0,a5
	bne a3,a2,.L1
	ret

function known_bounds
# GUARD-LABEL: known_bounds:
# GUARD-NOT: {{.*}}{{_fallback|\.uw}}{{.*}}
# SPLIT-LABEL: known_bounds:
# SPLIT-NOT: {{.*}}{{minu|\.uw}}{{.*}}
	li a5,1000
	bgtu a2,a5,.L3
	beqz a2,.L3
	lhu a3,0(a3)
	addw a2,a2,a3
.L2:
	sh2add.uw a5,a3,a4
	lw a5,0(a5)
	addiw a3,a3,1
	add a0,a0,a5
	bne a3,a2,.L2
.L3:
	ret

# The index is wanted anyway, so a pointer would save nothing.
function index_stays
# GUARD-LABEL: index_stays:
# GUARD-NEXT: .L4:
# SPLIT-LABEL: index_stays:
.L4:
	sh2add.uw a5,a3,a4
	sw a3,0(a5)
	addiw a3,a3,1
	bne a3,a2,.L4
	ret
