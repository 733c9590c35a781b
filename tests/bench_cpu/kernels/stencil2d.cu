// A five-point stencil with fixed edges.
//@ const n = 3000
//@ const bx = 16
//@ const by = 16
//@ buffer float in[n][n] = rand(1)
//@ buffer float out[n][n] = zeros
//@ launch relax<<<dim3(ceil_div(n, bx), ceil_div(n, by)), dim3(bx, by)>>>(out, in, n)

__global__ void relax(float *out, const float *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[y * n + x] = 0.2f * (in[y * n + x] + in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x]);
}
