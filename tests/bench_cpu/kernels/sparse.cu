// Scattered loads: a sparse matrix with 16 entries in each row, times a vector.
//@ const n = 1 << 18
//@ buffer int columns[n][16] = randint(0, n, 1)
//@ buffer float values[n][16] = rand(2)
//@ buffer float x[n] = rand(3)
//@ buffer float y[n]
//@ launch multiply<<<ceil_div(n, 128), 128>>>(y, columns, values, x, n, 16)

__global__ void multiply(float *y, const int *columns, const float *values, const float *x, int n, int width)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    float sum = 0;
    for (int at = row * width; at < (row + 1) * width; ++at)
        sum += values[at] * x[columns[at]];
    y[row] = sum;
}
