# printer.c defines every POMP function, so the wrapper leaves Opari's own runtime out of the link.
CFLAGS = -O2 -g -Wall -fopenmp

tour: tour.c printer.c
	opari-cc $(CC) $(CFLAGS) $^ -o $@

clean:
	$(RM) tour

.PHONY: clean
