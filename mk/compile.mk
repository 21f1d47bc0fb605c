# How objects and programs are made.
#
#   $(BUILD)/obj/x.o        from x.cpp, by the host compiler with CPPFLAGS and CXXFLAGS
#   $(BUILD)/obj/x.cu.o     from x.cu, by nvcc with CPPFLAGS and NVCCFLAGS, and with
#                           HOST_CPPFLAGS, which nvcc hands on without knowing them
#   $(BUILD)/obj/x.about.o  common/runtime/submission.cpp, told that the file x is the submission
#   $(call objects,sources) the objects of .cpp and .cu files
#   $(call bundles,folders) one object for each folder, of all the .cpp files directly in it
#   $(call merge,first,others)   makes the bundle of a folder, or of a .cpp file, hold other folders and files too
#   BUNDLED                 what has been named to bundles
#   $(call bundled_sources,names)   the files in those bundles
#   $(call compile_quickly,objects)   for code that runs seldom, and that a first build waits for
#   GCC_FLAGS               like CXXFLAGS, for what only g++ knows
#   COURSE_LIB              common/runtime and common/io; a program needs one .about.o beside it
#   RUNTIME_LIB             the same without common/io
#   $(call link,flags)      a recipe that links the .o and .a prerequisites with libcudart
#   $(call link_with,flags) the same without libcudart
#   $(call compile_src,flags,api)   a recipe that compiles the user's SRC=, whatever its name

objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(patsubst %.cu,$(BUILD)/obj/%.cu.o,$1))

source_name = $(<:$(BUILD)/obj/%.bundle.cpp=%)

# Variables, so that `make lint` can put clang-tidy in their place and keep each file's own flags.
compile_cpp = $(call step,compile,$(source_name))$(CXX) $(CPPFLAGS) $(CUDA_CPPFLAGS) $(CXXFLAGS) \
    $(and $(GCC_FLAGS),$(findstring Free Software,$(shell $(CXX) --version)),$(GCC_FLAGS)) -MMD -MP -c $< -o $@
compile_cu = $(call step,nvcc,$<)$(NVCC) $(CPPFLAGS) $(addprefix -Xcompiler=,$(HOST_CPPFLAGS)) \
    $(NVCCFLAGS) -MMD -MP -c $< -o $@ $(EXPLAIN_OLD_GPU)

$(BUILD)/obj/%.o: %.cpp $(CONFIG_STAMP)
	@mkdir -p $(@D)
	$(compile_cpp)

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/obj/%.cu.sum $(CONFIG_STAMP) $(DEVICE_STAMP)
	$(compile_cu)

GCC_FLAGS :=
BUNDLED :=
MERGED :=

# Small files spend most of their time on the library's templates, so compiling a folder as one
# halves the first build. The files of such a folder must not share a private name.
bundles = $(eval BUNDLED += $1)$(1:%=$(BUILD)/obj/%.bundle.o)
merge = $(eval merged_$1 := $2)$(eval MERGED += $2)$(eval $(BUILD)/obj/$1.bundle.cpp: $2 $(lastword $(filter mk/%,$(MAKEFILE_LIST))))
# A file that is merged into one bundle is left out of its own folder's.
bundled_sources = $(foreach part,$(foreach name,$1,$(name) $(merged_$(name))), \
    $(or $(filter %.cpp,$(part)),$(filter-out $(MERGED),$(wildcard $(part)/*.cpp))))

.PRECIOUS: $(BUILD)/obj/%.bundle.cpp
$(BUILD)/obj/%.bundle.cpp: % $(CONFIG_STAMP)
	@mkdir -p $(@D) && printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' \
	    $(sort $(call bundled_sources,$*)) >$@

$(BUILD)/obj/%.bundle.o: CPPFLAGS += -I.
# g++ then collects its garbage less often.
$(BUILD)/obj/%.bundle.o: GCC_FLAGS += --param=ggc-min-expand=300
$(BUILD)/obj/%.bundle.o: $(BUILD)/obj/%.bundle.cpp
	$(compile_cpp)

compile_quickly = $(eval $1: CXXFLAGS += -Og)$(eval $1: GCC_FLAGS += $(addprefix -fno-,tree-fre ipa-pure-const \
    ipa-profile guess-branch-probability forward-propagate cprop-registers shrink-wrap))

# A checksum notices what a date cannot: a file replaced by an older one.
.PRECIOUS: $(BUILD)/obj/%.sum
$(BUILD)/obj/%.sum: %
	@mkdir -p $(@D) && sha256sum $< >$@
REPLACED := $(shell LC_ALL=C sha256sum --check $(call files_under,$(BUILD)/obj,*.sum) \
    </dev/null 2>/dev/null | sed -n 's/: FAILED$$//p')
$(REPLACED:%=$(BUILD)/obj/%.sum): FORCE

cuda_compile_any = sh mk/compile_any_name.sh cu $1 $2 $(NVCC) $(CPPFLAGS) $(NVCCFLAGS)
cuda_LDFLAGS = $(CUDA_LDFLAGS)

define compile_src
@mkdir -p $(@D)
$(call step,compile,$(SRC))$(call $(or $2,cuda)_compile_any,$(call quote,$(SRC)),$@.source) $1 -o $@ \
    $(if $(filter cuda,$(or $2,cuda)),$(EXPLAIN_OLD_GPU))
endef

# $(call compile_about,path) is the recipe of an .about.o.
ABOUT_SOURCE := common/runtime/submission.cpp
about_macros = $(call define_string,SUBMISSION_PATH,$1) \
    $(call define_string,SIMULATOR_DIR,$(abspath $(SIM_DIR))) $(call define_string,CHECKOUT_DIR,$(CURDIR))
define compile_about
@mkdir -p $(@D)
$(Q)$(CXX) $(CPPFLAGS) $(CUDA_CPPFLAGS) $(CXXFLAGS) $(call about_macros,$1) \
    -MMD -MP -c $(ABOUT_SOURCE) -o $@
endef

$(BUILD)/obj/%.about.o: $(BUILD)/obj/%.sum $(ABOUT_SOURCE) $(CONFIG_STAMP)
	$(call compile_about,$*)

COURSE_LIB := $(BUILD)/libcourse.a
RUNTIME_LIB := $(BUILD)/libruntime.a
# A program takes only the objects that it uses. So what needs CUDA, and what needs a submission,
# are each a bundle apart from the rest.
COURSE_FRAME := $(wildcard $(addprefix common/runtime/,device.cpp lab_program.cpp))
runtime_merge = $(call merge,common/runtime/$1.cpp,$(2:%=common/runtime/%.cpp))
$(call runtime_merge,device,cuda_error cuda_platform kernel_loading timers)
$(call runtime_merge,lab_program,crash_guard)
MERGED += $(COURSE_FRAME) $(ABOUT_SOURCE)
$(call compile_quickly,$(call bundles,$(COURSE_FRAME)))
$(call bundles,$(wildcard common/io)): CXXFLAGS += -O1

$(COURSE_LIB): $(call bundles,$(wildcard common/io))
$(COURSE_LIB) $(RUNTIME_LIB): $(call bundles,$(if $(COURSE_FRAME),common/runtime $(COURSE_FRAME)))
	$(Q)rm -f $@ && $(AR) qcs $@ $^

link = $(call link_with,$(CUDA_LDFLAGS) $1)

define link_with
@mkdir -p $(@D)
$(call step,link,$@)$(CXX) $(filter %.o,$^) $(filter %.a,$^) $1 -ldl -pthread -o $@
endef

include $(if $(COMPILING),$(call files_under,$(BUILD)/obj,*.d))
