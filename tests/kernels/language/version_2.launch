ocl2c launch 1

options -cl-std=CL2.0
skip pocl: it lacks most of OpenCL C 2.0

launch generic_pointers
global 18
local 6
out[18] = index

launch spaces
skip intel: it takes every pointer to be in every space
global 18
out[18]
expect out = 4, 2, 1

launch c11_atomics
global 18
local 6
counts[21]
real[1]
out[18]

launch uneven_groups
global 7, 5
local 4, 3
offset 2, 1
out[5, 7]

launch sub_groups
global 32
local 16
out[32]
expect out = 10
