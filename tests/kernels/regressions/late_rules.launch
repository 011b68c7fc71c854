ocl2c launch 1

global 101
n = 90
in[102] = random(1, 9)
out[256] = random
