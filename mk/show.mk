# make show: common/course/show/ has the grader, or simrun, leave a trace, and draws a page from it.

SHOW_DIR := $(BUILD)/show
SHOW_PYTHON = PYTHONPATH=common/course $(PLOT_PYTHON) -X utf8 -m show

ifeq ($(GOAL)$(LAB),show)
ifeq ($(SRC),)
$(error make show needs LAB= with one of $(LABS:lab%=%), or SRC= with a whole CUDA program)
endif
ifneq ($(call option,CASE)$(call option,SEED),)
$(error CASE= and SEED= concern a lab. Add LAB= with its number)
endif
endif

.PHONY: show
show: need-matplotlib ## draw and profile your kernel for LAB=3; takes SRC=, CASE=, SEED= and GPU=
ifneq ($(LAB),)
show: $(call grade_tools,lab$(LAB))
	$(Q)$(SHOW_PYTHON) --page $(SHOW_DIR)/lab$(LAB).html --source=$(call quote,$(call graded_file,lab$(LAB))) \
	    --again $(call quote,make show$(GRADE_FILE_OPTIONS)) lab -- $(GRADER) \
	    --seed $(call quote,$(call option,SEED)) $(if $(filter last,$(call option,SEED)),--seeds $(GRADE_DIR)) \
	    --case $(call quote,$(call option,CASE)) --gpu $(call quote,$(GRADE_GPU)) \
	    $(call graded_lab,lab$(LAB))
else
show: PTX_ONLY := yes
show:
	$(call with_program,$(SHOW_PYTHON) --page $(SHOW_DIR)/program.html --source=$(call quote,$(SRC)) \
	    program -- $(SIM_RUN) $(SIM_SAMPLE) $(call sim_gpu,$(GPU_OR_DEFAULT)) $$program $(call option,ARGS))
endif
