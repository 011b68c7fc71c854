// Whitted-style tracing of spheres under one distant light, with shadows and mirror bounces.
#define BOUNCES 3
#define SKY (float3)(0.4f, 0.6f, 0.9f)

typedef struct {
    float4 ball;    // centre and radius
    float4 surface; // colour and how much it mirrors
} Sphere;

typedef struct {
    float3 origin, direction;
} Ray;

int nearest_sphere(const Ray *ray, __global const Sphere *spheres, int count, float *travelled)
{
    int nearest = -1;
    *travelled = INFINITY;
    for (int s = 0; s < count; s++) {
        float3 to_centre = spheres[s].ball.xyz - ray->origin;
        float along = dot(to_centre, ray->direction);
        float discriminant = along * along - dot(to_centre, to_centre) + spheres[s].ball.w * spheres[s].ball.w;
        if (discriminant < 0)
            continue;
        float t = along - sqrt(discriminant);
        if (t > 1e-2f && t < *travelled) {
            *travelled = t;
            nearest = s;
        }
    }
    return nearest;
}

__kernel void ray_trace(__global const Sphere *spheres, int count, __global float4 *picture)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    float3 light = normalize((float3)(1, 2, -1));
    Ray ray = {(float3)(0), normalize((float3)(x - 0.5f * width, 0.5f * height - y, height))};
    float3 colour = 0;
    float share = 1;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        float t;
        int hit = nearest_sphere(&ray, spheres, count, &t);
        if (hit < 0) {
            colour += share * SKY;
            break;
        }
        Sphere sphere = spheres[hit];
        ray.origin += t * ray.direction;
        float3 normal = normalize(ray.origin - sphere.ball.xyz);
        Ray shadow = {ray.origin, light};
        float lit = nearest_sphere(&shadow, spheres, count, &t) < 0 ? fmax(dot(normal, light), 0.0f) : 0;
        colour += share * (1 - sphere.surface.w) * (0.1f + lit) * sphere.surface.xyz;
        share *= sphere.surface.w;
        ray.direction -= 2 * dot(ray.direction, normal) * normal;
    }
    picture[y * width + x] = (float4)(colour, 1);
}
