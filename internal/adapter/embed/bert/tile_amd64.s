#include "go_asm.h"
#include "textflag.h"

// WIDEN loads eight bfloat16 as float32.
#define WIDEN(row, w) \
	VPMOVZXWD (row)(AX*2), w; \
	VPSLLD    $16, w, w

// STATE adds eight values of a state, times each row of weights, to its three sums.
#define STATE(row, a, b, c) \
	VMOVUPS     (row)(AX*4), Y15; \
	VFMADD231PS Y15, Y12, a;      \
	VFMADD231PS Y15, Y13, b;      \
	VFMADD231PS Y15, Y14, c

// STORE folds each of four sums into one number, and stores the four.
#define STORE(a, b, c, d, offset) \
	VHADDPS      b, a, a;     \
	VHADDPS      d, c, c;     \
	VHADDPS      c, a, Y12;   \
	VEXTRACTF128 $1, Y12, X13; \
	VADDPS       X12, X13, X12; \
	VMOVUPS      X12, (tile_sums+offset)(DI)

// func computeAVX2(t *tile)
TEXT ·computeAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	MOVQ (tile_states+0)(DI), R8
	MOVQ (tile_states+8)(DI), CX    // the length of a row
	MOVQ (tile_states+24)(DI), R9
	MOVQ (tile_states+48)(DI), R10
	MOVQ (tile_states+72)(DI), R11
	MOVQ (tile_weights+0)(DI), BX
	MOVQ (tile_weights+24)(DI), DX
	MOVQ (tile_weights+48)(DI), SI
	XORQ AX, AX

	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	VPXOR Y4, Y4, Y4
	VPXOR Y5, Y5, Y5
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7
	VPXOR Y8, Y8, Y8
	VPXOR Y9, Y9, Y9
	VPXOR Y10, Y10, Y10
	VPXOR Y11, Y11, Y11

loop:
	WIDEN(BX, Y12)
	WIDEN(DX, Y13)
	WIDEN(SI, Y14)
	STATE(R8, Y0, Y4, Y8)
	STATE(R9, Y1, Y5, Y9)
	STATE(R10, Y2, Y6, Y10)
	STATE(R11, Y3, Y7, Y11)
	ADDQ $const_lanes, AX
	CMPQ AX, CX
	JLT  loop

	STORE(Y0, Y1, Y2, Y3, 0)
	STORE(Y4, Y5, Y6, Y7, 16)
	STORE(Y8, Y9, Y10, Y11, 32)
	VZEROUPPER
	RET
