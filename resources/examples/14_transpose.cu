// Transpose a matrix
// Reading rows means writing columns, and a warp that writes a column
// touches 32 places. Turning a tile in shared memory lets both the reads
// and the writes follow rows.

//@ const rows = 200
//@ const columns = 300
//@ buffer float in[rows][columns] = sinf(i / 9.0f) + j / 100.0f
//@ buffer float out[columns][rows]
//@ launch transpose<<<dim3(ceil_div(columns, TILE), ceil_div(rows, TILE)), dim3(TILE, 8)>>>(out, in, rows, columns)
//@ expect out[i][j] = in[j][i]

#define TILE 32

__global__ void transpose(float *out, const float *in, int rows, int columns)
{
    // The spare column puts the cells of a column into 32 different
    // banks.
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;
    int x = threadIdx.x;
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (top + y < rows && left + x < columns)
            tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        if (left + y < columns && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
}
