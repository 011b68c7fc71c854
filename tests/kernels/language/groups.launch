ocl2c launch 1

launch private_state
global 14, 6
local 7, 3
out[6, 14]

launch uneven_loop
skip pocl: it runs the extra rounds wrongly
global 48
local 24
out[48]
shared_rounds = 3

launch loaded_condition
global 111
local 37
data[111] = random(0, 60)
height[37]

launch loop_by_goto
global 24
data[24] = random(0, 60)

launch copies_by_group
global 10
local 5
in[20] = random(0, 1000)
out[26]
