# The simulator, and `make sim`.
#
#   SIM_DIR    first in LD_LIBRARY_PATH, this folder's libcudart replaces the toolkit's
#   SIM_LIB    that library
#   SIM_MODEL  the timing model, which that library loads when a GPU is named
#   SIM_RUN    runs a program on it and gathers the report
#   $(call with_program,command)   a recipe that builds SRC= and runs the command, which names it as "$$program"
#   SIM_REGISTERS   leaves ptxas's figures beside a program, so that its runs need not ask for them

SIM_DIR := $(BUILD)/sim
SIM_NAME := libcudart.so.$(CUDA_MAJOR)
SIM_LIB := $(SIM_DIR)/$(SIM_NAME)
SIM_MODEL := $(SIM_DIR)/timing-model.so
SIM_RUN := $(SIM_DIR)/simrun
SIM_REGISTERS := $(SIM_DIR)/simregisters
cuda_NEEDS := $(SIM_LIB)

sim_bundles = $(call bundles,$(addprefix common/sim/,$1))
sim_merge = $(call merge,common/sim/$1,$(addprefix common/sim/,$2))
# A first build waits for three bundles. exec is what runs for every instruction. cudart is what runs
# once a launch, or words a finding. report is what other programs are linked with too.
$(call sim_merge,exec,exec/ops exec/tensor checks checks/races sample/rehearsal.cpp)
$(call sim_merge,cudart,cudart/graphs cudart/nested cudart/textures exec/link sample source trace \
    $(addsuffix .cpp,$(addprefix exec/,grid spare_memory stuck ops/format ops/library tensor/family) \
        $(addprefix checks/,bounds data_dependence triage wording races/race_advice races/race_report)))
$(call sim_merge,report,ptx)
$(call sim_merge,timing,timing/record timing/code timing/library)
# Of the copies of an inline function the linker keeps the first, so the most optimised come first.
# make starts them in this order too, and ends sooner if the slowest are early.
SIM_MODEL_OBJECTS := $(call sim_bundles,timing timing/gpu)
SIM_OBJECTS := $(call sim_bundles,exec cudart report) $(SIM_DIR)/missing.o $(SIM_DIR)/error_texts.o

# Arithmetic must round exactly as written.
$(BUILD)/obj/common/sim/%.o: CXXFLAGS += -fPIC -fno-semantic-interposition -ftree-vectorize \
    -ffp-contract=off -fno-math-errno
$(call compile_quickly,$(call sim_bundles,cudart report timing/gpu))
# These passes take an eighth of the time to compile, and make the simulator no faster.
$(call sim_bundles,exec): GCC_FLAGS += $(addprefix -fno-,tree-pre code-hoisting gcse rerun-cse-after-loop \
    schedule-insns2 ipa-modref ipa-icf reorder-blocks-and-partition)
$(call sim_bundles,run): CXXFLAGS += -O1
$(BUILD)/obj/common/sim/debug%o: CXXFLAGS += -O1
$(BUILD)/obj/common/sim/cudart%o: CPPFLAGS += -DTOOLKIT_CUDART=\"$(CUDART)\"

# Every function of the real library gets a weak stand-in that reports it as unsupported.
$(SIM_DIR)/missing.o: $(CONFIG_STAMP)
	@mkdir -p $(@D)
	$(Q)nm -D --defined-only $(CUDART) | awk 'BEGIN { print "extern \"C\" int simMissingFunction(const char*);" } \
	    $$2 == "T" { sub(/@.*/, "", $$3); printf "extern \"C\" [[gnu::weak]] int %s() { return simMissingFunction(__func__); }\n", $$3 }' \
	    | $(CXX) -fPIC -x c++ -c - -o $@

$(SIM_DIR)/error_texts.o: common/setup/error_texts.py $(CONFIG_STAMP)
	@mkdir -p $(@D)
	$(Q)$(PYTHON) $< $(CUDART) >$(@:.o=.cpp) && $(CXX) -fPIC -c $(@:.o=.cpp) -o $@

# Programs ask for the runtime's symbols by version, and nothing else is exported.
define link_simulator
$(Q)echo '$(SIM_NAME) { global: cuda*; __cuda*; labSim*; local: *; };' >$@.symbols
$(call step,link,$@)$(CXX) -shared $^ -Wl,-soname,$(SIM_NAME),--version-script,$@.symbols,-z,defs \
    -ldl -pthread -o $@
endef

# A lab's program and a first grade do not wait for the model. For a prediction, they run
# make-model.sh first. A model that was built for an older library must not be found meanwhile.
$(SIM_LIB): $(SIM_OBJECTS)
	@rm -f $(SIM_MODEL) && printf '%s\n' $(call quote,exec flock $(call quote,$(abspath $(SIM_DIR))) make --no-print-directory -C $(call quote,$(CURDIR)) \
	    BUILD=$(call quote,$(BUILD)) $(SAME_TOOLCHAIN) $(call quote,$(SIM_MODEL)) >&2) >$(@D)/make-model.sh
	$(link_simulator)

$(SIM_MODEL): $(SIM_MODEL_OBJECTS) $(call sim_bundles,report) $(SIM_LIB) | $(SIM_DIR)/gpus
	$(Q)echo '{ global: labSimMakePredictor; local: *; };' >$@.symbols
	$(call step,link,$@)$(CXX) -shared $(filter %.o,$^) -Wl,--version-script,$@.symbols,-z,defs -ldl -pthread -o $@

# The timing model looks for its files beside the library.
$(SIM_DIR)/gpus:
	@mkdir -p $(@D) && ln -sfnr data/gpus $@

# common/sim/run/installation.h says what each is for.
SIM_RUN_PARTS := $(addprefix $(SIM_DIR)/,build-hook.so driver/libcuda.so.1 toolchain/made)

$(SIM_RUN): $(call sim_bundles,run report timing/gpu) | $(SIM_LIB) $(SIM_MODEL) $(SIM_RUN_PARTS)
	$(call step,link,$@)$(CXX) $^ -ldl -pthread -o $@

# These two enter programs that are not ours, so they bring no library but C's.
plain_library = $(CXX) -fno-sanitize=all $(CPPFLAGS) -std=c++17 -fno-exceptions -fPIC -shared -Wl,--as-needed

$(SIM_DIR)/build-hook.so: $(wildcard common/sim/run/hook/*) $(CONFIG_STAMP)
	@mkdir -p $(@D)
	$(Q)$(plain_library) $(filter %.cpp,$^) -o $@

# cuda.h renames some functions to their newest versions, and libraries ask for the older names too.
$(SIM_DIR)/driver/libcuda.so.1: $(wildcard common/sim/run/driver/*) $(CONFIG_STAMP)
	@mkdir -p $(@D)
	$(Q)echo '#include <cuda.h>' | $(CXX) $(CUDA_CPPFLAGS) -E -x c++ - | \
	    sed -nE 's/^(CUresult +)?((cu[A-Z][[:alnum:]]+)\w*) *\(.*/\2\n\3\n\3_v2/p' | sort -u | \
	    awk 'BEGIN { print "extern \"C\" int simDriverCall(const char*, const void*);" } \
	        { printf "extern \"C\" [[gnu::weak]] int %s() { return simDriverCall(__func__, __builtin_return_address(0)); }\n", $$1 }' | \
	    $(plain_library) $(filter %.cpp,$^) -x c++ - -Wl,-soname,$(@F) -ldl -o $@

$(SIM_DIR)/toolchain/made: $(CONFIG_STAMP)
	@mkdir -p $(@D)
	$(Q)set -- $(NVCC_MACHINE_FLAGS) && ln -sf "$$(realpath -s "$$2")" $(@D)/g++ && \
	    ln -sf "$$(realpath -s $(NVCC))" $(@D)/nvcc && touch $@

$(SIM_REGISTERS): $(call sim_bundles,registers report)
	$(call link_with)

ifeq ($(GOAL)$(SRC),sim)
$(error make sim needs a program to run. Try make sim SRC=file.cu)
endif

# Make cannot follow a file of any name, nor what it includes, so SRC= is always compiled. Each run
# has a folder of its own, and runs that start together take turns to build the simulator.
define with_program
$(Q)+flock $(BUILD) $(MAKE) simulator $(if $(USES_CUBLAS),$(SIM_CUBLAS)) SRC= JSON=
$(call step,compile,$(SRC))folder=$$(mktemp -d $(SIM_DIR)/program.XXXXXX) && program=$$folder/program && \
    trap 'rm -rf $$folder' EXIT && trap 'exit 1' HUP INT TERM && \
    { $(call cuda_compile_any,$(call quote,$(SRC)),$$folder/source) -c --extended-lambda -o $$program.o \
        $(if $(USES_CUBLAS),$(addprefix -Xcompiler=,$(CUBLAS_CPPFLAGS))) \
        $(EXPLAIN_OLD_GPU); } && \
    $(CXX) $$program.o $(if $(USES_CUBLAS),$(SIM_CUBLAS) $(SIM_LIB)) $(CUDA_LDFLAGS) -ldl -pthread -o $$program && $1
endef

# SAMPLE=2 and so on are other seeds, and SAMPLE=0 is a whole run.
SIM_SAMPLE = $(if $(filter-out 0,$(call option,SAMPLE)),$(call quote,--sample=$(call option,SAMPLE)))

sim_gpu = $(if $1,--gpu $(call quote,$1))

.PHONY: sim simulator
simulator: $(SIM_RUN)
	@:

sim: PTX_ONLY := yes
sim: ## run SRC=file.cu on the simulator; takes ARGS=, JSON=file, SAMPLE=1 and GPU=h100
	$(call with_program,$(SIM_RUN) $(SIM_SAMPLE) $(call sim_gpu,$(NAMED_GPU)) $(if $(JSON),--json $(call quote,$(JSON))) $$program $(call option,ARGS))
