ocl2c launch 1

launch saxpy
n = 1003
global round_up(n, 64)
local 64
x[n] = random(-1, 1)
y[n] = random(-1, 1)
a = 2.5
sweep n = 1003, 16384, 262144, 4194304

launch saxpy_single
kernel saxpy
n = 1
global 1
x[1] = 3
y[1] = 1
a = 2
expect y = 7

launch saxpy_shifted
kernel saxpy
n = 131
global n - 5
offset 5
x[n] = index
y[n] = 1
a = 2

launch saxpy_on_itself
kernel saxpy
n = 77
global n
y[n] = index
x = y
a = 2
expect y = 3 * index

launch ids_1d
kernel ids
global 111
local 37
offset 1000
out[111]

launch ids_3d
kernel ids
global 15, 6, 4
local 5, 3, 2
offset 3, 0, 70
out[4, 6, 15]

launch heat
width = 37
height = 19
global 40, 20
now[height, width] = random
next[height, width] = -1

launch periodic_sum
global 19, 5, 3
field[3, 5, 19] = random
out[3, 5, 19]

launch grid_stride
n = 500
global 67
in[n] = random(-100000, 100000)
out[n]
