# The kernels that the timing model is held to. docs/maintainer/prediction-accuracy.md describes them.

ACCURACY_DIR := $(BUILD)/accuracy
ACCURACY_PROGRAMS := $(addprefix $(ACCURACY_DIR)/,tuning held_out)

$(ACCURACY_PROGRAMS): $(ACCURACY_DIR)/%: $(BUILD)/obj/tests/prediction/%.cu.o \
        $(call objects,tests/prediction/frame/main.cpp common/bench/stopwatch.cu common/bench/statistics.cpp) \
        $(BUILD)/obj/tests/prediction/frame/main.cpp.about.o $(COURSE_LIB)
	$(call link)
TEST_PREREQUISITES += $(ACCURACY_PROGRAMS)

ACCURACY_PLOT := docs/images/predicted_against_measured.png
ACCURACY_PART := $(or $(call option,PART),tuning)
ACCURACY_GPU := $(call quote,$(GPU_OR_DEFAULT))
ACCURACY_NEEDS := $(filter %/$(ACCURACY_PART),$(ACCURACY_PROGRAMS)) \
    $(if $(filter rungs,$(ACCURACY_PART)),$(call grade_tools,$(BENCH_LABS)))

.PHONY: accuracy accuracy-plot kernel-times
accuracy: $(SIM_RUN) $(ACCURACY_NEEDS) ## for maintainers: predicted against measured times; takes PART= and ARGS=
	$(Q)$(PYTHON) tests/prediction/accuracy.py --build $(BUILD) --gpu $(ACCURACY_GPU) \
	    --part $(call quote,$(ACCURACY_PART)) $(call option,ARGS)

accuracy-plot: $(SIM_RUN) $(ACCURACY_PROGRAMS) $(call grade_tools,$(BENCH_LABS)) need-matplotlib ## for maintainers: compare all parts, and draw the docs' plot again
	$(Q)for part in tuning held_out rungs; do $(PYTHON) tests/prediction/accuracy.py --build $(BUILD) \
	    --part $$part --json $(ACCURACY_DIR)/$$part.json || exit; done
	$(call step,plot,$(ACCURACY_PLOT))$(PLOT_PYTHON) tests/prediction/plot.py $(ACCURACY_DIR) $(ACCURACY_PLOT)

kernel-times: $(ACCURACY_PROGRAMS) ## for maintainers: record the times that make accuracy needs, on this GPU
	$(call step,record,data/prediction)$(PYTHON) tests/prediction/record.py $(ACCURACY_DIR) $(ACCURACY_GPU)
