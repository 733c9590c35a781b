// Blur, up to the edge: a solution

//@ const height = 24
//@ const width = 40
//@ const seed = 1
//@ buffer float in[height][width] = rand(seed)
//@ buffer float out[height][width]
//@ launch blur<<<dim3(ceil_div(width, 16), ceil_div(height, 16)), dim3(16, 16)>>>(out, in, height, width)
//@ expect out[r][c] = sum(k, 9, in[min(max(r + k / 3 - 1, 0), height - 1)][min(max(c + k % 3 - 1, 0), width - 1)]) / 9

__global__ void blur(float *out, const float *in,
                     int height, int width)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float total = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        int row = min(max(y + dy, 0), height - 1);
        for (int dx = -1; dx <= 1; ++dx)
            total += in[row * width + min(max(x + dx, 0), width - 1)];
    }
    out[y * width + x] = total / 9;
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 37, width = 19, seed = 2
//@ case height = 1, width = 50, seed = 3
//@ case height = 2, width = 1, seed = 4
