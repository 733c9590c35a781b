// It worked on a square: a solution

//@ const height = 24
//@ const width = 40
//@ const seed = 1
//@ buffer float grain[height][width] = rand(seed)
//@ buffer float in[height][width] = (hypotf(i - 12, j - 10) < 8) + grain[i][j] / 4
//@ buffer float out[height][width]
//@ launch mirror<<<dim3(ceil_div(width, 16), ceil_div(height, 16)), dim3(16, 16)>>>(out, in, height, width)
//@ expect out[r][c] = in[r][width - 1 - c]

__global__ void mirror(float *out, const float *in,
                       int height, int width)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int from = y * width + (width - 1 - x);
    int to = y * width + x;
    out[to] = in[from];
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 32, width = 32, seed = 2
//@ case height = 53, width = 37, seed = 3
//@ case height = 9, width = 1, seed = 4
