; A seed with each kind of directive that compilers do not write.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"
	.macro count from:req, to=3, rest:vararg
	  .if \from > \to
	    .exitm
	  .elseif \from == 2
	    .byte 20 \rest
	  .else
	l\@: v_mov_b32 v[\from], \to\()0
	  .endif
	  .p2align 2
	  count \from+1, \to, \rest
	.endm
	count 1 4, + 2
	count to=0, from=0
	.purgem count
	n = 0
	.rept 2
	  .irp step, 1, 10
	    n = n + \step
	  .endr
	.endr
	.ifndef once
	.equiv once, max(1, later, 3) << 2
	later = 7
	.incbin "self"
	.ifdef again
	.include "self"
	.endif
	.end
	.endif
