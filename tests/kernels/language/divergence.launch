ocl2c launch 1

launch unreached
global 77
out[77] = random(0, 1000)
absent = null
zero = 0

launch uneven_exits
global 50
table[41] = random(0, 60)
out[50]

launch wrapping
global 70
table[256] = 3 * index
out[70]
base = 4294967293

launch same_buffer
global 100
sum[100] = index
term = sum
rounds = 5

launch contended
global 21000
sums[3]
counter[1]
tickets[30]
tolerance tickets: unordered
expect sums = 7000

launch any_dimension
global 6, 4
local 3, 2
offset 3, 0
out[24]
