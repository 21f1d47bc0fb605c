# make class: common/course/classroom/ runs the students' own grader on each submission, and has it
# put the compiler and the submission in a sandbox. No other make file depends on this one.

# Without LAB=, the labs are those that SUBMISSIONS= has a lab3.zip or a lab3/ for.
class_downloads = $(shell ls -- $(call quote,$(call home_path,$(call option,SUBMISSIONS))/) 2>/dev/null | \
    sed -nE 's/^lab[ _-]?0*([0-9]+)(\.zip)?$$/lab\1/Ip')
CLASS_LABS := $(or $(NAMED_LABS),$(if $(call option,SUBMISSIONS),$(filter $(class_downloads),$(LABS))))
CLASS_SPEED := $(filter 1,$(call option,SPEED))
WARDEN := $(GRADE_DIR)/warden

ifeq ($(GOAL),class)
# With no lab and no submissions, nothing is graded, and the labs in DEST get their scores and pages anew.
ifeq ($(and $(call option,DEST),$(or $(CLASS_LABS),$(if $(call option,SUBMISSIONS),,none))),)
$(error make class needs a lab, the submissions and a folder for the results. Try \
    make class LAB=3 SUBMISSIONS=download.zip DEST=results)
endif
ifneq ($(SRC)$(SOLUTION)$(JSON),)
$(error make class grades SUBMISSIONS= and writes to DEST=. Leave out SRC=, SOLUTION= and JSON=)
endif
ifneq ($(CLASS_SPEED),)
ifneq ($(filter-out $(BENCH_LABS),$(CLASS_LABS)),)
$(error LAB=$(patsubst lab%,%,$(firstword $(filter-out $(BENCH_LABS),$(CLASS_LABS)))) has no benchmark, and so no speed score. Leave out SPEED=1)
endif
ifeq ($(shell nvidia-smi -L 2>/dev/null | grep -m1 '^GPU'),)
$(error SPEED=1 needs an NVIDIA GPU, and this machine shows none. Leave it out, or run where there is one)
endif
endif
endif

$(WARDEN): $(call bundles,common/grader/warden)
	$(call link_with,-static-libstdc++ -static-libgcc)

# Usage, from the checkout's root: lab<N>.library.sh SOURCE FOLDER
define library_script
set -e
$(call cuda_compile_any,"$$1","$$2/source") -I$(call lab_folder,$1) -Xcompiler -fPIC -c -o "$$2/library.o"
$(CXX) -shared "$$2/library.o" $(call bench_call,$1) $(CUDA_LDFLAGS) -ldl -pthread -o "$$2/library.so"
endef

$(GRADE_DIR)/%.library.sh: mk/class.mk $(CONFIG_STAMP) $(DEVICE_STAMP) | $(GRADER)
	$(file >$@,$(call library_script,$*))

# The system's comes first, since some systems let only that one make namespaces.
SYSTEM_BWRAP = $(shell bwrap --help 2>/dev/null | grep -q -e --disable-userns && command -v bwrap)
CLASS_PYTHON = PYTHONPATH=common/course:$(TOOLS)/classroom:$(TOOLS)/dateutil:$(MARKDOWN_FOLDER):$(TOOLS)/copydetect $(PYTHON) -X utf8

CLASS_NEEDS := need-classroom need-dateutil need-markdown
class_tools = $(WARDEN) $(call grade_tools,$1) $(foreach lab,$1,$(call lab_skeleton,$(lab))) \
    $(CLASS_NEEDS)
TEST_PREREQUISITES += $(filter-out $(CLASS_NEEDS),$(call class_tools,$(LABS)))

CLASS_OPTIONS := SUBMISSIONS DEST RUBRIC SEED SETTINGS GRADEBOOK COLUMN WORKERS SLURM SANDBOX \
    SIMILARITY SPEED
unexport $(CLASS_OPTIONS)

.PHONY: class
ifeq ($(GOAL),class)
class: $(if $(CLASS_LABS),$(call class_tools,$(CLASS_LABS)),$(CLASS_NEEDS)) \
    $(if $(filter 1,$(call option,SIMILARITY)),need-copydetect) \
    $(if $(CLASS_SPEED),$(CLASS_LABS:%=$(BENCH_DIR)/%) $(CLASS_LABS:%=$(GRADE_DIR)/%.library.sh)) \
    $(if $(SYSTEM_BWRAP)$(if $(CLASS_LABS),,unused)$(filter none,$(call option,SANDBOX)),,need-bubblewrap)
endif

class_lab_options = --lab $(1:lab%=%) --api $(call lab_api,$1) --rungs $(call lab_rungs,$1) \
    --reference $(call lab_reference,$1) --skeleton $(call lab_skeleton,$1) \
    --objects $(call runner_objects,$1) $(SIM_REGISTERS) \
    --timer $(BENCH_DIR)/$1 --timer-script $(GRADE_DIR)/$1.library.sh

class: ## for instructors: grade LAB=3 or LAB=2,3 from SUBMISSIONS=zip-or-folder into DEST=folder
	$(Q)$(CLASS_PYTHON) -m classroom \
	    $(foreach name,$(CLASS_OPTIONS),--$(name)=$(call quote,$(call option,$(name)))) \
	    --student-files $(foreach lab,$(LABS),$(call lab_student,$(lab))) \
	    --build $(BUILD) --simulator $(SIM_LIB) --toolkit $(call quote,$(CUDA_ROOT)) \
	    --compilers=$(call quote,$(NVCC) $(CXX) $(NVCC_MACHINE_FLAGS)) \
	    --bwrap $(call quote,$(or $(SYSTEM_BWRAP),$(TOOLS)/bubblewrap/bin/bwrap)) \
	    $(foreach lab,$(CLASS_LABS),$(call class_lab_options,$(lab)))

CLASS_TEST_PYTHON = CLASS_BUILD=$(BUILD) PYTHONPATH=tests/classroom $(PYTHON)

.PHONY: test-class test-speed test-slurm bench-class
test-class: $(call class_tools,$(LABS)) ## for maintainers: make class on every lab and at every limit
	$(Q)$(CLASS_TEST_PYTHON) -m unittest -v proof_class proof_speed.WithStandIn

test-speed: $(call class_tools,lab0) ## for maintainers: make class SPEED=1 on this GPU
	$(Q)$(CLASS_TEST_PYTHON) -m unittest -v proof_speed.OnGpu

test-slurm: $(call class_tools,lab0) ## for maintainers: make class on a one-node Slurm of its own
	$(Q)tests/classroom/one_node_slurm.sh env $(CLASS_TEST_PYTHON) -m unittest -v proof_slurm

bench-class: $(call class_tools,$(LABS)) ## for maintainers: time make class on a term of 1,000 submissions, with a kill halfway
	$(Q)$(CLASS_TEST_PYTHON) tests/classroom/measure.py $(BUILD)/bench-class $(call option,COUNT)
