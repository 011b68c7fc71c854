/* Samples every kind of image at the same coordinates. The fourth coordinate picks the layer of an array. */
kernel void sample(read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_t plane,
                   read_only image2d_array_t planes, read_only image3d_t volume, sampler_t sampler,
                   global const float4 *coordinates, global float4 *from_line, global float4 *from_lines,
                   global float4 *from_plane, global float4 *from_planes, global float4 *from_volume)
{
    size_t i = get_global_id(0);
    float4 at = coordinates[i];
    from_line[i] = read_imagef(line, sampler, at.x);
    from_lines[i] = read_imagef(lines, sampler, at.xw);
    from_plane[i] = read_imagef(plane, sampler, at.xy);
    from_planes[i] = read_imagef(planes, sampler, at.xyww);
    from_volume[i] = read_imagef(volume, sampler, at);
}
