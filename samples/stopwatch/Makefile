# The rule file stands in for POMP, so the program links nothing of Opari's.
CFLAGS = -O2 -g -Wall -fopenmp

primes: primes.c stopwatch.rules
	OPARI_FLAGS="$$OPARI_FLAGS --rules=stopwatch.rules" opari-cc $(CC) $(CFLAGS) $< -o $@

clean:
	$(RM) primes

.PHONY: clean
