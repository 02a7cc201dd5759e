FC = opari-fc
FFLAGS = -O2 -g -Wall -fopenmp

weather: weather.f90
	$(FC) $(FFLAGS) weather.f90 -o weather

clean:
	$(RM) weather atmosphere.mod

.PHONY: clean
