// Multiply matrices, in tiles
// A block loads one tile of A and one of B into shared memory, and uses
// each value TILE times. Remove either barrier to see a race. The sweep
// times three sizes of tile.

//@ const n = 200
//@ buffer float A[n][n] = randn(1)
//@ buffer float B[n][n] = randn(2)
//@ buffer float C[n][n]
//@ launch matmul<<<dim3(ceil_div(n, TILE), ceil_div(n, TILE)), dim3(TILE, TILE)>>>(C, A, B, n)
//@ expect C[r][c] = sum(k, n, A[r][k] * B[k][c])
//@ sweep TILE = 8, 16, 32

#define TILE 16

__global__ void matmul(float *C, const float *A, const float *B, int n)
{
    __shared__ float tileA[TILE][TILE];
    __shared__ float tileB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x;
    int row = blockIdx.y * TILE + y;
    float total = 0;
    for (int start = 0; start < n; start += TILE) {
        // Threads outside the matrix still load, so that the tiles are
        // whole.
        tileA[y][x] = row < n && start + x < n ? A[row * n + start + x] : 0;
        tileB[y][x] = start + y < n && column < n ? B[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; ++k)
            total += tileA[y][k] * tileB[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        C[row * n + column] = total;
}
