cmake_minimum_required(VERSION 3.22)
project(point_in_mesh C)

find_package(ocl2c REQUIRED)
add_executable(point_in_mesh main.c mesh.c)
ocl2c_add_kernels(point_in_mesh cast_rays.cl)

find_package(OpenMP REQUIRED)
target_link_libraries(point_in_mesh PRIVATE OpenMP::OpenMP_C)
target_compile_options(point_in_mesh PRIVATE -O2 -march=native)
