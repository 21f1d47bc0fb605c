# make quiz: common/course/quiz/ has the grader trace the student's file, and asks about it.

QUIZ_LAB := lab$(LAB)
QUIZ_GPU := $(if $(filter $(GPU_OR_DEFAULT),$(GPU_NAMES)),data/gpus/$(GPU_OR_DEFAULT).ini,$(GPU_OR_DEFAULT))
unexport SECRET ANSWERS SHEET SKIP

ifeq ($(GOAL),quiz)
ifeq ($(LAB),)
$(error make quiz concerns one lab. Add LAB= with one of: $(LABS:lab%=%))
endif
ifneq ($(call lab_api,$(QUIZ_LAB)),cuda)
$(error Lab $(LAB) is in OpenCL, and a quiz needs the simulator, which runs CUDA. Try another lab)
endif
ifeq ($(QUIZ_GPU),)
$(error A quiz needs a GPU to ask about. Leave out GPU=none)
endif
ifneq ($(call option,CASE)$(call option,SEED),)
$(error make quiz draws its sizes from your id. Leave out CASE= and SEED=; SECRET=word gives another quiz)
endif
ifneq ($(and $(call option,SHEET),$(call option,ANSWERS)),)
$(error SHEET= prints a quiz, and ANSWERS= marks one. Give only one of them)
endif
quiz: $(call grade_tools,$(QUIZ_LAB)) quiz-tools
endif

# It has the grader's objects, and a main that takes the place of the grader's.
QUIZ_GRADER := $(GRADE_DIR)/quiz-grader
QUIZ_MAIN := $(call objects,common/grader/quiz/main.cpp)
GRADER_MAIN := $(BUILD)/obj/common/grader.bundle.o
$(QUIZ_MAIN): CXXFLAGS += -O0
$(QUIZ_MAIN): CPPFLAGS += $(JSON_CPPFLAGS) $(FMT_CPPFLAGS)
$(QUIZ_MAIN): | need-json need-fmt

$(QUIZ_GRADER): $(filter-out $(GRADER_MAIN),$(GRADER_OBJECTS)) $(QUIZ_MAIN) $(call sim_bundles,report) \
        $(COURSE_LIB) $(GRADER)
	$(Q)objcopy --weaken-symbol=main $(GRADER_MAIN) $@.o
	$(call step,link,$@)$(CXX) $@.o $(filter %.o %.a,$^) -pthread -o $@
TEST_PREREQUISITES += $(QUIZ_GRADER) $(SIM_MODEL)

.PHONY: quiz quiz-tools
quiz-tools: $(QUIZ_GRADER) $(SIM_MODEL)
	@:

quiz: ## answer questions on your own file for LAB=3; takes STUDENT=, ANSWERS=file, JSON=file and SHEET=folder
	$(Q)PYTHONPATH=common/course $(PYTHON) -X utf8 -m quiz --lab $(LAB) --grader $(QUIZ_GRADER) \
	    --folder $(BUILD)/quiz --tools $(SIM_LIB) $(SIM_MODEL) $(GRADE_DIR)/$(QUIZ_LAB).sh \
	    --file=$(call quote,$(call graded_file,$(QUIZ_LAB))) \
	    --header=$(basename $(call lab_file,$(QUIZ_LAB))).h \
	    --rubric=$(call quote,$(call lab_rubric,$(QUIZ_LAB))) --gpu=$(call quote,$(QUIZ_GPU)) \
	    --student=$(call quote,$(value STUDENT)) --secret=$(call quote,$(call option,SECRET)) \
	    --answers=$(call quote,$(call option,ANSWERS)) --sheet=$(call quote,$(call option,SHEET)) \
	    --json=$(call quote,$(JSON)) --skip=$(call quote,$(call option,SKIP))
