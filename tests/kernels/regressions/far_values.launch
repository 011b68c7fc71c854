ocl2c launch 1

global 64
out[64]

launch far_guard
start = 1 << 62
end = (1 << 62) + 20

launch far_guard_across_zero
kernel far_guard
start = -(1 << 62) * 2
end = (1 << 62) + 20

launch far_guard_from_below
start = -(1 << 62)
end = -(1 << 62) - 20

launch far_branch
start = 1 << 62
end = (1 << 62) + 20

launch two_far_terms
start = 1 << 62
back = 1 << 61
end = (1 << 62) + (1 << 61) + 20

launch long_journey
local 32
start = -(1 << 31)
step = 1 << 30
rounds = 3

launch far_grid_stride
global 32
start = 1 << 62
end = (1 << 62) + 50

launch far_row_walk
rows[64 * 9] = index
start = -(1 << 62)
end = -(1 << 62) + 6
