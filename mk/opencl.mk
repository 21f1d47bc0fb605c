# What a lab in OpenCL is built with. mk/labs.mk says what each opencl_ name is for.
#
#   OPENCL_OBJECTS   devices and error names, for any program that uses OpenCL

OPENCL_OBJECTS := $(call bundles,common/opencl)

opencl_SUPPORT := $(OPENCL_OBJECTS) $(call bundles,common/opencl/watch) $(call sim_bundles,report)
opencl_NEEDS := need-opencl
opencl_LDFLAGS = $(OPENCL_LDFLAGS)

# Without optimisation, the watch can name the line of every call.
OPENCL_SUBMISSION_FLAGS := -std=c++17 -O0 -g -Wall
opencl_compile = $(CXX) $(CPPFLAGS) $(CUDA_CPPFLAGS) $(OPENCL_CPPFLAGS) $(OPENCL_SUBMISSION_FLAGS)
opencl_compile_any = sh mk/compile_any_name.sh c++ $1 $2 $(opencl_compile)

$(BUILD)/obj/%.cpp.o: %.cpp $(BUILD)/obj/%.cpp.sum $(CONFIG_STAMP) | need-opencl
	$(call step,compile,$<)$(opencl_compile) -MMD -MP -c $< -o $@

# $(call use_opencl,objects)
use_opencl = $(eval $1: CPPFLAGS += $$(OPENCL_CPPFLAGS))$(eval $1: | need-opencl)
$(call use_opencl,$(OPENCL_OBJECTS) $(call bundles,common/opencl/watch))
