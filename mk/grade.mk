# make grade. One grader holds every lab's cases.cpp and gold. It builds a submission by running
# $(GRADE_DIR)/lab<N>.sh, which links it with the runner and that lab's call.cpp.

GRADE_DIR := $(BUILD)/grade
GRADER := $(GRADE_DIR)/grader
GRADE_CHOSEN := $(if $(LAB),lab$(LAB),$(LABS))

ifeq ($(GOAL)$(LAB),grade)
ifneq ($(SRC)$(call option,CASE)$(call option,RUBRIC)$(call option,UNDER),)
$(error SRC=, CASE=, RUBRIC= and UNDER= concern one lab. Add LAB= with its number)
endif
endif

GRADER_OBJECTS := $(call bundles,common/grader) $(call objects,$(wildcard $(LAB_FOLDERS:=/cases.cpp)))
$(call bundles,common/grader): CXXFLAGS += -O1
$(call bundles,common/grader): CPPFLAGS += $(JSON_CPPFLAGS) $(FMT_CPPFLAGS)
$(call bundles,common/grader): | need-json need-fmt

$(GRADER): $(GRADER_OBJECTS) $(GOLD_OBJECTS) $(COURSE_LIB)
	@mkdir -p $(@D)
	$(call step,link,$@)$(CXX) $^ -pthread -o $@

$(GRADE_DIR)/find_device: $(addprefix $(BUILD)/obj/common/grader/runner/find_device.cu,.o .about.o) \
        $(COURSE_LIB) | $(SIM_LIB)
	$(call link)

runner_objects = $(call bundles,common/grader/runner) $(call objects,$(call lab_folder,$1)/call.cpp)

# Usage, from the checkout's root: lab<N>.sh SOURCE FOLDER
define build_script
set -e
sh mk/nvcc_any_name.sh "$$1" "$$2/source" $(NVCC) $(CPPFLAGS) -I$(call lab_folder,$1) $(NVCCFLAGS) -c -o "$$2/submission.o"
$(CXX) "$$2/submission.o" $(call runner_objects,$1) $(CUDA_LDFLAGS) -ldl -pthread -o "$$2/runner"
endef

define grade_rules
$(GRADE_DIR)/$1.sh: $(call runner_objects,$1) mk/grade.mk $(CONFIG_STAMP) $(DEVICE_STAMP) | $(GRADER)
	$$(file >$$@,$$(call build_script,$1))
endef
$(foreach lab,$(LABS),$(eval $(call grade_rules,$(lab))))

grade_tools = $(GRADER) $(GRADE_DIR)/find_device $(1:%=$(GRADE_DIR)/%.sh)
TEST_PREREQUISITES += $(call grade_tools,$(LABS))

graded_file = $(or $(SRC),$(call lab_$(if $(SOLUTION),$(if $(filter fast,$(SOLUTION)),fast,reference),student),$1))
graded_lab = $(1:lab%=%) $(call quote,$(or $(call option,RUBRIC),$(call lab_folder,$1)/rubric.json)) \
    $(call quote,$(call graded_file,$1))
# What a student would type to grade the same again.
GRADE_AGAIN := make grade$(if $(LAB), LAB=$(LAB))$(if $(SOLUTION), SOLUTION=$(SOLUTION))$(if $(SRC), SRC=$(call quote,$(SRC)))

.PHONY: grade
grade: $(call grade_tools,$(GRADE_CHOSEN)) ## grade every lab, or LAB=3; takes SOLUTION=, SRC= and JSON=file
	$(Q)$(GRADER) --json $(call quote,$(JSON)) --seed $(call quote,$(call option,SEED)) \
	    --case $(call quote,$(call option,CASE)) --under $(call quote,$(call option,UNDER)) \
	    --again $(call quote,$(GRADE_AGAIN)) $(foreach lab,$(GRADE_CHOSEN),$(call graded_lab,$(lab)))
