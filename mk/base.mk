# Settings and helpers for every other make file.
#
#   BUILD                     the folder that takes all build products
#   PYTHON                    the system's Python
#   FORCE                     a prerequisite that is always out of date
#   $(call quote,text)        the text as one word for the shell
#   $(call define_string,NAME,text)   a compiler option that defines NAME as a C string
#   $(call files_under,folders,patterns)   files at any depth, as in common/sim,*.cpp
#   $(call step,verb,what)    starts a recipe line: prints one short line, then runs the rest
#   $(Q)                      starts any other recipe line; V=1 shows the commands of both
#
# A comment `## text` after a target's prerequisites puts the target in `make help`.

ifneq ($(filter 3.% 4.0 4.1,$(MAKE_VERSION)),)
$(error This is GNU make $(MAKE_VERSION), and the course needs 4.2 or later)
endif

GOAL := $(or $(MAKECMDGOALS),help)
DRY_RUN := $(strip $(foreach flag,n q,$(findstring $(flag),$(firstword -$(MAKEFLAGS)))))

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := help
.PHONY: FORCE

# Parallel unless told otherwise: a -j on the command line wins. The cap spares shared login nodes.
# Make 4.2 cannot change its own -j, so there mk/in_turn.mk gives it to a second make.
default_jobs = $(if $(filter -j%,$(MAKEFLAGS)),, \
    -j$(shell cores=$$(env -u OMP_NUM_THREADS nproc); echo $$((cores < 8 ? cores : 8))))
ifeq ($(MAKELEVEL),0)
NEEDS_SECOND_MAKE := $(filter 4.2%,$(MAKE_VERSION))
JOBS := $(if $(NEEDS_SECOND_MAKE),,$(default_jobs))
MAKEFLAGS += $(JOBS)
endif

quote = '$(subst ','\'',$1)'

# conda and clusters export names like ARCH and BUILD for their own ends, so these options count
# only on the command line. $(value) keeps a `$` in a file's name from being expanded.
option = $(if $(filter command line,$(origin $1)),$(value $1))
override ARCH := $(call option,ARCH)
# Lists of headers name their objects by path, so a folder must have only one spelling. Not every
# shell expands the ~ in BUILD=~/x.
override BUILD := $(if $(call option,BUILD),$(shell \
    realpath -ms --relative-to=. -- $(call quote,$(patsubst ~/%,$(HOME)/%,$(value BUILD)))),build)
override SRC := $(call option,SRC)
override TESTS := $(call option,TESTS)
override V := $(call option,V)
unexport ARCH BUILD SRC TESTS V

ifneq ($(words $(BUILD)),1)
$(error BUILD=$(BUILD) has a space, which make cannot handle. Try a relative path, such as build/mine)
endif

PYTHON := python3
export PYTHONDONTWRITEBYTECODE := 1

define_string = $(call quote,-D$1="$(subst ",\",$(subst \,\\,$2))")
files_under = $(sort $(foreach folder,$1,$(wildcard $(addprefix $(folder)/,$2)) \
    $(call files_under,$(patsubst %/.,%,$(wildcard $(folder)/*/.)),$2)))

Q := $(if $(filter 1,$(V)),,@)
step = $(if $(Q),@printf '  %-8s %s\n' $1 $(call quote,$2);)
