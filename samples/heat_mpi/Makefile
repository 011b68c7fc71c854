heat: main.c diffuse.c
	mpicc -O2 -march=native $^ $(shell pkg-config --cflags --libs ocl2c) -o $@

%.c %.h: %.cl
	ocl2c "$<" -o "$*.c"
