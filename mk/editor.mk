# What editors and notebooks ask of the build. mk/lint.mk reads the sources in the same way.
#
#   SOURCE_FOLDERS, SOURCES   all C++ and CUDA of the course
#   SOURCE_OBJECTS            their objects; a folder that is compiled as one has one
#   CLANG_CUDA_FLAGS          how clang reads a .cu file, once CURAND_STAND_IN has been made

SOURCE_FOLDERS := common hunts labs solutions tests
SOURCES = $(call files_under,$(SOURCE_FOLDERS),*.cpp *.cu)
SOURCE_OBJECTS = $(call bundles,$(sort $(BUNDLED))) \
    $(call objects,$(filter-out $(call bundled_sources,$(BUNDLED)),$(SOURCES)))

# clang includes this header of cuRAND in every CUDA file, but a small toolkit has no cuRAND.
CURAND_STAND_IN := $(BUILD)/include/curand_mtgp32_kernel.h
$(CURAND_STAND_IN):
	@mkdir -p $(@D) && touch $@

CLANG_CUDA_FLAGS = -std=c++17 -Wall -x cuda --cuda-host-only -nocudalib $(HOST_CPPFLAGS) \
    --cuda-path=$(CUDA_ROOT) -Wno-unknown-cuda-version -idirafter $(dir $(CURAND_STAND_IN)) \
    $(if $(filter -rdc=true,$(NVCCFLAGS)),-fgpu-rdc)

$(call objects,$(ABOUT_SOURCE)): CPPFLAGS += $(call about_macros,$(ABOUT_SOURCE))

.PHONY: path compile_commands.json editor-entries

path: ## print the path of the file that you edit in LAB=3
	@echo $(call lab_student,lab$(LAB))

# A dry run gives each file's own flags, and builds and fetches nothing.
compile_commands.json: $(CURAND_STAND_IN) ## tell clangd and other editors how each file is compiled
	$(Q)$(MAKE) --dry-run --always-make editor-entries >$(BUILD)/editor-entries.txt
	$(call step,write,$@)$(PYTHON) common/setup/compile_commands.py $(BUILD)/editor-entries.txt $@

ifeq ($(GOAL),editor-entries)
editor-entries: $(SOURCE_OBJECTS)
compile_cpp = entry $(subst $() ,:,$(or $(strip $(call bundled_sources,$(source_name))),$<)) $(CXX) $(CPPFLAGS) $(CUDA_CPPFLAGS) $(CXXFLAGS)
compile_cu = entry $< clang++ $(CPPFLAGS) $(CUDA_CPPFLAGS) $(CLANG_CUDA_FLAGS)
endif
