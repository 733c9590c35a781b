// A seven-point stencil in three-dimensional blocks.
//@ const n = 192
//@ buffer float in[n][n][n] = rand(1)
//@ buffer float out[n][n][n] = zeros
//@ launch relax<<<dim3(n / 8, n / 8, n / 4), dim3(8, 8, 4)>>>(out, in, n)

__global__ void relax(float *out, const float *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * n + y) * n + x;
    if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1)
        out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
}
