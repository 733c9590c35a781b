// A matrix product through tiles in shared memory.
//@ const n = 768
//@ buffer float A[n][n] = rand(1)
//@ buffer float B[n][n] = rand(2)
//@ buffer float C[n][n]
//@ launch matmul<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(C, A, B, n)

#define TILE 16

__global__ void matmul(float *C, const float *A, const float *B, int n)
{
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a[y][x] = A[row * n + start + x];
        b[y][x] = B[(start + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    C[row * n + col] = sum;
}
