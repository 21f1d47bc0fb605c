# Finds the labs by their folders, and checks the options that several commands share. This
# comes before the toolchain, so that a slip on the command line is refused before any fetch.
#
#   LABS                        lab0 lab1 ...
#   HAS_SOLUTIONS               empty in the students' copy
#   $(call home_path,path)      the path with a leading ~ expanded, which not every shell does
#   $(call lab_folder,lab3)     labs/lab3_matrix_multiply
#   $(call lab_harness,lab3)    its harness/ folder; a lab in format 1 keeps all in its own folder
#   $(call lab_has,lab3,files)  those of the files that the harness has
#   $(call lab_setting,lab3,rubric.json)   in the harness, unless one lies where format 1 had it
#   $(call lab_student,lab3)    the file that the student edits
#   $(call lab_reference,lab3)  the reference solution
#   $(call lab_rungs,lab3)      the numbered solutions, lowest first
#   $(call lab_fast,lab3)       the top rung, or the reference of a lab without rungs

LAB_FOLDERS := $(patsubst %/.,%,$(wildcard labs/lab[0-9]_*/. labs/lab[0-9][0-9]_*/.))
ifneq ($(call option,LABS),)
$(error There is no option LABS=. Try LAB=$(LABS))
endif
LABS := $(foreach folder,$(LAB_FOLDERS),$(firstword $(subst _, ,$(notdir $(folder)))))
HAS_SOLUTIONS := $(wildcard solutions/.)

home_path = $(if $(filter ~/%,$(firstword $1)),$(HOME)$(shell printf '%s' $(call quote,$1) | cut -c 2-),$1)

lab_folder = $(strip $(foreach folder,$(LAB_FOLDERS),$(if $(filter $1_%,$(notdir $(folder))),$(folder))))
lab_harness = $(or $(wildcard $(call lab_folder,$1)/harness),$(call lab_folder,$1))
lab_has = $(wildcard $(addprefix $(call lab_harness,$1)/,$2))
lab_setting = $(or $(wildcard $(call lab_folder,$1)/$2),$(call lab_harness,$1)/$2)
LAB_MAKE_FILES = $(foreach lab,$(LABS),$(call lab_has,$(lab),lab.mk))
lab_solutions = $(patsubst labs/%,solutions/%,$(call lab_folder,$1))
lab_file = $(or $($1_FILE),$(patsubst $1_%,%.cu,$(notdir $(call lab_folder,$1))))
lab_student = $(call lab_folder,$1)/$(call lab_file,$1)
lab_reference = $(call lab_solutions,$1)/$(call lab_file,$1)
lab_rungs = $(foreach digits,[0-9] [0-9][0-9], \
    $(sort $(wildcard $(call lab_solutions,$1)/$(digits)_*$(suffix $(call lab_file,$1)))))
lab_fast = $(lastword $(call lab_reference,$1) $(call lab_rungs,$1))

ifneq ($(filter lab%,$(if $(findstring /,$(GOAL)),,$(GOAL))),)
ifeq ($(filter $(GOAL),$(LABS)),)
$(error There is no $(GOAL) under labs/. Try one of: $(LABS))
endif
# Whatever goes wrong from here on, the last build's program must not pass for this one's.
$(if $(DRY_RUN),,$(shell rm -f $(GOAL)))
endif

ifneq ($(if $(HAS_SOLUTIONS),,$(SOLUTION)),)
$(error This copy of the course has no solutions. Leave out SOLUTION= to use your own file)
endif

ifneq ($(filter-out 1 fast,$(SOLUTION))$(word 2,$(SOLUTION)),)
$(error SOLUTION=$(SOLUTION) names no solution. Try SOLUTION=1 for the reference, SOLUTION=fast \
    for the fastest, or SRC=file for any other)
endif

ifneq ($(SRC),)
ifneq ($(SOLUTION),)
$(error SOLUTION= and SRC= both choose the file to build. Give only one of them)
endif
override SRC := $(call home_path,$(SRC))
ifeq ($(shell test -f $(call quote,$(SRC)) && test -r $(call quote,$(SRC)) && echo found),)
$(error SRC=$(SRC) is not a file that can be read. Give its path in full, or from $(CURDIR))
endif
# The grader gives such a file a verdict of its own.
ifneq ($(filter sim lab% show,$(GOAL)$(if $(filter show,$(GOAL)),$(call option,LAB))),)
ifneq ($(shell head -c 4096 -- $(call quote,$(SRC)) | tr -dc '\0' | tr '\0' x),)
$(error SRC=$(SRC) is binary or UTF-16. Give the source, in UTF-8, or run a built program with simrun)
endif
endif
endif

override LAB := $(call option,LAB)
override JSON := $(call home_path,$(call option,JSON))
unexport LAB JSON

# The GPU whose times are predicted: a name in data/gpus/, or the path of such a file. Commands that
# predict unasked take GPU_OR_DEFAULT, which GPU=none empties.
# make calibrate takes a new name.
GPU_GIVEN := $(if $(filter calibrate,$(GOAL)),,$(call home_path,$(call option,GPU)))
unexport GPU
GPU_NAMES := $(sort $(basename $(notdir $(wildcard data/gpus/*.ini))))
ifneq ($(filter-out $(GPU_NAMES) none,$(GPU_GIVEN))$(word 2,$(GPU_GIVEN)),)
ifeq ($(shell test -f $(call quote,$(GPU_GIVEN)) && echo found),)
$(error GPU=$(GPU_GIVEN) names no GPU. Try one of: $(GPU_NAMES), or none)
endif
endif
NAMED_GPU := $(if $(filter-out none,$(GPU_GIVEN)),$(GPU_GIVEN))
GPU_OR_DEFAULT := $(if $(GPU_GIVEN),$(NAMED_GPU),h100)

# Only make handout and make class take several, as in LAB=0,1,2.
comma := ,
NAMED_LABS := $(if $(filter handout class,$(GOAL)),$(addprefix lab,$(subst $(comma), ,$(LAB))),$(if $(LAB),lab$(LAB)))
ifneq ($(filter-out $(LABS),$(NAMED_LABS)),)
$(error LAB=$(LAB) names no lab. Try one of: $(LABS:lab%=%))
endif

ifneq ($(if $(LAB),,$(filter watch hint answers submit reset path,$(GOAL))),)
$(error make $(GOAL) concerns one lab. Add LAB= with one of: $(LABS:lab%=%))
endif
ifneq ($(if $(filter reset,$(GOAL)),$(SRC)$(SOLUTION)),)
$(error make reset puts back only the lab's own file. Leave out SRC= and SOLUTION=)
endif

# A report replaces only an earlier report, so that a slip cannot cost anyone their work.
ifneq ($(JSON),)
ifneq ($(shell file=$(call quote,$(JSON)); test -f "$$file" && head -c 1 -- "$$file" | tr -c '{' x | tr -d '{'),)
$(error JSON=$(JSON) would overwrite a file that is no report. Give another name)
endif
endif
