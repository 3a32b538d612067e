#include "textflag.h"

// func dotLanes(a, b Vector) int32
TEXT ·dotLanes(SB), NOSPLIT, $0-52
	MOVQ a_base+0(FP), SI
	MOVQ a_len+8(FP), CX
	MOVQ b_base+24(FP), DI
	VPXOR Y0, Y0, Y0

loop:
	VPMOVSXBW -16(SI)(CX*1), Y1
	VPMOVSXBW -16(DI)(CX*1), Y2
	VPMADDWD Y1, Y2, Y1
	VPADDD Y1, Y0, Y0
	SUBQ $16, CX
	JNZ loop

	VEXTRACTI128 $1, Y0, X1
	VPADDD X1, X0, X0
	VPHADDD X0, X0, X0
	VPHADDD X0, X0, X0
	VMOVD X0, AX
	MOVL AX, ret+48(FP)
	VZEROUPPER
	RET
