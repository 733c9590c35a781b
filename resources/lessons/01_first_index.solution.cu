// One thread, one element: a solution

//@ const n = 32
//@ const seed = 1
//@ buffer float x[n] = randn(seed)
//@ buffer float squares[n]
//@ launch square<<<1, n>>>(squares, x)
//@ expect squares[i] = x[i] * x[i]

__global__ void square(float *squares, const float *x)
{
    int at = threadIdx.x;
    squares[at] = x[at] * x[at];
}

// Each thread may write one element, so a loop will not do.
//@ budget global_writes_per_thread <= 1

// The lesson is judged on these sizes and seeds too.
//@ case n = 5, seed = 2
//@ case n = 100, seed = 3
//@ case n = 1024, seed = 4
