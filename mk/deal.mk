# make deal: a personal bug hunt for each student of a class. make class grades them.

DEAL_OPTIONS := ROSTER DEST SEED KERNELS WORKERS
unexport $(DEAL_OPTIONS)

ifeq ($(GOAL),deal)
ifeq ($(and $(LAB),$(call option,ROSTER),$(call option,DEST)),)
$(error make deal needs a lab, a roster and a folder for the hunts. Try \
    make deal LAB=3 ROSTER=gradebook.csv DEST=../hunts3)
endif
endif

# What the sandbox must show of the build, so that a hunt can be linked.
$(HUNT_TOOLS)/objects: $(firstword $(HUNT_SCRIPTS))
	$(file >$@,$(call for_hunts,runner_objects) $(SIM_REGISTERS))

.PHONY: deal hunt-tools
hunt-tools: $(HUNT_CHECKER) $(HUNT_TOOLS)/warden $(HUNT_TOOLS)/objects
	@:
TEST_PREREQUISITES += $(HUNT_TOOLS)/warden $(HUNT_TOOLS)/objects

deal: $(HUNT_CHECKER) need-classroom ## for instructors: write a bug hunt for LAB=3 for each student of ROSTER=file to DEST=folder
	$(Q)$(CLASS_PYTHON) -m classroom.hunt_deal --tools=$(HUNT_TOOLS) --lab=$(LAB) \
	    $(foreach name,$(DEAL_OPTIONS),--$(name)=$(call quote,$(call option,$(name))))
