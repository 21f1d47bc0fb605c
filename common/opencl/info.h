// OpenCL's clGet...Info functions, returning their answers.
#pragma once

#include <string>

#include "opencl/check.h"

namespace opencl {

// As in infoOf<cl_uint>(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS). Zero if the query fails.
template <typename Value, typename Query, typename... Subject>
Value infoOf(Query query, Subject... subject) {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
    query(subject..., sizeof(Value), static_cast<void*>(&value), nullptr);
    return value;
}

// Empty if the query fails.
template <typename Query, typename... Subject>
std::string textOf(Query query, Subject... subject) {
    std::size_t size = 0;
    query(subject..., 0, nullptr, &size);
    std::string text(size + 1, '\0');
    query(subject..., size, text.data(), nullptr);
    return text.substr(0, text.find('\0'));
}

}  // namespace opencl
