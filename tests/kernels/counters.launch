ocl2c launch 1

n = 301
global n

launch histogram
n = 5003
global round_up(n, 24)
local 24
in[n] = random
bins[32]

launch compact
in[n] = random(1, 100000)
kept[n]
count[1]
tolerance kept: unordered

launch extremes
in[n] = random
facts[5]

launch add_floats
in[n] = index    # whole numbers add exactly in any order
sums[3]
expect sums = 15150, 14950, 15050
