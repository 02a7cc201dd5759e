AM_CFLAGS = $(OPENMP_CFLAGS)
AM_CXXFLAGS = $(OPENMP_CFLAGS)

noinst_LTLIBRARIES = libsum.la
libsum_la_SOURCES = sum.c
lib_LTLIBRARIES = libcount.la
libcount_la_SOURCES = count.cpp
bin_PROGRAMS = app
app_SOURCES = main.cpp
app_LDADD = libsum.la libcount.la
