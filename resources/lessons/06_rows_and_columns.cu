// Rows and columns
// Write a multiplication table, one cell to a thread.

//@ const height = 20
//@ const width = 40
//@ const seed = 1
//@ buffer int down[height] = randint(1, 10, seed)
//@ buffer int across[width] = randint(1, 10, seed + 100)
//@ buffer int table[height][width]
//@ launch times<<<dim3(ceil_div(width, 16), ceil_div(height, 8)), dim3(16, 8)>>>(table, down, across, height, width)
//@ expect table[r][c] = down[r] * across[c]

__global__ void times(int *table, const int *down, const int *across,
                      int height, int width)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: find the row, and write that cell. This is row 0 only.
    if (column < width)
        table[column] = down[0] * across[column];
}

// Each thread may write one cell, so a loop will not do.
//@ budget global_writes_per_thread <= 1

// The lesson is judged on these sizes and seeds too.
//@ case height = 33, width = 7, seed = 2
//@ case height = 1, width = 100, seed = 3
//@ case height = 64, width = 64, seed = 4
