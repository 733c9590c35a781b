// A transpose through a padded tile.
//@ const n = 3008
//@ buffer float in[n][n] = rand(1)
//@ buffer float out[n][n]
//@ launch transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n)

__global__ void transpose(float *out, const float *in, int n)
{
    __shared__ float tile[32][33];
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + x] = tile[x][y];
}
