# Finds the labs by their folders, and checks the options that several commands share. This
# comes before the toolchain, so that a slip on the command line is refused before any fetch.
#
#   LABS                        lab0 lab1 ...
#   $(call lab_folder,lab3)     labs/lab3_matrix_multiply
#   $(call lab_student,lab3)    the file that the student edits
#   $(call lab_reference,lab3)  the reference solution
#   $(call lab_rungs,lab3)      the numbered solutions, lowest first
#   $(call lab_fast,lab3)       the top rung, or the reference of a lab without rungs

LAB_FOLDERS := $(patsubst %/.,%,$(wildcard labs/lab[0-9]_*/. labs/lab[0-9][0-9]_*/.))
LABS := $(foreach folder,$(LAB_FOLDERS),$(firstword $(subst _, ,$(notdir $(folder)))))

lab_folder = $(filter labs/$1_%,$(LAB_FOLDERS))
lab_solutions = $(patsubst labs/%,solutions/%,$(call lab_folder,$1))
lab_file = $(or $($1_FILE),$(patsubst labs/$1_%,%.cu,$(call lab_folder,$1)))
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

ifneq ($(filter-out 1 fast,$(SOLUTION))$(word 2,$(SOLUTION)),)
$(error SOLUTION=$(SOLUTION) names no solution. Try SOLUTION=1 for the reference, SOLUTION=fast \
    for the fastest, or SRC=file for any other)
endif

ifneq ($(SRC),)
ifneq ($(SOLUTION),)
$(error SOLUTION= and SRC= both choose the file to build. Give only one of them)
endif
# Not every shell expands the ~ in SRC=~/file.
ifneq ($(filter ~/%,$(firstword $(SRC))),)
override SRC := $(HOME)$(shell printf '%s' $(call quote,$(SRC)) | cut -c 2-)
endif
ifeq ($(shell test -f $(call quote,$(SRC)) && test -r $(call quote,$(SRC)) && echo found),)
$(error SRC=$(SRC) is not a file that can be read. Give its path in full, or from $(CURDIR))
endif
endif

override LAB := $(call option,LAB)
override JSON := $(call option,JSON)
unexport LAB JSON

ifneq ($(filter-out $(LABS),$(if $(LAB),lab$(LAB))),)
$(error LAB=$(LAB) names no lab. Try one of: $(LABS:lab%=%))
endif

# A report replaces only an earlier report, so that a slip cannot cost anyone their work.
ifneq ($(JSON),)
ifneq ($(shell file=$(call quote,$(JSON)); test -f "$$file" && head -c 1 -- "$$file" | tr -c '{' x | tr -d '{'),)
$(error JSON=$(JSON) would overwrite a file that is no report. Give another name)
endif
endif
