ocl2c launch 1

n = 203
global n

launch collatz
start[n] = random(1, 100000)
steps[n]

launch mandelbrot
n = 43
global n, n / 2
limit = 30
counts[n / 2, n]
tolerance 1% outliers    # rounding decides the count at the set's edge
sweep n = 43, 256, 1024

launch search
count = 90
sorted[count] = 3 * index
keys[n] = random(-5, 280)
places[n]

launch guarded_division
divisors[n] = random(-2, 3)
table[n] = random(-200, 200)
out[n] = 999

launch median_of_seven
in[n + 6] = random
out[n]
