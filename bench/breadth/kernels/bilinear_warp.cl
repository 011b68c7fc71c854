// Rotates an RGBA picture about its centre, with bilinear sampling and edges clamped.
float4 texel(__global const uchar4 *picture, int2 at, int2 size)
{
    at = clamp(at, (int2)(0), size - 1);
    return convert_float4(picture[at.y * size.x + at.x]);
}

__kernel void bilinear_warp(__global const uchar4 *source, __global uchar4 *result, int width, int height, float angle)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1)), size = (int2)(width, height);
    if (pixel.x >= width || pixel.y >= height)
        return;
    float2 centre = 0.5f * convert_float2(size), d = convert_float2(pixel) - centre;
    float2 at = centre + (float2)(d.x * cos(angle) - d.y * sin(angle), d.x * sin(angle) + d.y * cos(angle));
    float2 fraction = at - floor(at);
    int2 corner = convert_int2(floor(at));
    float4 top = mix(texel(source, corner, size), texel(source, corner + (int2)(1, 0), size), fraction.x);
    float4 bottom = mix(texel(source, corner + (int2)(0, 1), size), texel(source, corner + 1, size), fraction.x);
    result[pixel.y * width + pixel.x] = convert_uchar4_sat_rte(mix(top, bottom, fraction.y));
}
