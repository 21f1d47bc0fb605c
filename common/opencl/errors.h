// OpenCL's error codes, by name.
#pragma once

#include <stdexcept>
#include <string>

#include "opencl/check.h"

namespace opencl {

// "CL_INVALID_VALUE"
std::string errorName(cl_int status);

struct Error : std::runtime_error {
    Error(cl_int ofStatus, const char* inFile, int atLine);

    cl_int status;
    const char* file;
    int line;
};

}  // namespace opencl
