ocl2c launch 1

kernel names
global 21
index[21]
mask = 50
arguments = 7
