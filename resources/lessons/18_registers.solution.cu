// Keep it in a register: a solution

//@ const n = 1000
//@ const degree = 8
//@ const seed = 1
//@ buffer float terms[degree + 1] = rand(seed)
//@ buffer float x[n] = rand(seed + 100)
//@ buffer float y[n]
//@ launch polynomial<<<ceil_div(n, 128), 128>>>(y, x, terms, degree, n)
//@ expect y[i] = sum(k, degree + 1, terms[k] * pow(double(x[i]), k))
//@ budget global_writes_per_thread <= 1
//@ budget global_reads_per_thread <= degree + 2

__global__ void polynomial(float *y, const float *x,
                           const float *terms, int degree, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= n)
        return;
    float mine = x[at];
    float value = 0;
    for (int k = degree; k >= 0; --k)
        value = value * mine + terms[k];
    y[at] = value;
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 50, degree = 1, seed = 2
//@ case n = 129, degree = 21, seed = 3
//@ case n = 3000, degree = 4, seed = 4
