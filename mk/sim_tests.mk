# What the simulator's tests need, and `make hardware`, which holds it to a real GPU.

# Whole programs, each with many cases.
SIM_TEST_SOURCES := $(wildcard tests/sim/programs/*.cu)
SIM_TEST_PROGRAMS := $(SIM_TEST_SOURCES:tests/sim/%.cu=$(SIM_DIR)/%)

$(call objects,$(SIM_TEST_SOURCES)): NVCCFLAGS += --extended-lambda
# Not every GPU's machine code has these programs' instructions.
$(filter %_tensor %_hopper,$(SIM_TEST_PROGRAMS)): PTX_ONLY := yes
$(filter %_hopper,$(SIM_TEST_PROGRAMS)): PTX_ARCH := compute_90a
$(SIM_TEST_PROGRAMS): $(SIM_DIR)/%: $(BUILD)/obj/tests/sim/%.cu.o
	$(call link,$(LIBRARIES))

$(BUILD)/obj/tests/%blas.cu.o: HOST_CPPFLAGS += $(CUBLAS_CPPFLAGS)
$(BUILD)/obj/tests/%nested.cu.o: NVCCFLAGS += $(RELOCATABLE)
RELOCATABLE := -rdc=true

# Probes of graphs, textures, cuBLAS and launches from a kernel, a program each.
RUNTIME_PROBES := $(patsubst tests/%.cu,$(BUILD)/%,$(wildcard tests/hardware/runtime/*.cu))
$(RUNTIME_PROBES): $(BUILD)/%: $(BUILD)/obj/tests/%.cu.o $(call objects,$(wildcard tests/hardware/probe/*.cpp))
	$(call link,$(LIBRARIES))

BLAS_PROGRAMS := $(filter %blas,$(SIM_TEST_PROGRAMS) $(RUNTIME_PROBES))
$(BLAS_PROGRAMS): LIBRARIES = $(CUBLAS_LDFLAGS)
$(BLAS_PROGRAMS): | $(SIM_CUBLAS)
$(call objects,$(filter %blas.cu,$(SIM_TEST_SOURCES)) tests/hardware/runtime/blas.cu): | need-cublas

# Launches from a kernel need a device link.
$(filter %nested,$(SIM_TEST_PROGRAMS) $(RUNTIME_PROBES)): LIBRARIES = -lcudadevrt
$(filter %nested,$(SIM_TEST_PROGRAMS)): $(SIM_DIR)/%: $(BUILD)/obj/tests/sim/%.dlink.o
$(filter %nested,$(RUNTIME_PROBES)): $(BUILD)/%: $(BUILD)/obj/tests/%.dlink.o
$(BUILD)/obj/%.dlink.o: $(BUILD)/obj/%.cu.o
	$(Q)$(NVCC) $(NVCCFLAGS) -dlink $< -o $@

$(call objects,tests/devices/devices.cu): override NVCC += --default-stream per-thread
$(SIM_DIR)/devices: $(call objects,tests/devices/devices.cu)
	$(call link)
TEST_PREREQUISITES += $(RUNTIME_PROBES) $(SIM_DIR)/devices
hardware: $(RUNTIME_PROBES)

SCALE_TEST_PROGRAMS := $(patsubst tests/%.cu,$(SIM_DIR)/%,$(wildcard tests/scale/*.cu tests/timing/*.cu))
$(SCALE_TEST_PROGRAMS): $(SIM_DIR)/%: $(BUILD)/obj/tests/%.cu.o
	$(call link,$(LIBRARIES))
$(SIM_DIR)/scale/blas: LIBRARIES = $(CUBLAS_LDFLAGS)
$(SIM_DIR)/scale/blas: | $(SIM_CUBLAS)
$(call objects,tests/scale/blas.cu): | need-cublas
TEST_PREREQUISITES += $(SCALE_TEST_PROGRAMS)

$(SHOW_DIR)/kernels: $(call objects,tests/show/kernels.cu)
	$(call link)
TEST_PREREQUISITES += $(SHOW_DIR)/kernels need-matplotlib

$(SIM_DIR)/profile/kernels: $(call objects,tests/profile/kernels.cu)
	$(call link)
TEST_PREREQUISITES += $(SIM_DIR)/profile/kernels

HARDWARE_DIR := $(BUILD)/hardware
HARDWARE_PROGRAMS := $(addprefix $(HARDWARE_DIR)/,probe patterns tensor)

$(HARDWARE_DIR)/probe: $(call objects,$(wildcard $(addprefix tests/hardware/probe/*.,cpp cu)))
	$(call link)
# This one is for capability 9.0 alone, whose driver compiles the PTX.
$(HARDWARE_DIR)/tensor: PTX_ARCH := compute_90a
$(HARDWARE_DIR)/tensor: PTX_ONLY := yes
$(HARDWARE_DIR)/tensor: $(call objects,$(wildcard $(addprefix tests/hardware/,probe/*.cpp tensor/*.cpp tensor/*.cu)))
	$(call link)
$(HARDWARE_DIR)/patterns: $(call objects,tests/hardware/patterns.cu)
	$(call link)

# The tests call parts of the simulator directly, but its CUDA functions must not replace the toolkit's.
$(SIM_DIR)/without_api.o: $(call sim_bundles,cudart)
	@mkdir -p $(@D)
	$(Q)objcopy --wildcard $(foreach name,cuda __cuda labSim,--localize-symbol='$(name)*') $< $@

TEST_OBJECTS += $(call sim_bundles,exec timing) $(SIM_DIR)/without_api.o $(call sim_bundles,report timing/gpu) \
    $(SIM_DIR)/error_texts.o
TEST_PREREQUISITES += $(SIM_RUN) $(SIM_REGISTERS) $(SIM_TEST_PROGRAMS) $(HARDWARE_PROGRAMS)

TEST_OBJECTS += $(call objects,common/sim/run/build_flags.cpp)
TEST_PREREQUISITES += $(INSTALLED) need-cmake

TEXTBOOK_DIR := $(BUILD)/textbook
TEXTBOOK_APPS := $(patsubst tests/textbook/programs/%,$(TEXTBOOK_DIR)/programs/%, \
    $(basename $(wildcard tests/textbook/programs/[0-9]*)))

$(TEXTBOOK_APPS): $(SIM_RUN) need-cmake FORCE
	$(call step,build,$@)capability=$$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0) && \
	    PATH="$$PWD/$(TOOLS)/cmake/bin:$$PATH" NVCC=$(NVCC) MAKEFLAGS= $(SIM_RUN) --build sh tests/textbook/build.sh \
	    tests/textbook/programs/$(@F)* $@ "$$(echo "$$capability" | tr -d .)"

.PHONY: textbook
textbook: $(TEXTBOOK_APPS) ## for maintainers: run the textbook programs on this GPU; RECORD=1 keeps what they print
	$(Q)sh tests/textbook/record.sh $(TEXTBOOK_DIR)/programs $(TEXTBOOK_DIR)/outputs
	$(if $(call option,RECORD),$(call step,record,data/textbook)cp $(TEXTBOOK_DIR)/outputs/* data/textbook/)
	$(Q)diff -r --exclude=origin data/textbook $(TEXTBOOK_DIR)/outputs

.PHONY: hardware
hardware: $(BUILD)/run_tests $(SIM_RUN) $(HARDWARE_PROGRAMS) ## compare the simulator with this GPU; RECORD=1 keeps its answers
	$(Q)sh tests/hardware/record.sh $(HARDWARE_DIR) $(NVCC)
	$(if $(call option,RECORD),$(call step,record,data/hardware)cp $(HARDWARE_DIR)/record/* data/hardware/)
	$(Q)HARDWARE_ANSWERS=$(HARDWARE_DIR) $(BUILD)/run_tests '[hardware]'

# The debugger's tests take one program as it is usually built, and as -G builds it.
$(SIM_DIR)/debugged/plain: $(call objects,tests/debugger/kernels.cu)
	$(call link)
$(SIM_DIR)/debugged/kernels: $(BUILD)/obj/tests/debugger/kernels.debug.o
	$(call link)
$(BUILD)/obj/%.debug.o: %.cu $(CONFIG_STAMP) $(DEVICE_STAMP)
	@mkdir -p $(@D)
	$(subst -lineinfo,-G --extended-lambda,$(compile_cu))
DEBUGGED_CASES := $(addprefix $(SIM_DIR)/debugged/,correct_atomics correct_data faulty_races)
$(DEBUGGED_CASES): $(SIM_DIR)/debugged/%: $(BUILD)/obj/tests/sim/programs/%.debug.o
	$(call link)
TEST_PREREQUISITES += $(SIM_DEBUG_LIB) $(DEBUGGED_CASES) $(addprefix $(SIM_DIR)/debugged/,plain kernels)
