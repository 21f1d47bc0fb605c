# make bench: a program for each lab that has a bench.cpp. It loads the submissions, each built as a
# shared library, and writes $(BENCH_DIR)/lab<N>.json, from which lab<N>.png is drawn.

BENCH_DIR := $(BUILD)/bench
BENCH_LABS := $(foreach lab,$(LABS),$(if $(wildcard $(call lab_folder,$(lab))/bench.cpp),$(lab)))
BENCH_LABS := $(strip $(BENCH_LABS))
BENCH_CHOSEN := $(if $(LAB),lab$(LAB),$(BENCH_LABS))
BENCH_OBJECTS := $(call objects,$(wildcard common/bench/*.cpp))
TEST_OBJECTS += $(call objects,common/bench/statistics.cpp)

# Refused while the make files are read, so that nothing is fetched or built in vain.
ifeq ($(GOAL),bench)
ifneq ($(filter-out $(BENCH_LABS),$(BENCH_CHOSEN)),)
$(error LAB=$(LAB) has no benchmark. Try $(BENCH_LABS:lab%=LAB=%))
endif
ifneq ($(JSON),)
ifeq ($(LAB),)
$(error JSON= takes the results of one lab. Add $(firstword $(BENCH_LABS:lab%=LAB=%)))
endif
endif
ifneq ($(SRC)$(SOLUTION),)
$(error make bench times every solution and your own file. Leave out SOLUTION= and SRC=)
endif
ifeq ($(LAB_DEVICE),sim)
$(error Timings need a GPU, and LAB_DEVICE=sim chooses the simulator. Unset it, or see \
    docs/benchmarks.md for measured results)
endif
ifeq ($(shell nvidia-smi -L 2>/dev/null | grep '^GPU'),)
$(error Timings need an NVIDIA GPU, and this machine shows none. Run `make bench` where there is \
    one, or see docs/benchmarks.md for measured results)
endif
endif

bench_files = $(call lab_student,$1) $(call lab_reference,$1) $(call lab_rungs,$1)
bench_libraries = $(patsubst %,$(BENCH_DIR)/%.so,$(call bench_files,$1))

$(BUILD)/obj/common/bench/report.o: CPPFLAGS += $(JSON_CPPFLAGS)
$(BUILD)/obj/common/bench/report.o: | need-json

$(BUILD)/obj/%.cu.pic.o: %.cu $(BUILD)/obj/%.cu.sum $(CONFIG_STAMP) $(DEVICE_STAMP)
	$(call step,nvcc,$<)$(NVCC) $(CPPFLAGS) $(NVCCFLAGS) -Xcompiler -fPIC -MMD -MP -c $< -o $@

# A library finds what CUDA_CHECK calls in the program, which -rdynamic lays open.
define bench_rules
$(call bench_libraries,$1): CPPFLAGS += -I$(call lab_folder,$1)
$(call bench_libraries,$1): $(BENCH_DIR)/%.so: $(BUILD)/obj/%.pic.o
	$$(call link,-shared)

$(call objects,$(call lab_folder,$1)/bench.cpp): CPPFLAGS += $$(CUBLAS_CPPFLAGS)
$(call objects,$(call lab_folder,$1)/bench.cpp): | need-cublas
$(BENCH_DIR)/$1: $(call objects,$(call lab_folder,$1)/bench.cpp) $(BENCH_OBJECTS) \
        $(BUILD)/obj/common/bench/main.cpp.about.o $(COURSE_LIB)
	$$(call link,-rdynamic $$(CUBLAS_LDFLAGS))
endef
$(foreach lab,$(BENCH_LABS),$(eval $(call bench_rules,$(lab))))

define run_bench
$(Q)$(BENCH_DIR)/$1 $(BENCH_DIR)/$1.json $(BENCH_DIR) $(call bench_files,$1)
$(if $(JSON),$(call step,write,$(JSON))cp -T -- $(BENCH_DIR)/$1.json $(call quote,$(JSON)))

endef

define draw_bench
$(call step,plot,$(BENCH_DIR)/$1.png)$(PLOT_PYTHON) common/course/plot_bench.py \
    $(BENCH_DIR)/$1.json $(BENCH_DIR)/$1.png

endef

# One recipe for all labs: timings must not overlap with each other, or with a compiler. matplotlib
# is sought only afterwards, so that a node without a network still gives the table and the JSON.
.PHONY: bench bench-timings
bench-timings: $(foreach lab,$(BENCH_CHOSEN),$(BENCH_DIR)/$(lab) $(call bench_libraries,$(lab)))
	$(foreach lab,$(BENCH_CHOSEN),$(call run_bench,$(lab)))

ifeq ($(GOAL),bench)
need-matplotlib: bench-timings
endif

bench: need-matplotlib ## time the solutions and your file on a GPU; takes LAB=3 and JSON=file
	$(foreach lab,$(BENCH_CHOSEN),$(call draw_bench,$(lab)))
