// half and bfloat16 instructions.
#include "hardware/probe/probe.h"

namespace {

using probe::kExact;

// Arithmetic.
PROBE_PTX(kHalves, kExact, "add.f16 hd, ha, hb")
PROBE_PTX(kHalves, kExact, "add.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "sub.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "mul.f16 hd, ha, hb")
PROBE_PTX(kHalves, kExact, "mul.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "add.ftz.f16 hd, ha, hb")
PROBE_PTX(kHalves, kExact, "mul.sat.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "fma.rn.f16 hd, ha, hb, hc")
PROBE_PTX(kHalves, kExact, "fma.rn.f16x2 d, a, b, c")
PROBE_PTX(kBrains, kExact, "fma.rn.bf16 hd, ha, hb, hc")
PROBE_PTX(kBrains, kExact, "fma.rn.bf16x2 d, a, b, c")
PROBE_PTX(kHalves, kExact, "fma.rn.relu.f16 hd, ha, hb, hc")
PROBE_PTX(kBrains, kExact, "fma.rn.relu.bf16x2 d, a, b, c")
PROBE_PTX(kHalves, kExact, "neg.f16x2 d, a")
PROBE_PTX(kBrains, kExact, "neg.bf16 hd, ha")
PROBE_PTX(kHalves, kExact, "abs.f16 hd, ha")
PROBE_PTX(kBrains, kExact, "abs.bf16x2 d, a")
PROBE_PTX(kHalves, kExact, "min.f16 hd, ha, hb")
PROBE_PTX(kBrains, kExact, "min.bf16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "max.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "max.NaN.f16 hd, ha, hb")
PROBE_PTX(kBrains, kExact, "max.NaN.bf16 hd, ha, hb")
PROBE_PTX(kHalves, "f16 2 0", "ex2.approx.f16 hd, ha")
PROBE_PTX(kHalves, "f16 0 5e-4", "tanh.approx.f16 hd, ha")

// Comparison.
PROBE_PTX(kHalves, kExact, "setp.lt.f16 p, ha, hb")
PROBE_PTX(kHalves, kExact, "setp.geu.f16x2 p|q, a, b")
PROBE_PTX(kHalves, kExact, "set.eq.f16x2.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "set.le.u32.f16x2 d, a, b")
PROBE_PTX(kHalves, kExact, "set.ne.f16.f16 hd, ha, hb")

// Conversion.
PROBE_PTX(kFloats, kExact, "cvt.rn.f16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rz.f16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rm.f16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rp.f16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rn.relu.f16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rn.bf16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rz.bf16.f32 hd, a")
PROBE_PTX(kFloats, kExact, "cvt.rn.f16x2.f32 d, a, b")
PROBE_PTX(kFloats, kExact, "cvt.rn.bf16x2.f32 d, a, b")
PROBE_PTX(kDoubles, "f16 0 0", "cvt.rn.f16.f64 hd, A")
PROBE_PTX(kHalves, kExact, "cvt.f32.f16 d, ha")
PROBE_PTX(kHalves, kExact, "cvt.rzi.s32.f16 d, ha")
PROBE_PTX(kHalves, kExact, "cvt.rni.u16.f16 hd, ha")
PROBE_PTX(kHalves, kExact, "cvt.rzi.s64.f16 D, ha")
PROBE_PTX(kHalves, kExact, "cvt.rmi.f16.f16 hd, ha")

}  // namespace
