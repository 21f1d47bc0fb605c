// What a lab's call.cpp defines for the runner. The buffers are the inputs, and then the output.
#pragma once

namespace grader {

void callOnDevice(const int* sizes, float* const* buffers);

// False when the submission has no host-side function. Only labs that ask for one define this.
[[gnu::weak]] bool callOnHost(const int* sizes, float* const* buffers);

}  // namespace grader
