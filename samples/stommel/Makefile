# To profile: make CC="opari-cc mpicc"
CC = mpicc
CFLAGS = -O2 -g -Wall -fopenmp
LDLIBS = -lm

stommel: stommel.c

clean:
	$(RM) stommel

.PHONY: clean
