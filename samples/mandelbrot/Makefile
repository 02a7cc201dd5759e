# Opari as a pre-pass: it rewrites the source, and the plain compiler builds the result.
CFLAGS = -O2 -g -Wall -fopenmp

mandelbrot: mandelbrot.mod.c
	$(CC) $(CFLAGS) $(shell opari config --cflags) $< -o $@ $(shell opari config --libs)

%.mod.c: %.c
	opari $< $@

clean:
	$(RM) mandelbrot mandelbrot.mod.c

.PHONY: clean
