ocl2c launch 1

options -w
global 21
in[21] = random(0, 100)
out[21, 32]

launch static_data

launch private_data
