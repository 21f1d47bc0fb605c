# The student's loop around make grade. Each script runs that itself, and make hands the options on.

STUDENT_SCRIPTS := common/course/student
STUDENT_LAB := lab$(LAB)
STUDENT_PYTHON = PYTHONPATH=common/course $(PYTHON)

.PHONY: watch hint answers submit reset

watch: ## grade LAB=3 whenever its file is saved
	$(Q)+$(PYTHON) $(STUDENT_SCRIPTS)/watching.py -- $(call quote,$(call graded_file,$(STUDENT_LAB)))

hint: grade-tools ## give the next hint for LAB=3
	$(Q)+$(PYTHON) $(STUDENT_SCRIPTS)/hinting.py $(call lab_setting,$(STUDENT_LAB),hints.md) \
	    $(BUILD)/$(STUDENT_LAB).hints $(call quote,$(call option,SEED))

answers: ## start the file for your written answers to LAB=3
	$(Q)$(STUDENT_PYTHON) $(STUDENT_SCRIPTS)/answering.py $(call lab_folder,$(STUDENT_LAB))

submit: $(if $(LAB),$(call lab_skeleton,$(STUDENT_LAB))) ## grade LAB=3, and pack it to be handed in
	$(Q)+$(STUDENT_PYTHON) $(STUDENT_SCRIPTS)/submitting.py -- \
	    $(call quote,$(call graded_file,$(STUDENT_LAB))) $< hunts/$(STUDENT_LAB)_hunt.cu

reset: $(if $(LAB),$(call lab_skeleton,$(STUDENT_LAB))) ## put LAB=3's skeleton back, and keep your work in backups/
	$(Q)$(PYTHON) $(STUDENT_SCRIPTS)/keeping.py $(call lab_student,$(STUDENT_LAB)) $<
