# make calibrate, which measures the GPU at hand for the simulator's timing model.

CALIBRATE := $(BUILD)/calibrate
$(CALIBRATE): $(call objects,$(wildcard common/calibrate/*.cpp common/calibrate/*.cu) \
        common/bench/stopwatch.cu common/bench/statistics.cpp) \
        $(BUILD)/obj/common/calibrate/main.cpp.about.o $(COURSE_LIB)
	$(call link)
TEST_PREREQUISITES += $(CALIBRATE)

ifeq ($(GOAL),calibrate)
ifeq ($(shell nvidia-smi -L 2>/dev/null | grep -m1 '^GPU'),)
$(error make calibrate measures an NVIDIA GPU, and this machine shows none. Predictions work without it)
endif
ifneq ($(shell printf '%s\n' $(call quote,$(call option,GPU)) | grep -Ecx '[a-z0-9_-]*'),1)
$(error GPU=$(call option,GPU) cannot name a file. Use small letters, digits, - and _)
endif
endif

.PHONY: calibrate
calibrate: $(CALIBRATE) ## measure this GPU for predictions, and write its file in data/gpus/; GPU= names it
	$(call step,measure,the GPU)$< data/gpus $(call option,GPU)
