# The lab programs. Each choice of submission is linked as $(BUILD)/programs/lab<N>/<variant>, and
# `make lab<N>` copies the chosen one to ./lab<N>.
#
#   LAB_PROGRAMS    the variants that the tests run: reference, skeleton, top rung and tests' own
#   GOLD_OBJECTS    every lab's computeGold
#
# A lab's lab.mk may add rules, and set:
#
#   lab<N>_API             cuda, which is the default, or opencl
#   lab<N>_FILE            the student's file, if it is not named after the folder
#   lab<N>_SOURCES         more sources of its program
#   lab<N>_GRADER_SOURCES  more sources of its spec
#   lab<N>_LINKED          .cu files that every submission is linked with, in the grader too
#   lab<N>_HANDOUT         more files for the students' copy
#   lab<N>_READS_FILES     no, if its program uses nothing of common/io, and so need not wait for it
#   lab<N>_PTX_ARCH        compute_90a, if the simulator is to run its submissions as capability 9.0
#
# Each API gives:
#
#   <api>_SUPPORT, <api>_LDFLAGS   what a submission is linked with
#   <api>_NEEDS                    what must be there before it runs
#   $(call <api>_compile_any,file,scratch)   a command that compiles a file of any name

lab_api = $(or $($1_API),cuda)
# $(call use_lab_ptx,lab,targets) gives the lab's own PTX_ARCH to targets that compile a submission.
use_lab_ptx = $(if $($1_PTX_ARCH),$(eval $2: private PTX_ARCH := $($1_PTX_ARCH)))
lab_objects = $(call objects,$($1_SOURCES) $($1_LINKED) $(call lab_has,$1,main.cpp program.cpp gold.cpp host_fallback.cpp)) \
    $(if $(call runs_from_spec,$1),$(call spec_objects,$1) $(call objects,$(call lab_has,$1,call.cpp) \
        $(if $(call lab_has,$1,main.cpp),,common/program/default/main.cpp)))
# A program with arguments and output of its own, as lab 3's, is built sooner without the spec.
runs_from_spec = $(and $(call lab_has,$1,spec.cpp),$(strip $(if $(call lab_has,$1,main.cpp), \
    $(findstring include "program/,$(file <$(call lab_harness,$1)/main.cpp)),yes)))
spec_objects = $(call objects,$(call lab_has,$1,spec.cpp) $($1_GRADER_SOURCES)) \
    $(call bundles,common/grader/describe common/program)
lab_skeleton = $(patsubst labs/%,$(BUILD)/skeletons/%,$(call lab_student,$1))
# $(call print_skeleton,lab3) is a command. The students' copy keeps each skeleton as a file.
skeleton_origin = $(if $(HAS_SOLUTIONS),$(call lab_reference,$1),$(call lab_folder,$1)/skeleton.txt)
print_skeleton = $(if $(HAS_SOLUTIONS),$(PYTHON) common/course/skeletons.py derive,cat) $(call skeleton_origin,$1)
lab_extras = $(call lab_rungs,$1) $(wildcard tests/labs/submissions/$1/*.c*)
stem = $(basename $(notdir $1))

about_macros += -DHAS_SOLUTIONS=$(if $(HAS_SOLUTIONS),true,false)
submission_objects = $(BUILD)/obj/$1.o $(BUILD)/obj/$1.about.o
chosen_file = $(if $(SRC),src/$1,$(call lab_$(if $(SOLUTION),$(if $(filter fast,$(SOLUTION)),fast,reference),student),$1))
chosen_variant = $(strip $(if $(SRC),src,$(if $(SOLUTION), \
    $(or $(if $(filter fast,$(SOLUTION)),$(call stem,$(lastword $(call lab_rungs,$1)))),reference), \
    student)))

# $(call set_main_aside,object) is a command that succeeds if the object has a main, as a student's
# file may from trying it alone. It makes that a weak symbol, so that the course's main is linked.
set_main_aside = nm -P $1 | grep -q '^main [TW]' && objcopy --weaken-symbol=main $1

# $(call program_rules,lab,variant,file) links the file's two objects into the lab's program.
define program_rules
$(call use_lab_ptx,$1,$(BUILD)/obj/$3.o)
$(BUILD)/obj/$3.o: CPPFLAGS += -I$(call lab_folder,$1)
$(BUILD)/programs/$1/$2: $(call submission_objects,$3) $(call lab_objects,$1) \
        $($(call lab_api,$1)_SUPPORT) $(if $(filter no,$($1_READS_FILES)$(SRC)),$(RUNTIME_LIB),$(COURSE_LIB)) \
        | $($(call lab_api,$1)_NEEDS)
	$(Q)if $(call set_main_aside,$(BUILD)/obj/$3.o); then \
	    echo "The file has a main of its own, which is not run: ./$1 uses the course's."; fi
	$$(call link_with,$$($(call lab_api,$1)_LDFLAGS))
endef

define lab_rules
$(eval $(call program_rules,$1,student,$(call lab_student,$1)))
$(eval $(call program_rules,$1,src,src/$1))
$(eval $(call program_rules,$1,reference,$(call lab_reference,$1)))
$(eval $(call program_rules,$1,skeleton,$(call lab_skeleton,$1)))
$(foreach file,$(call lab_extras,$1),$(eval $(call program_rules,$1,$(call stem,$(file)),$(file))))

LAB_PROGRAMS += $(addprefix $(BUILD)/programs/$1/,reference skeleton \
    $(call stem,$(lastword $(call lab_rungs,$1)) $(wildcard tests/labs/submissions/$1/*.c*)))

$(call lab_skeleton,$1): $(call skeleton_origin,$1) $(wildcard common/course/skeletons.py)
	@mkdir -p $$(@D)
	$(Q)$(call print_skeleton,$1) >$$@

# Make cannot follow a file of any name, nor what it includes, so SRC= is always compiled.
$(BUILD)/obj/src/$1.o: FORCE | $(filter need-%,$($(call lab_api,$1)_NEEDS))
	$$(call compile_src,-c,$(call lab_api,$1))
$(BUILD)/obj/src/$1.about.o: FORCE
	$$(call compile_about,$$(SRC))

# The simulator takes the longest, so it starts first.
.PHONY: $1
$1: $($(call lab_api,$1)_NEEDS) $(BUILD)/programs/$1/$(call chosen_variant,$1)
	$$(call step,ready,./$1)cp $(BUILD)/programs/$1/$(call chosen_variant,$1) $1
endef

LAB_PROGRAMS :=
GOLD_OBJECTS := $(call objects,$(foreach lab,$(LABS),$(call lab_has,$(lab),gold.cpp)))

# A lab's call.cpp also goes into the shared libraries that make bench loads.
$(BUILD)/obj/%/call.o: CXXFLAGS += -fPIC

include $(LAB_MAKE_FILES)
$(foreach lab,$(LABS),$(eval $(call lab_rules,$(lab))))
