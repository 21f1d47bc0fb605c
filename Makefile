# A table of contents: the rules are in mk/. `make help` lists the commands.

include mk/base.mk                # settings and helpers

ifneq ($(word 2,$(GOAL))$(NEEDS_SECOND_MAKE),)
include mk/in_turn.mk             # several goals, one after another
else
include mk/options.mk             # the labs there are; SOLUTION= and SRC=
include mk/toolchain.mk           # compilers and flags
include mk/packages.mk            # libraries and tools that are fetched when missing
include mk/compile.mk             # objects, the course's library, linking
include mk/sim.mk                 # the simulator, make sim
include mk/cublas.mk              # the simulator's stand-in for cuBLAS
include mk/install.mk             # make install, dist
include mk/opencl.mk              # OpenCL, and the watch on its calls
include mk/labs.mk                # make lab0, make lab1, ...
include mk/grade.mk               # make grade
include mk/student.mk             # make watch, hint, submit, reset
include mk/show.mk                # make show
include mk/quiz.mk                # make quiz
include mk/debug.mk               # make debug
include mk/hunts.mk               # make hunt
include mk/personal_hunts.mk      # make hunt HUNT=new
include mk/bench.mk               # make bench
include mk/costs.mk               # make costs
include mk/calibrate.mk           # make calibrate
include mk/class.mk               # make class
include mk/deal.mk                # make deal
include mk/sim_tests.mk           # make hardware
include mk/accuracy.mk            # make accuracy, kernel-times
include mk/stress.mk              # make bench-sim, sanitize, fuzz
include mk/test.mk                # make test
include mk/editor.mk              # make compile_commands.json, path
include mk/lint.mk                # make lint, make format
include mk/publish.mk             # make skeletons, handout, gradescope
include mk/chores.mk              # make help, doctor, clean
endif
