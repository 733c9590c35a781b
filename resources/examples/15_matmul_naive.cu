// Multiply matrices, simply
// One thread computes one cell of C from a row of A and a column of B.
// Every value is read from global memory n times. The next example mends
// that: compare their times.

//@ const n = 200
//@ buffer float A[n][n] = randn(1)
//@ buffer float B[n][n] = randn(2)
//@ buffer float C[n][n]
//@ launch matmul<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(C, A, B, n)
//@ expect C[r][c] = sum(k, n, A[r][k] * B[k][c])

__global__ void matmul(float *C, const float *A, const float *B, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    float total = 0;
    for (int k = 0; k < n; ++k)
        total += A[row * n + k] * B[k * n + column];
    C[row * n + column] = total;
}
