// The Mandelbrot set
// Each thread iterates until its point escapes. A warp is as slow as its
// slowest thread, so the edge of the set is where lanes wait for each
// other. View `steps` as a heat map.

//@ const height = 384
//@ const width = 512
//@ buffer int steps[height][width]
//@ launch mandelbrot<<<dim3(ceil_div(width, 32), ceil_div(height, 8)), dim3(32, 8)>>>(steps, width, height, 100)

__global__ void mandelbrot(int *steps, int width, int height, int limit)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height)
        return;
    float scale = 3.2f / width;
    float cx = column * scale - 2.2f;
    float cy = (row - height / 2) * scale;
    float x = 0, y = 0;
    int step = 0;
    for (; step < limit && x * x + y * y < 4; ++step) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
    steps[row * width + column] = step;
}
