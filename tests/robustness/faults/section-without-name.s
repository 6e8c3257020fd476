# A section with no name, before any function has one.
	.section
	.word 1
label:
	nop
