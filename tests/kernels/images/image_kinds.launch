ocl2c launch 1

global 6, 5, 4
line[6] as CL_RGBA CL_FLOAT = random
lines[4, 6] as CL_RGBA CL_UNORM_INT8 = random
planes[4, 5, 6] as CL_RGBA CL_UNORM_INT16 = random
volume[4, 5, 6] as CL_RGBA CL_FLOAT = random
to_line[6] as CL_RGBA CL_FLOAT
to_lines[4, 6] as CL_RGBA CL_UNORM_INT8
to_planes[4, 5, 6] as CL_R CL_FLOAT
to_volume[4, 5, 6] as CL_RGBA CL_UNORM_INT16
