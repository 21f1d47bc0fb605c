// Lab 5: lab 0's c = a + b, in OpenCL.
// The handout is labs/lab5_opencl/README.md.
#include "vector_add_opencl.h"

// The kernel is text, in the language OpenCL C. It is compiled when the program runs.
const char* kernelSource = R"(
__kernel void vectorAdd(__global const float* a, __global const float* b, __global float* c, int n) {
    // TODO 1: Find this work-item's element, and add it if it exists.
    // BEGIN SOLUTION
    // OpenCL works out blockIdx.x * blockDim.x + threadIdx.x for us.
    const int i = get_global_id(0);

    // The global size is rounded up, so the last work-items may have no element.
    if (i < n) {
        c[i] = a[i] + b[i];
    }
    // END SOLUTION
}
)";

// a, b and c point to host memory. Put CL_CHECK around every status.
void vectorAddOpenCL(cl_device_id device, const float* a, const float* b, float* c, int n) {
    // TODO 2: Make a context for the device, and a command queue in it.
    // BEGIN SOLUTION
    // CUDA makes both behind the scenes. The queue is its default stream.
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    CL_CHECK(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    CL_CHECK(status);
    // END SOLUTION

    // TODO 3: Make three buffers, and write a and b into theirs.
    // BEGIN SOLUTION
    // A cl_mem is a handle, not an address. Its flag says what the kernel does with it.
    const size_t bytes = n * sizeof(float);
    cl_mem bufferA = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, nullptr, &status);
    CL_CHECK(status);
    cl_mem bufferB = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, nullptr, &status);
    CL_CHECK(status);
    cl_mem bufferC = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, nullptr, &status);
    CL_CHECK(status);

    // These need not block: the queue runs in order, so the kernel comes after them.
    CL_CHECK(clEnqueueWriteBuffer(queue, bufferA, CL_FALSE, 0, bytes, a, 0, nullptr, nullptr));
    CL_CHECK(clEnqueueWriteBuffer(queue, bufferB, CL_FALSE, 0, bytes, b, 0, nullptr, nullptr));
    // END SOLUTION

    // TODO 4: Make a program from kernelSource, build it, and take the kernel from it by name.
    // BEGIN SOLUTION
    // This is nvcc's job, done late, when the device is known.
    cl_program program = clCreateProgramWithSource(context, 1, &kernelSource, nullptr, &status);
    CL_CHECK(status);
    CL_CHECK(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "vectorAdd", &status);
    CL_CHECK(status);
    // END SOLUTION

    // TODO 5: Set the kernel's four arguments, and launch it with enough work-items for any n.
    // BEGIN SOLUTION
    // Each is passed as a size and an address. For a buffer that is the handle, not its contents.
    CL_CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void*)&bufferA));
    CL_CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void*)&bufferB));
    CL_CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), (void*)&bufferC));
    CL_CHECK(clSetKernelArg(kernel, 3, sizeof(cl_int), &n));

    // CUDA's grid counts blocks. The global size counts work-items, in whole work-groups.
    const size_t localSize = 256;
    const size_t globalSize = (n + localSize - 1) / localSize * localSize;
    CL_CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &globalSize, &localSize, 0, nullptr,
                                    nullptr));
    // END SOLUTION

    // TODO 6: Read the result into c, and wait until it is there.
    // BEGIN SOLUTION
    // CL_TRUE blocks until the read is done, and so until all before it in the queue is.
    CL_CHECK(clEnqueueReadBuffer(queue, bufferC, CL_TRUE, 0, bytes, c, 0, nullptr, nullptr));
    // END SOLUTION

    // TODO 7: Release everything that you made.
    // BEGIN SOLUTION
    CL_CHECK(clReleaseKernel(kernel));
    CL_CHECK(clReleaseProgram(program));
    CL_CHECK(clReleaseMemObject(bufferA));
    CL_CHECK(clReleaseMemObject(bufferB));
    CL_CHECK(clReleaseMemObject(bufferC));
    CL_CHECK(clReleaseCommandQueue(queue));
    CL_CHECK(clReleaseContext(context));
    // END SOLUTION
}
