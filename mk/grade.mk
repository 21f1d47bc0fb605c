# make grade. One grader holds the labs' spec.cpp and gold. It builds a submission by running
# $(GRADE_DIR)/lab<N>.sh, which links it with the runner and that lab's call.cpp.

GRADE_DIR := $(BUILD)/grade
GRADER := $(GRADE_DIR)/grader
GRADE_CHOSEN := $(or $(NAMED_LABS),$(LABS))

ifeq ($(GOAL)$(LAB),grade)
ifneq ($(SRC)$(call option,CASE)$(call option,RUBRIC)$(call option,UNDER),)
$(error SRC=, CASE=, RUBRIC= and UNDER= concern one lab. Add LAB= with its number)
endif
endif

# As with JSON=, only an earlier report is replaced.
override JUNIT := $(call home_path,$(call option,JUNIT))
unexport JUNIT
ifneq ($(JUNIT),)
ifneq ($(shell file=$(call quote,$(JUNIT)); test -f "$$file" -a -s "$$file" && \
    { head -n 2 -- "$$file" | grep -qx '<testsuites>' || echo work; }),)
$(error JUNIT=$(JUNIT) would overwrite a file that is no report. Give another name)
endif
endif

$(call merge,common/grader,$(addprefix common/grader/,run judge score report))
GRADER_STAGES := $(call bundles,common/grader)
FORMAT1_LABS := $(foreach lab,$(LABS),$(if $(call lab_has,$(lab),cases.cpp),$(lab)))

# A student's first grade should not wait for every lab's spec. So a command for one lab adds to the
# grader only that lab, and the next one, which a pass names. Every other command wants them all.
# A lab.mk whose rules run the grader on other labs names those in GRADER_ALSO.
GRADER_LIST := $(GRADE_DIR)/labs
GRADER_HAS := $(shell cat $(GRADER_LIST) 2>/dev/null)
GRADER_WANTS := $(if $(and $(LAB),$(filter grade grade-tools hint show quiz debug bench,$(GOAL))), \
    $(addprefix lab,$(shell printf '%s\n' $(LABS:lab%=%) | sort -n | grep -Fx -A1 -e $(call quote,$(LAB)))),$(LABS))
GRADER_LABS := $(filter $(GRADER_HAS) $(GRADER_WANTS) $(GRADER_ALSO),$(LABS))

GRADER_OBJECTS := $(GRADER_STAGES) $(call bundles,common/grader/describe) $(call objects,common/bench/sizes.cpp \
    $(foreach lab,$(GRADER_LABS),$(call lab_has,$(lab),spec.cpp cases.cpp gold.cpp) $($(lab)_GRADER_SOURCES) \
        $(filter %/gold.cpp,$($(lab)_SOURCES))) \
    $(if $(filter $(FORMAT1_LABS),$(GRADER_LABS)),common/grader/format1/lab.cpp))
$(call compile_quickly,$(GRADER_STAGES))
$(GRADER_STAGES): CPPFLAGS += $(JSON_CPPFLAGS) $(FMT_CPPFLAGS)
$(GRADER_STAGES): | need-json need-fmt

$(GRADER): $(GRADER_OBJECTS) $(call sim_bundles,report) $(COURSE_LIB) \
        $(if $(filter-out $(GRADER_HAS),$(GRADER_LABS)),FORCE)
	@mkdir -p $(@D)
	$(call step,link,$@)$(CXX) $(filter-out FORCE,$^) -pthread -o $@
	@echo $(GRADER_LABS) >$(GRADER_LIST)

TEST_OBJECTS += $(call bundles,common/grader/describe)

RUNNER := common/grader/runner

# Only work that passes gets a predicted time, so a first grade does not wait for the timing model.
# The grader has it built when it is needed.
$(GRADE_DIR)/find_cuda_device: $(call submission_objects,$(RUNNER)/cuda/find_device.cu) $(COURSE_LIB) \
        | $(SIM_LIB) $(if $(and $(LAB),$(filter grade hint debug,$(GOAL))),$(wildcard $(SIM_MODEL)),$(SIM_MODEL))
	$(call link)

$(call use_opencl,$(call objects,$(wildcard $(RUNNER)/opencl/*.cpp)))
$(GRADE_DIR)/find_opencl_device: $(call objects,$(RUNNER)/opencl/find_device.cpp) $(OPENCL_OBJECTS)
	$(call link_with,$(OPENCL_LDFLAGS))

runner_objects = $(call bundles,$(RUNNER)) $($(call lab_api,$1)_SUPPORT) \
    $(call objects,$(RUNNER)/$(call lab_api,$1)/api.cpp $(call lab_harness,$1)/call.cpp $($1_LINKED) \
        $(if $(filter $1,$(FORMAT1_LABS)),common/grader/format1/call.cpp))

# What adds machine code for this machine's GPUs. A grade must not depend on those, so a file that
# compiles only without it is built for the simulator alone, and FOLDER/gpu_errors says why.
GPU_CODE := $(filter -gencode=%,$(NVCC_MACHINE_FLAGS))
compile_submission = $(call $(call lab_api,$1)_compile_any,"$$1","$$2/source") \
    -I$(call lab_folder,$1) -c -o "$$2/submission.o"
define compile_for_gpu_or_not
if $(call compile_submission,$1) >"$$2/gpu_errors" 2>&1; then cat "$$2/gpu_errors"; rm "$$2/gpu_errors"
else $(subst $(GPU_CODE),,$(call compile_submission,$1)); fi
endef

# Usage, from the checkout's root: lab<N>.sh SOURCE FOLDER [LIBRARY]
# The folder is made relative, since nvcc would expand a `$` in the checkout's own path.
define build_script
set -e
set -- "$$1" "$$(realpath --relative-base=. -- "$$2")" "$$3"
$(call $(if $(and $(GPU_CODE),$(filter cuda,$(call lab_api,$1))),compile_for_gpu_or_not,compile_submission),$1)
if $(call set_main_aside,"$$2/submission.o"); then : >"$$2/has_main"; fi
$(if $(filter compute_90a,$(PTX_ARCH)),: >"$$2/for_hopper")
$(CXX) "$$2/submission.o" $(call runner_objects,$1) $($(call lab_api,$1)_LDFLAGS) $${3:+"-l$$3"} -ldl -pthread -o "$$2/runner"
$(if $(filter cuda,$(call lab_api,$1)),$(SIM_REGISTERS) $(CUDART) "$$2/runner" || true)
endef

define grade_rules
$(call use_lab_ptx,$1,$(GRADE_DIR)/$1.sh $(GRADE_DIR)/$1.library.sh)
$(GRADE_DIR)/$1.sh: $(call runner_objects,$1) mk/grade.mk mk/labs.mk $(CONFIG_STAMP) $(DEVICE_STAMP) | $(GRADER) $(SIM_REGISTERS)
	$$(file >$$@,$$(call build_script,$1))
endef
$(foreach lab,$(LABS),$(eval $(call grade_rules,$(lab))))

grade_tools = $(GRADER) $(foreach lab,$1,$(GRADE_DIR)/$(lab).sh $(GRADE_DIR)/find_$(call lab_api,$(lab))_device)
TEST_PREREQUISITES += $(call grade_tools,$(LABS))

graded_file = $(or $(SRC),$(call chosen_file,$1))
lab_rubric = $(or $(call home_path,$(call option,RUBRIC)),$(call lab_setting,$1,rubric.json))
graded_lab = $(1:lab%=%) $(call quote,$(call lab_rubric,$1)) $(call quote,$(call graded_file,$1))
# What a student would type to grade the same again.
GRADE_FILE_OPTIONS := $(if $(LAB), LAB=$(LAB))$(if $(SOLUTION), SOLUTION=$(SOLUTION))$(if $(SRC), SRC=$(call quote,$(SRC)))
GRADE_AGAIN := make grade$(GRADE_FILE_OPTIONS)

# One lab in CUDA gets a predicted time unasked.
GRADE_GPU = $(if $(and $(LAB),$(filter cuda,$(call lab_api,lab$(LAB)))),$(GPU_OR_DEFAULT),$(NAMED_GPU))

# Among all the labs, one whose packages cannot be fetched is left ungraded, and stops no other.
GRADE_OPTIONAL := $(if $(LAB),,$(foreach lab,$(LABS),$(if $(filter need-%,$($(call lab_api,$(lab))_NEEDS)),$(lab))))

.PHONY: grade grade-tools grade-optional
grade-tools: $(call grade_tools,$(GRADE_CHOSEN))
	@:
grade-optional: $(call grade_tools,$(GRADE_OPTIONAL))
	@:

grade: $(call grade_tools,$(filter-out $(GRADE_OPTIONAL),$(GRADE_CHOSEN))) ## grade every lab, or LAB=3; takes SRC=, GPU=, JSON=file and JUNIT=file
	$(if $(strip $(GRADE_OPTIONAL)),-$(Q)+$(MAKE) grade-optional)
	$(Q)$(GRADER) --json $(call quote,$(JSON)) --junit $(call quote,$(JUNIT)) \
	    --seed $(call quote,$(call option,SEED)) --seeds $(GRADE_DIR) --gpu $(call quote,$(GRADE_GPU)) \
	    --case $(call quote,$(call option,CASE)) --under $(call quote,$(call option,UNDER)) \
	    --again $(call quote,$(GRADE_AGAIN)) $(foreach lab,$(GRADE_CHOSEN),$(call graded_lab,$(lab)))
