ocl2c launch 1

n = 157
global n

launch brighten
n = 333
in[n + 1] = random
out[n]
edges[n]
gain = 70

launch mix_widths
bytes[n] = random
shorts[n] = random
reals[n] = random
longs[n]
floats[n] = 0.5

launch hash
state[n] = random
out[n]
rounds = 40

launch shade
pixels[n] = random
out[n]
weights = 1, 2, 5, -1

launch gravity
n = 67
bodies[n] = random
pull[n]
tolerance 128 scaled ulp    # terms of both signs, each with rsqrt's error cubed
sweep n = 67, 1024, 8192

launch waves
x[n] = random(0, 4)
out[n]
tolerance 32 ulp    # pow alone may be 16 off
