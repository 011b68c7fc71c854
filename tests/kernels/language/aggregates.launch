ocl2c launch 1

global 21

launch layouts
in[21] = random(0, 100)
out[21, 32]

launch copies
in[21] = random(0, 100)
out[21, 32]

launch by_value
skip pocl: its work-items share a struct that is passed by value
bodies[21] as {char, float3, short[3], double} = index
small = -3
change as {char, float3, short[3], double} = 0, 1, 2, 3, 10, 20, 30, 0.5
fixed as {char, float3, short[3], double} = 0, 4, 5, 6, 100, 200, 300, 0
step = 1, 1000, 3
