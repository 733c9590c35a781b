__kernel void attract(__global float4 *pull, __global const float4 *bodies, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float4 own = bodies[i];
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; ++j) {
        float4 other = bodies[j];
        float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        float near = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f), strength = other.w * near * near * near;
        x += dx * strength;
        y += dy * strength;
        z += dz * strength;
    }
    pull[i] = (float4)(x, y, z, 0);
}
