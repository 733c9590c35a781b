// A loop that each thread leaves at its own time.
//@ const n = 1536
//@ buffer int steps[n][n]
//@ launch escape<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(steps, n, 256)

__global__ void escape(int *steps, int n, int limit)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y, step = 0;
    float cx = 3.0f * col / n - 2.0f, cy = 3.0f * row / n - 1.5f, x = 0, y = 0;
    while (x * x + y * y <= 4.0f && step < limit) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        ++step;
    }
    steps[row * n + col] = step;
}
