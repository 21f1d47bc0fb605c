// Boost.Compute, which does for OpenCL what Thrust does for CUDA.
#define CL_TARGET_OPENCL_VERSION 120

#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/function.hpp>
#include <boost/compute/system.hpp>

#include "opencl/devices.h"
#include "runtime/timers.h"
#include "versions.h"

namespace compute = boost::compute;
using compute::float2_;

namespace lab4 {
namespace {

// The body is OpenCL C. The macro keeps it as text, which is compiled at its first use.
// clang-format off
BOOST_COMPUTE_FUNCTION(float2_, toPolar, (float2_ point), {
    return (float2)(hypot(point.x, point.y), degrees(atan2(point.y, point.x)));
});

BOOST_COMPUTE_FUNCTION(float2_, toCartesian, (float2_ point), {
    const float angle = radians(point.y);
    return point.x * (float2)(cos(angle), sin(angle));
});
// clang-format on

std::vector<float> toHost(const compute::vector<float2_>& points, compute::command_queue& queue) {
    std::vector<float> values(2 * points.size());
    queue.enqueue_read_buffer(points.get_buffer(), 0, values.size() * sizeof(float), values.data());
    return values;
}

}  // namespace

std::string boostComputeDevice() {
    return opencl::deviceOf(compute::system::default_device().id()).describe();
}

Trial convertWithBoostCompute(const std::vector<float>& points) {
    compute::command_queue& queue = compute::system::default_queue();
    compute::vector<float2_> in(points.size() / 2);
    compute::vector<float2_> polar(in.size());
    compute::vector<float2_> back(in.size());
    queue.enqueue_write_buffer(in.get_buffer(), 0, points.size() * sizeof(float), points.data());

    // The kernels' build, and the buffers' first use, are not what is timed.
    compute::transform(in.begin(), in.end(), back.begin(), toPolar, queue);
    compute::transform(in.begin(), in.end(), polar.begin(), toCartesian, queue);
    queue.finish();

    const course::WallTimer timer;
    compute::transform(in.begin(), in.end(), polar.begin(), toPolar, queue);
    queue.finish();
    compute::transform(polar.begin(), polar.end(), back.begin(), toCartesian, queue);
    queue.finish();
    const double milliseconds = timer.milliseconds();
    return {toHost(polar, queue), toHost(back, queue), milliseconds};
}

}  // namespace lab4
