ocl2c launch 1

global 21
in[21] = random(0, 100)
out[21, 1]

launch out_of_loops

launch into_statements

launch irreducible

launch duffs_device

launch cases

launch loop_headers
