#include "go_asm.h"
#include "textflag.h"

// WIDEN loads a register of bfloat16 as float32.
#define WIDEN(row, w) \
	VPMOVZXWD (row)(AX*2), w; \
	VPSLLD    $16, w, w

// STATE adds some values of a state, times each row of weights, to its three sums.
#define STATE(row, a, b, c) \
	VMOVUPS     (row)(AX*4), Y15; \
	VFMADD231PS Y15, Y12, a;      \
	VFMADD231PS Y15, Y13, b;      \
	VFMADD231PS Y15, Y14, c

// WIDE_STATE is STATE for AVX-512.
#define WIDE_STATE(row, a, b, c) \
	VMOVUPS     (row)(AX*4), Z15; \
	VFMADD231PS Z15, Z12, a;      \
	VFMADD231PS Z15, Z13, b;      \
	VFMADD231PS Z15, Z14, c

// NARROW adds the upper half of a sum to its lower half.
#define NARROW(wide, low) \
	VEXTRACTF64X4 $1, wide, Y12; \
	VADDPS        Y12, low, low

// STORE folds each of four sums into one number, and stores the four.
#define STORE(a, b, c, d, offset) \
	VHADDPS      b, a, a;     \
	VHADDPS      d, c, c;     \
	VHADDPS      c, a, Y12;   \
	VEXTRACTF128 $1, Y12, X13; \
	VADDPS       X12, X13, X12; \
	VMOVUPS      X12, (tile_sums+offset)(DI)

// FETCH asks for the weights of later tiles, three rows' worth a tile, since a short text waits
// more for memory than for arithmetic. Past the end of the weights it does nothing.
#define FETCH \
	LEAQ       (AX)(AX*2), R12;  \
	PREFETCHT0 4096(SI)(R12*2);  \
	PREFETCHT0 4160(SI)(R12*2)

// BEGIN loads where the rows are and their length (CX), and clears the sums.
#define BEGIN \
	MOVQ (tile_states+0)(DI), R8; \
	MOVQ (tile_states+8)(DI), CX; \
	MOVQ (tile_states+24)(DI), R9; \
	MOVQ (tile_states+48)(DI), R10; \
	MOVQ (tile_states+72)(DI), R11; \
	MOVQ (tile_weights+0)(DI), BX; \
	MOVQ (tile_weights+24)(DI), DX; \
	MOVQ (tile_weights+48)(DI), SI; \
	XORQ AX, AX; \
	VPXOR Y0, Y0, Y0; \
	VPXOR Y1, Y1, Y1; \
	VPXOR Y2, Y2, Y2; \
	VPXOR Y3, Y3, Y3; \
	VPXOR Y4, Y4, Y4; \
	VPXOR Y5, Y5, Y5; \
	VPXOR Y6, Y6, Y6; \
	VPXOR Y7, Y7, Y7; \
	VPXOR Y8, Y8, Y8; \
	VPXOR Y9, Y9, Y9; \
	VPXOR Y10, Y10, Y10; \
	VPXOR Y11, Y11, Y11

// func computeAVX2(t *tile)
TEXT ·computeAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	BEGIN

loop:
	FETCH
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

// func computeAVX512(t *tile)
TEXT ·computeAVX512(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), DI
	BEGIN

loop:
	FETCH
	WIDEN(BX, Z12)
	WIDEN(DX, Z13)
	WIDEN(SI, Z14)
	WIDE_STATE(R8, Z0, Z4, Z8)
	WIDE_STATE(R9, Z1, Z5, Z9)
	WIDE_STATE(R10, Z2, Z6, Z10)
	WIDE_STATE(R11, Z3, Z7, Z11)
	ADDQ $const_wideLanes, AX
	CMPQ AX, CX
	JLT  loop

	NARROW(Z0, Y0)
	NARROW(Z1, Y1)
	NARROW(Z2, Y2)
	NARROW(Z3, Y3)
	NARROW(Z4, Y4)
	NARROW(Z5, Y5)
	NARROW(Z6, Y6)
	NARROW(Z7, Y7)
	NARROW(Z8, Y8)
	NARROW(Z9, Y9)
	NARROW(Z10, Y10)
	NARROW(Z11, Y11)
	STORE(Y0, Y1, Y2, Y3, 0)
	STORE(Y4, Y5, Y6, Y7, 16)
	STORE(Y8, Y9, Y10, Y11, 32)
	VZEROUPPER
	RET
