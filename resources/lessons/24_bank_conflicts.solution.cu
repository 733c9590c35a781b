// Bank conflicts: a solution

//@ const height = 64
//@ const width = 96
//@ const seed = 1
//@ buffer float in[height][width] = randn(seed)
//@ buffer float out[width][height]
//@ launch transpose<<<dim3(ceil_div(width, 32), ceil_div(height, 32)), dim3(32, 32)>>>(out, in, height, width)
//@ expect out[r][c] = in[c][r]
//@ budget bank_conflicts <= 0
//@ budget sectors_per_request <= 5
//@ budget global_requests <= 64 * ceil_div(width, 32) * ceil_div(height, 32)

__global__ void transpose(float *out, const float *in,
                          int height, int width)
{
    __shared__ float tile[32][33];
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    int x = threadIdx.x, y = threadIdx.y;
    if (top + y < height && left + x < width)
        tile[y][x] = in[(top + y) * width + left + x];
    __syncthreads();
    if (left + y < width && top + x < height)
        out[(left + y) * height + top + x] = tile[x][y];
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 70, width = 45, seed = 2
//@ case height = 5, width = 100, seed = 3
//@ case height = 129, width = 33, seed = 4
