/* Hexagon v66 with 128-byte HVX vectors: -mcpu=hexagonv66 -mhvx -mhvx-length=128b. */
#ifndef TINE_ISA_H
#define TINE_ISA_H

#if !defined(__HVX_LENGTH__) || __HVX_LENGTH__ != 128 || __HVX_ARCH__ < 66
#error "These kernels need -mcpu=hexagonv66 (or later) -mhvx -mhvx-length=128b"
#endif

#include <hexagon_protos.h>
#include <hexagon_types.h>
#include <hvx_hexagon_protos.h>

#define TINE_ISA_ATTRIBUTES

#endif
