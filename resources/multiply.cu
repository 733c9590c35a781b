// Multiplies two arrays, one element to a thread. Press Run (F5).
// Then break it: try b[0] for b[at], or take out the `if`.
//@ const n = 400
//@ buffer float a[n] = randn(1)
//@ buffer float b[n] = randn(2)
//@ buffer float product[n]
//@ launch multiply<<<ceil_div(n, 128), 128>>>(product, a, b, n)
//@ expect product[i] = a[i] * b[i]
//@ host multiply_on_host(product, a, b, n)

__global__ void multiply(float *product, const float *a,
                         const float *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n)
        product[at] = a[at] * b[at];
}

// The same work as a plain loop, to compare the times.
void multiply_on_host(float *product, const float *a,
                      const float *b, int n)
{
    for (int i = 0; i < n; ++i)
        product[i] = a[i] * b[i];
}
