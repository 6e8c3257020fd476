# void transpose(unsigned rows, unsigned columns, uint64_t *out, const uint64_t *in)
#
#     for (unsigned i = 0; i < rows; i++)
#         for (unsigned j = 0; j < columns; j++)
#             out[j * rows + i] = in[i * columns + j];

	.attribute arch, "rv64gc_zba_zbb"
	.text
	.globl	transpose
	.type	transpose, @function
transpose:
	beqz	a0,.Ldone
	beqz	a1,.Ldone
	li	t0,0			# i
	li	t1,0			# i * columns
.Lrow:
	mv	a4,t0
	mv	a5,t1
	addw	t1,t1,a1
.Lelement:
	sh3add.uw	a6,a5,a3
	ld	a7,0(a6)
	sh3add.uw	a6,a4,a2
	sd	a7,0(a6)
	addiw	a5,a5,1
	addw	a4,a4,a0
	bne	a5,t1,.Lelement
	addiw	t0,t0,1
	bne	t0,a0,.Lrow
.Ldone:
	ret
	.size	transpose, .-transpose
