// One barrier too few: a solution

//@ const height = 4
//@ const width = 100
//@ const seed = 1
//@ buffer int x[height][width] = randint(-5, 10, seed)
//@ buffer int totals[height][width]
//@ launch scan<<<height, width>>>(totals, x, width)
//@ expect totals[r][c] = sum(k, c + 1, x[r][k])

__global__ void scan(int *totals, const int *x, int width)
{
    __shared__ int running[256];
    int t = threadIdx.x;
    running[t] = x[blockIdx.x * width + t];
    for (int distance = 1; distance < width; distance *= 2) {
        __syncthreads();
        int left = t >= distance ? running[t - distance] : 0;
        __syncthreads();
        running[t] += left;
    }
    totals[blockIdx.x * width + t] = running[t];
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 1, width = 256, seed = 2
//@ case height = 9, width = 33, seed = 3
//@ case height = 2, width = 1, seed = 4
