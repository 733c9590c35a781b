// Multiply matrices in tiles
// It is right. Make it read global memory 16 times less.

//@ const rows = 48
//@ const inner = 64
//@ const columns = 32
//@ const seed = 1
//@ buffer float A[rows][inner] = randn(seed)
//@ buffer float B[inner][columns] = randn(seed + 100)
//@ buffer float C[rows][columns]
//@ launch matmul<<<dim3(ceil_div(columns, 16), ceil_div(rows, 16)), dim3(16, 16)>>>(C, A, B, rows, inner, columns)
//@ expect C[r][c] = sum(k, inner, A[r][k] * B[k][c])
//@ budget global_reads_per_thread <= 2 * ceil_div(inner, 16)
//@ budget sectors_per_request <= 6
//@ budget bank_conflicts <= 0

__global__ void matmul(float *C, const float *A, const float *B,
                       int rows, int inner, int columns)
{
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * 16 + x;
    int row = blockIdx.y * 16 + y;
    if (row >= rows || column >= columns)
        return;
    float total = 0;
    for (int k = 0; k < inner; ++k)
        total += A[row * inner + k] * B[k * columns + column];
    C[row * columns + column] = total;
}

// The lesson is judged on these sizes and seeds too.
//@ case rows = 33, inner = 50, columns = 21, seed = 2
//@ case rows = 5, inner = 7, columns = 40, seed = 3
//@ case rows = 20, inner = 100, columns = 3, seed = 4
