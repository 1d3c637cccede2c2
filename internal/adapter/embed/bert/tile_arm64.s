#include "go_asm.h"
#include "textflag.h"

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16; \
	VMOVI $0, b.B16; \
	VMOVI $0, c.B16; \
	VMOVI $0, d.B16

// WEIGHTS adds eight weights of a row, times each state, to its four sums. Interleaving the
// weights with the zeros of V31 widens them to float32.
#define WEIGHTS(row, a, b, c, d) \
	VLD1.P 16(row), [V24.H8];      \
	VZIP1  V24.H8, V31.H8, V25.H8; \
	VZIP2  V24.H8, V31.H8, V26.H8; \
	VFMLA  V25.S4, V16.S4, a.S4;   \
	VFMLA  V25.S4, V18.S4, b.S4;   \
	VFMLA  V25.S4, V20.S4, c.S4;   \
	VFMLA  V25.S4, V22.S4, d.S4;   \
	VFMLA  V26.S4, V17.S4, a.S4;   \
	VFMLA  V26.S4, V19.S4, b.S4;   \
	VFMLA  V26.S4, V21.S4, c.S4;   \
	VFMLA  V26.S4, V23.S4, d.S4

// FADDP is the pairwise addition Vd.4S = Vn.4S, Vm.4S, which the assembler has no name for.
#define FADDP(d, n, m) WORD $(0x6e20d400 | (m<<16) | (n<<5) | d)

// FOLD leaves in V<to> the totals of the four sums V<a> to V<d>.
#define FOLD(to, a, b, c, d) \
	FADDP(a, a, b); \
	FADDP(c, c, d); \
	FADDP(to, a, c)

// func computeNEON(t *tile)
TEXT ·computeNEON(SB), NOSPLIT, $0-8
	MOVD t+0(FP), R0
	MOVD (tile_states+0)(R0), R1
	MOVD (tile_states+8)(R0), R8   // the length of a row
	MOVD (tile_states+24)(R0), R2
	MOVD (tile_states+48)(R0), R3
	MOVD (tile_states+72)(R0), R4
	MOVD (tile_weights+0)(R0), R5
	MOVD (tile_weights+24)(R0), R6
	MOVD (tile_weights+48)(R0), R7

	VMOVI $0, V31.B16
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)

loop:
	VLD1.P 32(R1), [V16.S4, V17.S4]
	VLD1.P 32(R2), [V18.S4, V19.S4]
	VLD1.P 32(R3), [V20.S4, V21.S4]
	VLD1.P 32(R4), [V22.S4, V23.S4]
	WEIGHTS(R5, V0, V1, V2, V3)
	WEIGHTS(R6, V4, V5, V6, V7)
	WEIGHTS(R7, V8, V9, V10, V11)
	SUBS   $const_lanes, R8
	BGT    loop

	FOLD(16, 0, 1, 2, 3)
	FOLD(17, 4, 5, 6, 7)
	FOLD(18, 8, 9, 10, 11)
	ADD  $tile_sums, R0
	VST1 [V16.S4, V17.S4, V18.S4], (R0)
	RET
