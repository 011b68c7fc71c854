ocl2c launch 1

global 21
in[21] = random(0, 100)
out[21, 32]

launch scalars

launch vectors

launch pointers

launch contraction
