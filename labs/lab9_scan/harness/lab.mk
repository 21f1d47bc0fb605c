# make compact: stream compaction, on top of the chosen scan.

lab9_GRADER_SOURCES := labs/lab9_scan/harness/mistakes.cpp
COMPACTION_SOURCES := $(addprefix labs/lab9_scan/compaction/,main.cpp compact.cu)
lab9_HANDOUT := $(COMPACTION_SOURCES) common/course/npy_file.py

COMPACTION_PROGRAM := $(BUILD)/programs/lab9/compact

# $(call compaction_rules,variant,file)
define compaction_rules
$(COMPACTION_PROGRAM)_$1: $(call submission_objects,$2) $(call objects,$(COMPACTION_SOURCES)) \
        $(COURSE_LIB) | $(SIM_LIB)
	$$(call link)
endef
$(eval $(call compaction_rules,reference,$(call lab_reference,lab9)))
$(eval $(call compaction_rules,skeleton,$(call lab_skeleton,lab9)))
$(eval $(call compaction_rules,chosen,$(call chosen_file,lab9)))
TEST_PREREQUISITES += $(COMPACTION_PROGRAM)_reference $(COMPACTION_PROGRAM)_skeleton

# Linked every time, as the choice may have changed.
$(COMPACTION_PROGRAM)_chosen: FORCE

.PHONY: compact
compact: $(COMPACTION_PROGRAM)_chosen ## filter an array with your lab 9's scan; takes SRC= and ARGS=
	$(Q)$< $(call option,ARGS)
