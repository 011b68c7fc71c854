all: slice_scores.mex chain_products.mex

%.c: %.cl
	ocl2c --mex "$<" -o "$@"

%.mex: %.c
	mkoctfile --mex -march=native -fopenmp "$<"
