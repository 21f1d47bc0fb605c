# Runs several goals one after another, each in parallel within itself. Otherwise `make clean lab3`
# would delete while it builds, and `make bench test` would time a busy machine.

.NOTPARALLEL:
.PHONY: $(GOAL)

$(sort $(GOAL)):
	@$(MAKE) $(default_jobs) $@
