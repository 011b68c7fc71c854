// Casts a ray along +z from each point. It starts inside the mesh if it crosses an odd number of faces.

// Whether the edge passes to the right of the point, seen from above. Two faces that share it get the same answer.
bool passes_right(float3 a, float3 b, float3 point)
{
    float3 low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    return low.y <= point.y && point.y < high.y &&
           (high.x - low.x) * (point.y - low.y) > (point.x - low.x) * (high.y - low.y);
}

bool is_above(float3 a, float3 b, float3 c, float3 point)
{
    if (!(passes_right(a, b, point) ^ passes_right(b, c, point) ^ passes_right(c, a, point)))
        return false;
    float3 normal = cross(b - a, c - a);
    float z = a.z - dot(normal.xy, point.xy - a.xy) / normal.z;
    return fmax(fmin(z, fmax(a.z, fmax(b.z, c.z))), fmin(a.z, fmin(b.z, c.z))) > point.z;
}

// The faces whose shadows touch bin b are binned[bin_starts[b]] up to binned[bin_starts[b + 1]].
__kernel void cast_rays(__global const float *points, __global const float *vertices, __global const int *faces,
                        __global const int *bin_starts, __global const int *binned, int bins_per_side,
                        __global uchar *inside)
{
    size_t id = get_global_id(0);
    float3 point = vload3(id, points);
    int2 at = convert_int2(point.xy * bins_per_side);
    int bin = at.y * bins_per_side + at.x;
    int crossings = 0;
    for (int entry = bin_starts[bin]; entry < bin_starts[bin + 1]; entry++) {
        int3 face = vload3(binned[entry], faces);
        crossings += is_above(vload3(face.x, vertices), vload3(face.y, vertices), vload3(face.z, vertices), point);
    }
    inside[id] = crossings & 1;
}
