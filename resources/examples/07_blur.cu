// Blur an image
// Each pixel becomes the mean of the square around it. Near the edge the
// square would leave the image, so its coordinates are clamped. Compare
// `sharp` and `blurred` side by side.

//@ const height = 192
//@ const width = 256
//@ buffer float sharp[height][width] = int(hypotf(i - height / 2, j - width / 2)) / 12 % 2
//@ buffer float blurred[height][width]
//@ launch blur<<<dim3(ceil_div(width, 16), ceil_div(height, 16)), dim3(16, 16)>>>(blurred, sharp, width, height)
//@ expect blurred[y][x] = sum(v, SIDE, sum(u, SIDE, sharp[clamp(y + v - RADIUS, height)][clamp(x + u - RADIUS, width)])) / (SIDE * SIDE)

#define RADIUS 3
#define SIDE (2 * RADIUS + 1)

__device__ int clamp(int at, int size)
{
    return min(max(at, 0), size - 1);
}

__global__ void blur(float *blurred, const float *sharp, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float total = 0;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy)
        for (int dx = -RADIUS; dx <= RADIUS; ++dx)
            total += sharp[clamp(y + dy, height) * width + clamp(x + dx, width)];
    blurred[y * width + x] = total / (SIDE * SIDE);
}
