ocl2c launch 1

launch on_int
global 11
cells[11] = random(0, 100000000)
old[11, 11]

launch on_uint
global 11
cells[11] = random(0, 100000000)
old[11, 11]

launch on_long
global 11
cells[11] = random(0, 100000000)
old[11, 11]

launch on_ulong
global 11
cells[11] = random(0, 100000000)
old[11, 11]

launch totals
global 120
local 20
total[4]
reals[120] = index
