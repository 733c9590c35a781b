// Shared memory and a barrier
// Subtract from each value its mirror image, with one read a thread.

//@ const height = 6
//@ const width = 100
//@ const seed = 1
//@ buffer int rows[height][width] = randint(0, 100, seed)
//@ launch fold<<<height, width>>>(rows, width)
//@ expect rows[r][c] = rows[r][c] - rows[r][width - 1 - c]
//@ budget global_reads_per_thread <= 1

// A row has at most 256 values.
__global__ void fold(int *rows, int width)
{
    int *row = rows + blockIdx.x * width;
    int t = threadIdx.x;
    int mine = row[t];
    int mirrored = 0; // TODO: get it from thread width - 1 - t
    row[t] = mine - mirrored;
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 1, width = 256, seed = 2
//@ case height = 20, width = 33, seed = 3
//@ case height = 3, width = 2, seed = 4
