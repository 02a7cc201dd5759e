CFLAGS = -O1 -Wall -Werror -fopenmp -MMD -MP -fPIC
CXXFLAGS = $(CFLAGS)

app: main.o libsum.a libcount.so
	$(CXX) -fopenmp main.o -L. -lsum -lcount -Wl,-rpath,'$$ORIGIN' -o $@

libsum.a: sum.o
	$(AR) rcs $@ $^

libcount.so: count.o
	$(CXX) -fopenmp -shared $^ -o $@

-include *.d
