# An ordinary Makefile, which knows nothing of Opari. To profile: make CC="opari-cc gcc"
CFLAGS = -O2 -g -Wall -fopenmp
LDLIBS = -lm

jacobi: jacobi.c

clean:
	$(RM) jacobi

.PHONY: clean
