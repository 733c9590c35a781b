// Multiply matrices: a solution

//@ const rows = 20
//@ const inner = 12
//@ const columns = 30
//@ const seed = 1
//@ buffer float A[rows][inner] = randn(seed)
//@ buffer float B[inner][columns] = randn(seed + 100)
//@ buffer float C[rows][columns]
//@ launch matmul<<<dim3(ceil_div(columns, 16), ceil_div(rows, 16)), dim3(16, 16)>>>(C, A, B, rows, inner, columns)
//@ expect C[r][c] = sum(k, inner, A[r][k] * B[k][c])

__global__ void matmul(float *C, const float *A, const float *B,
                       int rows, int inner, int columns)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || column >= columns)
        return;
    float total = 0;
    for (int k = 0; k < inner; ++k)
        total += A[row * inner + k] * B[k * columns + column];
    C[row * columns + column] = total;
}

// The lesson is judged on these sizes and seeds too.
//@ case rows = 33, inner = 50, columns = 7, seed = 2
//@ case rows = 5, inner = 1, columns = 40, seed = 3
//@ case rows = 48, inner = 48, columns = 48, seed = 4
