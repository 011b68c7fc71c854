/* Copies the kinds that image_formats.cl leaves out, without a sampler. */
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
kernel void copy(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_array_t planes,
                 read_only image3d_t volume, write_only image1d_t to_line, write_only image1d_array_t to_lines,
                 write_only image2d_array_t to_planes, write_only image3d_t to_volume)
{
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    write_imagef(to_volume, at, read_imagef(planes, at));
    write_imagef(to_planes, at, read_imagef(volume, at));
    if (at.y == 0)
        write_imagef(to_lines, at.xz, read_imagef(lines, at.xz));
    if (at.y == 0 && at.z == 0)
        write_imagef(to_line, at.x, read_imagef(line, at.x));
}
