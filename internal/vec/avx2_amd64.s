//go:build !purego

#include "textflag.h"

// Sixteen lanes are four registers. EACH applies a step to each quarter, with
// its byte offset, its accumulator (Y0-Y3) and two temporaries.
#define EACH(step) step(0, Y0, Y4, Y8); step(32, Y1, Y5, Y9); step(64, Y2, Y6, Y10); step(96, Y3, Y7, Y11)

#define ZERO(at, acc, t, u) VXORPD acc, acc, acc
#define STORE_AT_MOST(at, acc, t, u) VMOVUPD acc, at(DI); VCMPPD $2, Y12, acc, acc

// MASK packs the comparisons in Y0-Y3 into AX.
#define MASK \
	VMOVMSKPD Y0, AX; VMOVMSKPD Y1, R8; VMOVMSKPD Y2, R9; VMOVMSKPD Y3, R10; \
	SHLL $4, R8; SHLL $8, R9; SHLL $12, R10; \
	ORL R8, AX; ORL R10, R9; ORL R9, AX

// With AVX-512 they are two, and the busiest kernels do the same steps so.
#define IF_AVX512(label) CMPB ·hasAVX512(SB), $0; JNE label
#define BOTH(step) step(0, Z0, Z4, Z8); step(64, Z1, Z5, Z9)
#define WIDE_ZERO(at, acc, t, u) VPXORQ acc, acc, acc
#define WIDE_SQUARE(at, acc, t, u) VSUBPD at(SI), Z12, t; VMULPD t, t, t; VADDPD t, acc, acc
#define WIDE_GAP(at, acc, t, u) \
	VMOVUPD at(SI), t; VSUBPD Z13, t, t; VSUBPD at(SI)(R8*1), Z12, u; \
	VMAXPD u, t, t; VMAXPD Z14, t, t; VMULPD t, t, t; VADDPD t, acc, acc
#define WIDE_STORE_AT_MOST \
	VMOVUPD Z0, (DI); VMOVUPD Z1, 64(DI); VCMPPD $2, Z12, Z0, K1; VCMPPD $2, Z12, Z1, K2; \
	KUNPCKBW K1, K2, K1; KMOVW K1, AX

// TOTAL sums the lanes of Y0 into X0.
#define TOTAL VEXTRACTF128 $1, Y0, X1; VADDPD X1, X0, X0; VHADDPD X0, X0, X0

#define SQUARE(at, acc, t, u) VSUBPD at(SI), Y12, t; VMULPD t, t, t; VADDPD t, acc, acc

// func distancesAVX2(dst *Vector, p *float64, dim int, block *float64, limit float64) Mask
TEXT ·distancesAVX2(SB), NOSPLIT, $0-44
	MOVQ dst+0(FP), DI
	MOVQ p+8(FP), BX
	MOVQ dim+16(FP), CX
	MOVQ block+24(FP), SI
	IF_AVX512(wide)
	EACH(ZERO)

axis:
	VBROADCASTSD (BX), Y12
	EACH(SQUARE)
	ADDQ $8, BX
	ADDQ $128, SI
	DECQ CX
	JNZ  axis
	VBROADCASTSD limit+32(FP), Y12
	EACH(STORE_AT_MOST)
	MASK
	MOVL AX, ret+40(FP)
	VZEROUPPER
	RET

wide:
	BOTH(WIDE_ZERO)

wideAxis:
	VBROADCASTSD (BX), Z12
	BOTH(WIDE_SQUARE)
	ADDQ $8, BX
	ADDQ $128, SI
	DECQ CX
	JNZ  wideAxis
	VBROADCASTSD limit+32(FP), Z12
	WIDE_STORE_AT_MOST
	MOVL AX, ret+40(FP)
	VZEROUPPER
	RET

#define GAP(at, acc, t, u) \
	VMOVUPD at(SI), t; VSUBPD Y13, t, t; VSUBPD at(SI)(R8*1), Y12, u; \
	VMAXPD u, t, t; VMAXPD Y14, t, t; VMULPD t, t, t; VADDPD t, acc, acc

// func gapsAVX2(dst *Vector, lo, hi *float64, dim int, boxes *float64, limit float64) Mask
TEXT ·gapsAVX2(SB), NOSPLIT, $0-52
	MOVQ   dst+0(FP), DI
	MOVQ   lo+8(FP), BX
	MOVQ   hi+16(FP), DX
	MOVQ   dim+24(FP), CX
	MOVQ   boxes+32(FP), SI
	MOVQ   CX, R8
	SHLQ   $7, R8
	VXORPD Y14, Y14, Y14
	IF_AVX512(wide)
	EACH(ZERO)

axis:
	VBROADCASTSD (BX), Y12
	VBROADCASTSD (DX), Y13
	EACH(GAP)
	ADDQ $8, BX
	ADDQ $8, DX
	ADDQ $128, SI
	DECQ CX
	JNZ  axis
	VBROADCASTSD limit+40(FP), Y12
	EACH(STORE_AT_MOST)
	MASK
	MOVL AX, ret+48(FP)
	VZEROUPPER
	RET

wide:
	BOTH(WIDE_ZERO)

wideAxis:
	VBROADCASTSD (BX), Z12
	VBROADCASTSD (DX), Z13
	BOTH(WIDE_GAP)
	ADDQ $8, BX
	ADDQ $8, DX
	ADDQ $128, SI
	DECQ CX
	JNZ  wideAxis
	VBROADCASTSD limit+40(FP), Z12
	WIDE_STORE_AT_MOST
	MOVL AX, ret+48(FP)
	VZEROUPPER
	RET

#define AT_MOST(at, acc, t, u) VCMPPD $13, at(SI), Y12, acc

// func atMostAVX2(v *Vector, limit float64) Mask
TEXT ·atMostAVX2(SB), NOSPLIT, $0-20
	MOVQ v+0(FP), SI
	VBROADCASTSD limit+8(FP), Y12
	EACH(AT_MOST)
	MASK
	MOVL AX, ret+16(FP)
	VZEROUPPER
	RET

#define LESS(at, acc, t, u) VMOVUPD at(SI), acc; VCMPPD $1, at(DI), acc, acc

// func lessAVX2(a, b *Vector) Mask
TEXT ·lessAVX2(SB), NOSPLIT, $0-20
	MOVQ a+0(FP), SI
	MOVQ b+8(FP), DI
	EACH(LESS)
	MASK
	MOVL AX, ret+16(FP)
	VZEROUPPER
	RET

#define SHORTER(at, acc, t, u) VSQRTPD at(SI), acc; VADDPD Y12, acc, acc; VCMPPD $1, at(DI), acc, acc

// func shorterAVX2(start float64, squares, best *Vector) Mask
TEXT ·shorterAVX2(SB), NOSPLIT, $0-28
	VBROADCASTSD start+0(FP), Y12
	MOVQ squares+8(FP), SI
	MOVQ best+16(FP), DI
	EACH(SHORTER)
	MASK
	MOVL AX, ret+24(FP)
	VZEROUPPER
	RET

#define DOT(at, acc, t, u) VMOVUPD at(R9), t; VSUBPD Y13, t, t; VMULPD Y12, t, t; VADDPD t, acc, acc
#define BEHIND(at, acc, t, u) \
	VMOVUPD at(R13), t; VADDPD at(R12), t, t; VMULPD Y14, t, t; VADDPD Y12, t, t; \
	VCMPPD $1, acc, t, acc; VCMPPD $1, at(R12), Y13, u; VANDPD u, acc, acc
#define WIDE_DOT(at, acc, t, u) VMOVUPD at(R9), t; VSUBPD Z13, t, t; VMULPD Z12, t, t; VADDPD t, acc, acc
#define WIDE_MARGIN(at, acc, t, u) VMOVUPD at(R13), u; VADDPD at(R12), u, u; VMULPD Z14, u, u

// CORNER points R9 at the lower or the upper corners, by the sign of u.
#define CORNER MOVQ (BX), R9; SARQ $63, R9; ANDQ R8, R9; ADDQ SI, R9
#define NEXT_AXIS(label) ADDQ $8, BX; ADDQ $8, DX; ADDQ $128, SI; DECQ CX; JNZ label

// NEXT_PLANE drops the lanes in AX, and goes on while lanes and planes remain.
#define NEXT_PLANE(label) NOTL AX; ANDL AX, DI; JZ done; ADDQ $16, BX; CMPQ BX, R11; JB label

// func exposedAVX2(live Mask, origin *float64, dim int, planes *float64, length int, boxes *float64, near, sizes *Vector) Mask
TEXT ·exposedAVX2(SB), NOSPLIT, $0-68
	MOVL live+0(FP), DI
	MOVQ planes+24(FP), BX
	MOVQ length+32(FP), R11
	LEAQ (BX)(R11*8), R11
	MOVQ near+48(FP), R12
	MOVQ sizes+56(FP), R13
	MOVSD $1e-13, X14
	IF_AVX512(wide)
	VBROADCASTSD X14, Y14

// FIRST_AXIS rewinds the origin and the boxes for a plane. R8 is the step from a
// lower corner to the upper. It stands here so that vet can check its arguments.
#define FIRST_AXIS \
	MOVQ origin+8(FP), DX \
	MOVQ dim+16(FP), CX \
	MOVQ boxes+40(FP), SI \
	MOVQ CX, R8 \
	SHLQ $7, R8

plane:
	FIRST_AXIS
	EACH(ZERO)

axis:
	CORNER
	VBROADCASTSD (BX), Y12
	VBROADCASTSD (DX), Y13
	EACH(DOT)
	NEXT_AXIS(axis)
	VBROADCASTSD (BX), Y12
	VBROADCASTSD 8(BX), Y13
	EACH(BEHIND)
	MASK
	NEXT_PLANE(plane)
	JMP done

wide:
	VBROADCASTSD X14, Z14
	BOTH(WIDE_MARGIN)

widePlane:
	FIRST_AXIS
	BOTH(WIDE_ZERO)

wideAxis:
	CORNER
	VBROADCASTSD (BX), Z12
	VBROADCASTSD (DX), Z13
	BOTH(WIDE_DOT)
	NEXT_AXIS(wideAxis)
	VBROADCASTSD 8(BX), Z13
	VADDPD.BCST  (BX), Z8, Z4
	VADDPD.BCST  (BX), Z9, Z5
	VCMPPD       $1, (R12), Z13, K1
	VCMPPD       $1, 64(R12), Z13, K2
	VCMPPD       $1, Z0, Z4, K1, K1
	VCMPPD       $1, Z1, Z5, K2, K2
	KUNPCKBW     K1, K2, K1
	KMOVW        K1, AX
	NEXT_PLANE(widePlane)

done:
	MOVL DI, ret+64(FP)
	VZEROUPPER
	RET

// 2^-x is 2^-n times 2^(n-x) for the nearest integer n. REDUCE leaves -n in the
// low bits of u and n-x in acc; FINISH adds -n to the polynomial's exponent.
#define FUSED_SQUARE(at, acc, t, u) VSUBPD at(SI), Y12, t; VFMADD231PD t, t, acc
#define REDUCE(at, acc, t, u) \
	VMINPD (R8), acc, acc; VSUBPD acc, Y13, u; VSUBPD u, Y13, t; VSUBPD acc, t, acc; VMOVUPD 352(R8), t
#define HORNER(at, acc, t, u) VFMADD213PD Y12, acc, t
#define TERM(offset) VMOVUPD offset(R8), Y12; EACH(HORNER)
#define FINISH(at, acc, t, u) VPSLLQ $52, u, u; VPADDQ u, t, t; VADDPD at(DI), t, u; VMOVUPD u, at(DI)

// With AVX-512, -x is rounded to sixteenths. WIDE_REDUCE leaves that in t and the rest
// in acc, and by its last four bits picks a power of two from Z16 and Z17. So a short
// series does for the rest; VSCALEFPD then applies the whole part of t.
#define WIDE_FUSED_SQUARE(at, acc, t, u) VSUBPD at(SI), Z12, t; VFMADD231PD t, t, acc
#define WIDE_REDUCE(at, acc, t, u) \
	VMINPD Z18, acc, acc; VSUBPD acc, Z19, u; VSUBPD Z19, u, t; VADDPD t, acc, acc; VPERMI2PD Z17, Z16, u
#define WIDE_FINISH(at, acc, t, u) \
	VMOVAPD Z25, Z2; VFMADD213PD Z24, acc, Z2; VFMADD213PD Z23, acc, Z2; VFMADD213PD Z22, acc, Z2; \
	VFMADD213PD Z21, acc, Z2; VFMADD213PD Z20, acc, Z2; VMULPD u, Z2, u; VSCALEFPD t, u, u; \
	VADDPD at(DI), u, t; VMOVUPD t, at(DI)

// func gaussiansAVX2(sums *float64, live Mask, p *float64, dim int, blocks *float64) float64
TEXT ·gaussiansAVX2(SB), NOSPLIT, $0-48
	MOVL    live+8(FP), DX
	VXORPD  Y14, Y14, Y14
	IF_AVX512(wide)
	LEAQ    ·exp2Table(SB), R8
	VMOVUPD 32(R8), Y13

// NEXT_BLOCK takes the first live block out of DX, and points SI at it and DI at its sums.
#define NEXT_BLOCK \
	TZCNTL DX, DI \
	LEAL -1(DX), CX \
	ANDL CX, DX \
	SHLQ $7, DI \
	MOVQ dim+24(FP), CX \
	MOVQ CX, SI \
	IMULQ DI, SI \
	ADDQ blocks+32(FP), SI \
	ADDQ sums+0(FP), DI \
	MOVQ p+16(FP), BX

block:
	NEXT_BLOCK
	EACH(ZERO)

axis:
	VBROADCASTSD (BX), Y12
	EACH(FUSED_SQUARE)
	ADDQ $8, BX
	ADDQ $128, SI
	DECQ CX
	JNZ  axis
	EACH(REDUCE)
	TERM(320); TERM(288); TERM(256); TERM(224); TERM(192); TERM(160); TERM(128); TERM(96); TERM(64)
	EACH(FINISH)
	VADDPD  Y5, Y4, Y4
	VADDPD  Y7, Y6, Y6
	VADDPD  Y6, Y4, Y4
	VADDPD  Y4, Y14, Y14
	TESTL   DX, DX
	JNZ     block
	VMOVAPD Y14, Y0

done:
	TOTAL
	VMOVSD  X0, ret+40(FP)
	VZEROUPPER
	RET

wide:
	LEAQ         ·wideExp2Table(SB), R8
	VMOVUPD      (R8), Z16
	VMOVUPD      64(R8), Z17
	VBROADCASTSD 128(R8), Z18
	VBROADCASTSD 136(R8), Z19
	VBROADCASTSD 144(R8), Z20
	VBROADCASTSD 152(R8), Z21
	VBROADCASTSD 160(R8), Z22
	VBROADCASTSD 168(R8), Z23
	VBROADCASTSD 176(R8), Z24
	VBROADCASTSD 184(R8), Z25

wideBlock:
	NEXT_BLOCK
	BOTH(WIDE_ZERO)

wideAxis:
	VBROADCASTSD (BX), Z12
	BOTH(WIDE_FUSED_SQUARE)
	ADDQ $8, BX
	ADDQ $128, SI
	DECQ CX
	JNZ  wideAxis
	BOTH(WIDE_REDUCE)
	BOTH(WIDE_FINISH)
	VADDPD        Z9, Z8, Z8
	VADDPD        Z8, Z14, Z14
	TESTL         DX, DX
	JNZ           wideBlock
	VEXTRACTF64X4 $1, Z14, Y0
	VADDPD        Y14, Y0, Y0
	JMP           done

#define SCALED(at, acc, t, u) VMULPD at(SI), Y12, acc
#define SPREAD(at, acc, t, u) VMOVUPD at(DI), t; VFMADD231PD Y12, acc, t; VMOVUPD t, at(DI)

// func spreadAVX2(grid *float64, stride int, rows *float64, n int, columns *Vector, scale float64)
TEXT ·spreadAVX2(SB), NOSPLIT, $0-48
	MOVQ grid+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ rows+16(FP), BX
	MOVQ n+24(FP), R8
	MOVQ columns+32(FP), SI
	VBROADCASTSD scale+40(FP), Y12
	EACH(SCALED)
	XORQ CX, CX

row:
	VBROADCASTSD (BX)(CX*8), Y12
	EACH(SPREAD)
	LEAQ (DI)(DX*8), DI
	INCQ CX
	CMPQ CX, R8
	JB   row
	VZEROUPPER
	RET

#define COLLECT(at, acc, t, u) VFMADD231PD at(DI), Y12, acc
#define WEIGH(at, acc, t, u) VMULPD at(SI), acc, acc

// func collectAVX2(grid *float64, stride int, rows *float64, n int, columns *Vector) float64
TEXT ·collectAVX2(SB), NOSPLIT, $0-48
	MOVQ grid+0(FP), DI
	MOVQ stride+8(FP), DX
	MOVQ rows+16(FP), BX
	MOVQ n+24(FP), R8
	MOVQ columns+32(FP), SI
	EACH(ZERO)
	XORQ CX, CX

row:
	VBROADCASTSD (BX)(CX*8), Y12
	EACH(COLLECT)
	LEAQ (DI)(DX*8), DI
	INCQ CX
	CMPQ CX, R8
	JB   row
	EACH(WEIGH)
	VADDPD Y1, Y0, Y0
	VADDPD Y3, Y2, Y2
	VADDPD Y2, Y0, Y0
	TOTAL
	VMOVSD X0, ret+40(FP)
	VZEROUPPER
	RET
