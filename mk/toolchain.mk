# The compilers and their flags. Paths in these variables are already quoted for the shell.
#
#   CXX, CXXFLAGS      the host compiler; add to CXXFLAGS for a target or a pattern as needed
#   NVCC, NVCCFLAGS    nvcc, and its flags with the host compiler and the architectures
#   PTX_ONLY           set it for a target that only the simulator runs, to leave out the GPUs' code
#   CPPFLAGS           include folders and macros, for both compilers
#   CUDA_CPPFLAGS      lets the host compiler find the toolkit's headers
#   CUDA_LDFLAGS       links the shared libcudart, so that LD_LIBRARY_PATH can replace it
#   CUDA_MAJOR         12 or 13
#   CUDA_ROOT          the toolkit's folder
#   CUDART             the toolkit's shared libcudart
#   SAME_TOOLCHAIN     the options that give a later make these compilers
#   CONFIG_STAMP       a file that changes with the toolchain, the flags or the checkout's path
#   DEVICE_STAMP       the same for NVCCFLAGS, so that another GPU rebuilds only .cu files
#
# mk/base.mk has BUILD and the helpers, and mk/compile.mk the rules.

CPPFLAGS := -Icommon
CXXFLAGS := -std=c++17 -O2 -Wall -Wextra -Wshadow

# The simulator reads the compute_80 PTX, which must be plain text and carry source lines.
PTX_ARCH := compute_80
NVCCFLAGS = -std=c++17 -O2 -g -lineinfo -Xcompiler -Wall --no-compress -cudart shared \
    -gencode arch=$(PTX_ARCH),code=$(PTX_ARCH) \
    $(if $(PTX_ONLY),$(filter-out -gencode=%,$(NVCC_MACHINE_FLAGS)),$(NVCC_MACHINE_FLAGS))
PTX_ONLY :=

# Follows nvcc in a recipe. Code that is right for the simulator can fail to compile for a GPU that
# is older than it, and nvcc does not say that this machine's GPU is the reason.
OLD_GPU_CODE = $(filter $(foreach major,5 6 7,-gencode=arch=compute_$(major)%),$(NVCCFLAGS))
OLD_GPU_NOTE := \
    'Note: this is also compiled for a GPU older than capability 8.0. If the error is about' \
    'something newer, such as cp.async, use that only where __CUDA_ARCH__ >= 800. Or add ARCH=80' \
    'to this command, and run the program on the simulator, with LAB_DEVICE=sim.'
EXPLAIN_OLD_GPU = $(if $(OLD_GPU_CODE),|| { printf '%s\n' $(OLD_GPU_NOTE) >&2; false; })

CONFIG_STAMP := $(BUILD)/config.stamp
DEVICE_STAMP := $(BUILD)/device.stamp

TOOLCHAIN_OPTIONS := --cxx=$(call quote,$(CXX)) --nvcc=$(call quote,$(value NVCC)) \
    --arch=$(call quote,$(ARCH))
SAME_TOOLCHAIN := CXX=$(call quote,$(CXX)) NVCC=$(call quote,$(value NVCC)) ARCH=$(call quote,$(ARCH))
unexport NVCC CPPFLAGS CXXFLAGS NVCCFLAGS

# $(call record,file,text) touches the file only when the text is new.
record = $(shell text=$(call quote,$2); \
    test "$$text" = "$$(cat $1 2>/dev/null)" || printf '%s\n' "$$text" >$1)

# These goals compile nothing themselves, so they fetch no compiler. Tab completion asks for .DEFAULT.
COMPILING := $(filter-out help doctor clean format skeletons handout gradescope started lint \
    path .DEFAULT,$(GOAL))
ifneq ($(COMPILING),)

$(shell $(PYTHON) -B common/setup/configure.py $(TOOLCHAIN_OPTIONS) $(BUILD))
ifneq ($(.SHELLSTATUS),0)
$(error Set-up failed, as said above. It needs Python 3.8 or later; `make doctor` checks the rest)
endif
include $(BUILD)/toolchain.mk

# The checksum stands for the flags that other make files add for single targets.
$(call record,$(CONFIG_STAMP),$(CURDIR) $(TOOLCHAIN_ID) $(CXX) $(CPPFLAGS) $(CXXFLAGS) \
    $(shell grep -hsE 'FLAGS.*= |compile_quickly|merge,' mk/*.mk $(LAB_MAKE_FILES) | cksum))
$(call record,$(DEVICE_STAMP),$(NVCCFLAGS))

endif
