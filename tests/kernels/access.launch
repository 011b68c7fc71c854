ocl2c launch 1

n = 101
global n

launch strides
step = 5
in[step * (n - 1) + 1] = random
out[2 * n]

launch permute
order[n] = index * 37 % n
in[n] = random
gathered[n]
scattered[n] = -1

launch sparse_product
first[n + 1] = 4 * index + index * index % 5
columns[4 * n + 5] = random(0, 50)
values[size(columns)] = random
x[50] = random
y[n]

launch move_particles
particles[n] as {float3, float, uchar} = random, random, random, random(1, 2), random(0, 200)
motion as {float, int} = 0.25, 1
wall = 1, 0.875, 1, 0

launch matrix_product
n = 35
depth = n + 2
global n, n - 14
a[n - 14, depth] = random
b[depth, n] = random
c[n - 14, n]
sweep n = 35, 128, 512

launch blur
width = 75
height = 9
global width, height
in[height, width] = random
weights[3, 3] = 1, 2, 1,
                2, 4, 2,
                1, 2, 1
out[height, width]
