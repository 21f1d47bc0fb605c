# The personal bug hunts: make hunt HUNT=new, HUNT=practice1 or HUNT=lab3. They have a
# grader of their own, in $(HUNT_TOOLS), so that no lab's build waits for their specs.

HUNT_TOOLS := $(BUILD)/hunt
HUNT_SCRIPTS := $(patsubst %,$(HUNT_TOOLS)/lab%.sh,$(shell sed -n 's/^number *= *//p' $(wildcard hunts/harness/kernels.ini) </dev/null))
HUNT_SPECS := $(call bundles,hunts/harness/specs)

$(HUNT_TOOLS)/grader: $(GRADER_STAGES) $(call bundles,common/grader/describe) $(HUNT_SPECS) \
        $(call objects,common/bench/sizes.cpp) $(call sim_bundles,report) $(COURSE_LIB)
	$(call link_with)

$(HUNT_TOOLS)/find_cuda_device $(HUNT_TOOLS)/warden: $(HUNT_TOOLS)/%: $(GRADE_DIR)/%
	$(Q)mkdir -p $(@D) && ln -sf ../grade/$* $@

# $(call for_hunts,function) calls a function of a lab as if that lab's folder were hunts/.
for_hunts = $(foreach lab_folder,hunts,$(call $1,hunt))
$(HUNT_SCRIPTS): $(call for_hunts,runner_objects) mk/grade.mk $(CONFIG_STAMP) $(DEVICE_STAMP) \
        | $(HUNT_TOOLS)/grader $(SIM_REGISTERS)
	$(file >$@,$(call for_hunts,build_script))

HUNT_CHECKER := $(HUNT_TOOLS)/grader $(HUNT_TOOLS)/find_cuda_device $(HUNT_SCRIPTS)
TEST_PREREQUISITES += $(HUNT_CHECKER)

ifneq ($(PERSONAL_HUNT),)
hunt: $(HUNT_CHECKER)
	$(Q)PYTHONPATH=common/course $(PYTHON) -X utf8 -m bughunt --tools=$(HUNT_TOOLS) \
	    --student=$(call quote,$(value STUDENT)) --source=$(call quote,$(SRC)) \
	    $(foreach name,RESET CASE SEED,--$(name)=$(call quote,$(call option,$(name)))) -- $(call quote,$(HUNT))
endif
