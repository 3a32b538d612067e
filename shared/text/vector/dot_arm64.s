#include "textflag.h"

// The assembler lacks the four instructions that are given as words.
//
// func dotLanes(a, b Vector) int32
TEXT ·dotLanes(SB), NOSPLIT, $0-52
	MOVD a_base+0(FP), R0
	MOVD a_len+8(FP), R2
	MOVD b_base+24(FP), R1
	VEOR V4.B16, V4.B16, V4.B16
	VEOR V5.B16, V5.B16, V5.B16

loop:
	VLD1.P 16(R0), [V0.B16]
	VLD1.P 16(R1), [V1.B16]
	WORD $0x0e21c002 // smull v2.8h, v0.8b, v1.8b
	WORD $0x4e21c003 // smull2 v3.8h, v0.16b, v1.16b
	WORD $0x4e606844 // sadalp v4.4s, v2.8h
	WORD $0x4e606865 // sadalp v5.4s, v3.8h
	SUBS $16, R2
	BNE loop

	VADD V5.S4, V4.S4, V4.S4
	VADDV V4.S4, V4
	VMOV V4.S[0], R0
	MOVW R0, ret+48(FP)
	RET
