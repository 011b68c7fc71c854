ocl2c launch 1

global 100, 1
rounds = 13
table[16 * 128] = random(0, 1000)
out[128]

launch shared_column

launch own_row

launch crossing_runs
