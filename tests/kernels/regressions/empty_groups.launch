ocl2c launch 1

global 10240
n = 64
rounds = 20
out[n]
next[4] = 2, -1, 3, 1
in[rounds * n] = index

launch list_of_columns

launch list_of_strides

launch list_with_barrier
local 32
