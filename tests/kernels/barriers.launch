ocl2c launch 1

options -DTILE=8

launch reduce
n = 1000
global round_up(n, 128)
local 128
in[n] = random
sums[round_up(n, 128) / 128]
partial[128]
sweep n = 1000, 65536, 4194304

launch reduce_pairs
kernel reduce
n = 9
global 10
local 2
in[n] = index
sums[5]
partial[2]
expect sums = 1, 5, 9, 13, 8

launch scan
global 3 * 45
local 45
values[3 * 45] = random(-1000, 1000)
running[45]

launch tiled_product
n = 24
global n, n
a[n, n] = random
b[n, n] = random
c[n, n]
sweep n = 24, 128, 512

launch transpose
width = 23
height = 12
global round_up(width, 5), round_up(height, 5)
local 5, 5
in[height, width] = index
out[width, height]
expect out = index % height * width + index / height

launch bitonic_sort
global 192
local 64
keys[192] = random
