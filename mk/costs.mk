# make costs, which fits the cost model of lab 3's top rung to the GPU at hand.

COSTS_FOLDER := $(call lab_solutions,lab3)/costs
COSTS_DIR := $(BUILD)/costs
COSTS_OBJECT := $(call objects,$(COSTS_FOLDER)/measure.cu)

$(COSTS_OBJECT): CPPFLAGS += -I$(call lab_folder,lab3)
$(COSTS_OBJECT): HOST_CPPFLAGS += $(CUBLAS_CPPFLAGS)
$(COSTS_OBJECT): | need-cublas
$(COSTS_DIR)/measure: $(COSTS_OBJECT) $(BUILD)/obj/$(COSTS_FOLDER)/measure.cu.about.o \
        $(call objects,$(addprefix common/bench/,stopwatch.cu statistics.cpp sweep.cpp)) $(COURSE_LIB)
	$(call link,$(CUBLAS_LDFLAGS))

ifeq ($(GOAL),costs)
ifeq ($(shell nvidia-smi -L 2>/dev/null | grep -m1 '^GPU'),)
$(error make costs needs an NVIDIA GPU, and this machine shows none)
endif
endif

.PHONY: costs
costs: $(COSTS_DIR)/measure need-matplotlib ## fit the cost model of lab 3's top rung to this GPU
	$(call step,time,every kernel)$< $(COSTS_DIR) 60
	$(call step,fit,$(COSTS_FOLDER)/fitted.h)$(PLOT_PYTHON) $(COSTS_FOLDER)/fit.py $(COSTS_DIR) $(COSTS_FOLDER)/fitted.h
