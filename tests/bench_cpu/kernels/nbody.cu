// Every body pulls every other.
//@ const n = 8192
//@ const block = 256
//@ buffer float4 bodies[n] = rand(1)
//@ buffer float4 pull[n]
//@ launch attract<<<ceil_div(n, block), block>>>(pull, bodies, n)

__global__ void attract(float4 *pull, const float4 *bodies, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float4 own = bodies[i];
    float x = 0, y = 0, z = 0;
    for (int j = 0; j < n; ++j) {
        float4 other = bodies[j];
        float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        float near = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), strength = other.w * near * near * near;
        x += dx * strength;
        y += dy * strength;
        z += dz * strength;
    }
    pull[i] = make_float4(x, y, z, 0);
}
