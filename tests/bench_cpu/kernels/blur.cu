// A 5x5 box blur of bytes, clamped at the edges.
//@ const n = 2048
//@ buffer unsigned char in[n][n] = randint(0, 256, 1)
//@ buffer unsigned char out[n][n]
//@ launch blur<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(out, in, n)

__global__ void blur(unsigned char *out, const unsigned char *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx)
            sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
    out[y * n + x] = sum / 25;
}
