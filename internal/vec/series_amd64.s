//go:build !purego

#include "textflag.h"

// A tile is four registers. EACH applies a step to each quarter, with its byte
// offset, its accumulator and a temporary. Nothing is fused, so that the plain
// twins give the same bits.
#define EACH(step) step(0, Y0, Y4); step(32, Y1, Y5); step(64, Y2, Y6); step(96, Y3, Y7)

#define ZERO(at, acc, t) VXORPS acc, acc, acc
#define STORE(at, acc, t) VMOVUPS acc, at(DI)
#define NEXT(pointer) ADDQ $128, pointer

// With AVX-512 it is two, and the busiest kernels do the same steps so.
#define IF_AVX512(label) CMPB ·hasAVX512(SB), $0; JNE label
#define BOTH(step) step(0, Z0, Z4); step(64, Z2, Z6)
#define WIDE_ZERO(at, acc, t) VPXORQ acc, acc, acc
#define WIDE_WEIGH(at, acc, t) VMULPS at(R10), Z8, t; VADDPS t, acc, acc

#define WEIGH(at, acc, t) VMULPS at(R10), Y8, t; VADDPS t, acc, acc

// func combineAVX2(dst *float32, tiles int, src *float32, stride int, weights *float32, count int)
TEXT ·combineAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ tiles+8(FP), CX
	MOVQ src+16(FP), SI
	MOVQ stride+24(FP), R8
	MOVQ weights+32(FP), BX
	MOVQ count+40(FP), R9
	IF_AVX512(wideTile)

tile:
	EACH(ZERO)
	MOVQ SI, R10
	XORQ AX, AX

term:
	VBROADCASTSS (BX)(AX*4), Y8
	EACH(WEIGH)
	LEAQ (R10)(R8*4), R10
	INCQ AX
	CMPQ AX, R9
	JLT  term
	EACH(STORE)
	NEXT(DI)
	NEXT(SI)
	DECQ CX
	JNZ  tile
	VZEROUPPER
	RET

wideTile:
	BOTH(WIDE_ZERO)
	MOVQ SI, R10
	XORQ AX, AX

wideTerm:
	VBROADCASTSS (BX)(AX*4), Z8
	BOTH(WIDE_WEIGH)
	LEAQ (R10)(R8*4), R10
	INCQ AX
	CMPQ AX, R9
	JLT  wideTerm
	BOTH(STORE)
	NEXT(DI)
	NEXT(SI)
	DECQ CX
	JNZ  wideTile
	VZEROUPPER
	RET

#define PRODUCT(at, acc, t) VMOVUPS at(SI), t; VMULPS at(BX), t, t
#define ADD_PRODUCT(at, acc, t) PRODUCT(at, acc, t); VADDPS t, acc, acc

// func dotAVX2(a *float32, tiles int, b *float32) float32
TEXT ·dotAVX2(SB), NOSPLIT, $0-28
	MOVQ a+0(FP), SI
	MOVQ tiles+8(FP), CX
	MOVQ b+16(FP), BX
	EACH(ZERO)
	IF_AVX512(wideTile)

tile:
	EACH(ADD_PRODUCT)
	NEXT(SI)
	NEXT(BX)
	DECQ CX
	JNZ  tile
	JMP  total

wideTile:
	BOTH(ADD_PRODUCT)
	NEXT(SI)
	NEXT(BX)
	DECQ CX
	JNZ  wideTile
	VEXTRACTF64X4 $1, Z0, Y1
	VEXTRACTF64X4 $1, Z2, Y3

total:
	VADDPS       Y2, Y0, Y0
	VADDPS       Y3, Y1, Y1
	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VADDPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VADDSS       X1, X0, X0
	VMOVSS       X0, ret+24(FP)
	VZEROUPPER
	RET

#define STORE_PRODUCT(at, acc, t) PRODUCT(at, acc, t); VMOVUPS t, at(DI)

// func productAVX2(dst *float32, tiles int, a, b *float32)
TEXT ·productAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ tiles+8(FP), CX
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), BX

tile:
	EACH(STORE_PRODUCT)
	NEXT(DI)
	NEXT(SI)
	NEXT(BX)
	DECQ CX
	JNZ  tile
	VZEROUPPER
	RET

DATA bell<>+0(SB)/4, $1.0
DATA bell<>+4(SB)/4, $0.001953125
DATA bell<>+8(SB)/4, $0.875
GLOBL bell<>(SB), RODATA|NOPTR, $12

#define BASE(at, acc, t) VMOVUPS at(SI), t; VMULPS t, t, t; VMULPS Y9, t, t; VSUBPS t, Y8, acc; VMAXPS Y10, acc, acc
#define SQUARE(at, acc, t) VMULPS acc, acc, acc
#define SCALE(at, acc, t) VMULPS at(DI), acc, acc

// func bellAVX2(dst *float32, tiles int, u *float32)
TEXT ·bellAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ tiles+8(FP), CX
	MOVQ u+16(FP), SI
	VBROADCASTSS bell<>+0(SB), Y8
	VBROADCASTSS bell<>+4(SB), Y9
	VBROADCASTSS bell<>+8(SB), Y10

tile:
	EACH(BASE)
	EACH(SQUARE); EACH(SQUARE); EACH(SQUARE); EACH(SQUARE)
	EACH(SQUARE); EACH(SQUARE); EACH(SQUARE); EACH(SQUARE)
	EACH(SCALE)
	EACH(STORE)
	NEXT(DI)
	NEXT(SI)
	DECQ CX
	JNZ  tile
	VZEROUPPER
	RET
