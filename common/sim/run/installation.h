// Where simrun finds its parts. They lie beside it, in build/sim/ or in PREFIX/lib/simrun/:
//
//     libcudart.so.13, libcublas.so.13   the simulator
//     debug/libcudart.so.13              the same with the debugger, if that has been built
//     timing-model.so, gpus/             the timing model and its files, loaded for --gpu
//     driver/libcuda.so.1                tells simrun of code that goes round the simulator
//     build-hook.so                      lets simrun --build see each nvcc and linker
//     toolchain/nvcc, toolchain/g++      links to the compilers that were found for it
//     include/                           headers that this toolkit lacks, if any
#pragma once

#include <filesystem>

namespace sim::run {

std::filesystem::path home();

// Empty if there is no such link, as in a release archive, or if its program is gone.
std::filesystem::path linkedTool(const char* name);

// The first of NVCC, toolchain/nvcc, the PATH and the usual folders. Empty if there is none.
std::filesystem::path findNvcc();

}  // namespace sim::run
