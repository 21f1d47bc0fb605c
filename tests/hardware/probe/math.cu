// The math library. Both devices run the same PTX, so they differ only where that uses an
// approximate instruction, or where ptxas fuses a multiply and an add. Each is allowed the error
// that CUDA's manual gives for it.
#include "hardware/probe/probe.h"

#define PROBE_FLOAT(rule, expression)                                           \
    PROBE_KERNEL_AS(PROBE_JOIN(onLine, __LINE__), #expression, kFloats, rule) { \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;               \
        const float x = __uint_as_float(in[3 * i]);                             \
        [[maybe_unused]] const float y = __uint_as_float(in[3 * i + 1]);        \
        out[i] = __float_as_uint(expression);                                   \
    }

#define PROBE_DOUBLE(rule, expression)                                           \
    PROBE_KERNEL_AS(PROBE_JOIN(onLine, __LINE__), #expression, kDoubles, rule) { \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                \
        const double x = __longlong_as_double(in[3 * i]);                        \
        [[maybe_unused]] const double y = __longlong_as_double(in[3 * i + 1]);   \
        out[i] = __double_as_longlong(expression);                               \
    }

namespace {

PROBE_FLOAT("f32 2 0", sinf(x))
PROBE_FLOAT("f32 2 0", cosf(x))
PROBE_FLOAT("f32 4 0", tanf(x))
PROBE_FLOAT("f32 2 0", asinf(x))
PROBE_FLOAT("f32 2 0", acosf(x))
PROBE_FLOAT("f32 2 0", atanf(x))
PROBE_FLOAT("f32 3 0", atan2f(x, y))
PROBE_FLOAT("f32 2 0", expf(x))
PROBE_FLOAT("f32 2 0", exp2f(x))
PROBE_FLOAT("f32 1 0", expm1f(x))
PROBE_FLOAT("f32 1 0", logf(x))
PROBE_FLOAT("f32 2 0", log10f(x))
PROBE_FLOAT("f32 1 0", log1pf(x))
PROBE_FLOAT("f32 4 0", powf(x, y))
PROBE_FLOAT("f32 3 0", sinhf(x))
PROBE_FLOAT("f32 2 0", tanhf(x))
PROBE_FLOAT("f32 3 0", hypotf(x, y))
PROBE_FLOAT("f32 1 0", cbrtf(x))
PROBE_FLOAT("f32 2 0", rsqrtf(x))
PROBE_FLOAT("f32 2 0", erff(x))
PROBE_FLOAT("f32 1 0", sinpif(x))
PROBE_FLOAT("f32 0 0", fmodf(x, y))
PROBE_FLOAT("f32 0 0", remainderf(x, y))
PROBE_FLOAT("f32 0 0", roundf(x))
PROBE_FLOAT("f32 0 0", ldexpf(x, 7))
PROBE_FLOAT("f32 0 0", nextafterf(x, y))

PROBE_DOUBLE("f64 2 0", sin(x))
PROBE_DOUBLE("f64 2 0", cos(x))
PROBE_DOUBLE("f64 2 0", tan(x))
PROBE_DOUBLE("f64 2 0", atan2(x, y))
PROBE_DOUBLE("f64 1 0", exp(x))
PROBE_DOUBLE("f64 1 0", log(x))
PROBE_DOUBLE("f64 2 0", pow(x, y))
PROBE_DOUBLE("f64 1 0", tanh(x))
PROBE_DOUBLE("f64 2 0", hypot(x, y))
PROBE_DOUBLE("f64 1 0", cbrt(x))
PROBE_DOUBLE("f64 1 0", rsqrt(x))
PROBE_DOUBLE("f64 2 0", erf(x))
PROBE_DOUBLE("f64 0 0", fmod(x, y))
PROBE_DOUBLE("f64 0 0", round(x))

}  // namespace
