# The bug hunts. Each is linked as $(BUILD)/programs/hunts/<variant>/<name>, where the variant is
# student, solution or original. An original is what its solution gives with the fixes taken out,
# so the tests see the bug whatever has become of the file in hunts/.

HUNTS := $(sort $(call stem,$(wildcard hunts/originals/*.txt solutions/hunts/*.cu)))
HUNT_NUMBERS := $(foreach hunt,$(HUNTS),$(firstword $(subst _, ,$(hunt))))
HUNT_DIR := $(BUILD)/programs/hunts
HUNT_ORIGINALS := $(BUILD)/skeletons/hunts

$(foreach folder,solutions/hunts $(HUNT_ORIGINALS),$(BUILD)/obj/$(folder)/%.o): CPPFLAGS += -Ihunts

$(HUNTS:%=$(HUNT_DIR)/student/%): $(HUNT_DIR)/student/%: $(BUILD)/obj/hunts/%.cu.o
	$(call link)
$(HUNTS:%=$(HUNT_DIR)/solution/%): $(HUNT_DIR)/solution/%: $(BUILD)/obj/solutions/hunts/%.cu.o
	$(call link)
$(HUNTS:%=$(HUNT_DIR)/original/%): $(HUNT_DIR)/original/%: $(BUILD)/obj/$(HUNT_ORIGINALS)/%.cu.o
	$(call link)

$(HUNTS:%=$(HUNT_ORIGINALS)/%.cu): $(HUNT_ORIGINALS)/%.cu: \
        $(if $(HAS_SOLUTIONS),solutions/hunts/%.cu common/course/skeletons.py,hunts/originals/%.txt)
	@mkdir -p $(@D)
	$(Q)$(if $(HAS_SOLUTIONS),$(PYTHON) common/course/skeletons.py derive,cat) $< >$@

# Make cannot follow a file of any name, nor what it includes, so SRC= is always compiled.
$(BUILD)/obj/src/hunt.o: FORCE
	$(call compile_src,-c -Ihunts)
$(HUNTS:%=$(HUNT_DIR)/src/%): $(BUILD)/obj/src/hunt.o
	$(call link)

TEST_PREREQUISITES += $(foreach variant,original solution,$(HUNTS:%=$(HUNT_DIR)/$(variant)/%))

override HUNT := $(call option,HUNT)
unexport HUNT
CHOSEN_HUNTS := $(if $(HUNT),$(filter $(HUNT)_%,$(HUNTS)),$(HUNTS))

PERSONAL_HUNT := $(filter new practice% lab%,$(HUNT))

ifeq ($(GOAL),hunt)
ifneq ($(filter-out $(HUNT_NUMBERS) $(PERSONAL_HUNT),$(HUNT))$(word 2,$(HUNT)),)
$(error HUNT=$(HUNT) names no hunt. Try one of: $(HUNT_NUMBERS), or new for one of your own)
endif
ifneq ($(LAB)$(JSON),)
$(error make hunt takes neither LAB= nor JSON=. Choose a hunt with HUNT= and one of: $(HUNT_NUMBERS))
endif
ifneq ($(if $(HUNT),,$(SRC)$(call option,RESET)),)
$(error SRC= and RESET= concern one hunt. Add HUNT= with one of: $(HUNT_NUMBERS))
endif
ifneq ($(filter-out 1,$(call option,RESET))$(and $(call option,RESET),$(SRC)$(SOLUTION)),)
$(error Only RESET=1 puts a hunt back, and only its own file. Leave out SRC= and SOLUTION=)
endif
endif

hunt_file = $(or $(SRC),$(if $(SOLUTION),solutions/)hunts/$1.cu)
hunt_program = $(HUNT_DIR)/$(if $(SRC),src,$(if $(SOLUTION),solution,student))/$1

.PHONY: hunt
hunt: ## list the bug hunts, or run HUNT=1 and say whether it is fixed; HUNT=new draws your own

ifneq ($(PERSONAL_HUNT),)
# mk/personal_hunts.mk has the recipe.
else ifeq ($(call option,RESET),)
# The script has each program made, so that one which does not compile stops no other.
hunt: $(SIM_RUN)
	$(Q)+$(PYTHON) common/course/student/hunting.py --simrun=$(SIM_RUN) $(if $(HUNT),,--list) -- \
	    $(foreach hunt,$(CHOSEN_HUNTS),$(call quote,$(call hunt_file,$(hunt))) $(call hunt_program,$(hunt)))
else
hunt: $(HUNT_ORIGINALS)/$(CHOSEN_HUNTS).cu
	$(Q)$(PYTHON) common/course/student/keeping.py hunts/$(CHOSEN_HUNTS).cu $<
endif
