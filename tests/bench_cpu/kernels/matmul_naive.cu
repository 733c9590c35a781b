// One thread for each element of a matrix product.
//@ const n = 720
//@ const bx = 16
//@ const by = 16
//@ buffer float A[n][n] = rand(1)
//@ buffer float B[n][n] = rand(2)
//@ buffer float C[n][n]
//@ launch matmul<<<dim3(ceil_div(n, bx), ceil_div(n, by)), dim3(bx, by)>>>(C, A, B, n)

__global__ void matmul(float *C, const float *A, const float *B, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k)
            sum += A[row * n + k] * B[k * n + col];
        C[row * n + col] = sum;
    }
}
