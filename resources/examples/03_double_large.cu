// Double a 5000 x 5000 matrix
// A block holds at most 1024 threads, so a large matrix takes a grid of
// them. threadIdx.x runs along a row: the threads of a warp then touch
// neighbouring addresses.

//@ const n = 5000
//@ buffer float matrix[n][n] = randn(1)
//@ launch twice<<<dim3(ceil_div(n, 32), ceil_div(n, 8)), dim3(32, 8)>>>(matrix, n)
//@ expect matrix[row][column] = 2 * matrix[row][column]

__global__ void twice(float *matrix, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n)
        matrix[row * n + column] *= 2;
}
