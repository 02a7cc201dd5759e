# For a plain build: make WRAPPER=
# The plain compiler ignores the POMP directives, and -Wno-unknown-pragmas keeps it quiet.
WRAPPER = opari-cc
CFLAGS = -O2 -g -Wall -Wno-unknown-pragmas -fopenmp

stages: stages.c
	$(WRAPPER) $(CC) $(CFLAGS) $< -o $@ -lm

clean:
	$(RM) stages

.PHONY: clean
