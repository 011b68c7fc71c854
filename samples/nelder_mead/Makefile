CFLAGS = -O2 -march=native $(shell pkg-config --cflags ocl2c)
LDLIBS = $(shell pkg-config --libs ocl2c)

search: search.o household.o
search.o: household.h

%.c %.h: %.cl
	ocl2c -MD -MP -MF "$*.cl.d" "$<" -o "$*.c"
-include *.cl.d

clean:
	$(RM) search *.o *.cl.d household.c household.h

.PHONY: clean
.SECONDARY:
